//! Opening, flushing and closing streams.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::file;

use super::Context;
use super::paths::{checked, path_in};
use crate::server::calls::reply::{Handled, Refusal, Reply};
use crate::server::calls::request::Request;
use crate::server::io::files::Files;
use crate::server::io::mode::Mode;
use crate::server::io::streams::{Open, Streams};

/// Programs try files that may be absent, so the system's own refusal of a read is left to `errno`.
fn open_with(
    streams: &mut Streams,
    request: &Request,
    open: impl FnOnce(&mut Files, io::Result<Mode>) -> io::Result<u32>,
) -> Reply {
    let mode = Mode::parse(request.input(1).unwrap_or_default());
    let only_reads = mode.as_ref().is_ok_and(|mode| !mode.changes());
    let opened = open(&mut streams.files, mode);
    match &opened {
        Ok(handle) => streams.replace(*handle),
        Err(error) if only_reads && error.raw_os_error().is_some() => {}
        Err(error) => {
            let (caller, path) = (request.op.caller(), path_in(request, 0));
            (streams.console).complain(format!("{caller} cannot open {path:?}: {error}"));
        }
    }
    Reply::of_result(opened.map(u64::from))
}

fn open_by_name(streams: &mut Streams, request: &Request, handle: Option<u32>) -> Reply {
    open_with(streams, request, |files, mode| {
        mode.and_then(|mode| files.open(checked(path_in(request, 0))?, mode, true, handle))
    })
}

pub(super) fn open(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    // The macros may have written to the same file.
    context.streams.flush();
    Ok(open_by_name(context.streams, request, None).into())
}

pub(super) fn reopen(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let handle = request.stream;
    context.streams.flush();
    context.on_any_stream(request, |streams, open| match (request.input(0), open) {
        (Some(_), _) => {
            streams.close(handle, open);
            open_by_name(streams, request, Some(handle))
        }
        (None, Open::File(_)) => {
            streams.forget(handle);
            open_with(streams, request, |files, mode| files.reopen(handle, mode))
        }
        // Programs ask this to get binary mode, which a standard stream has already.
        (None, _) => Reply::of(handle.into()),
    })
}

pub(super) fn open_descriptor(
    context: &mut Context,
    request: &Request,
) -> Result<Handled, Refusal> {
    context.streams.flush();
    let ([flags, permissions, _], path) = (request.numbers, path_in(request, 0));
    let opened = Mode::from_flags(flags, permissions).and_then(|mode| {
        context
            .streams
            .files
            .open(checked(path)?, mode, false, None)
    });
    context.explained(opened.map(reply), || format!("open cannot open {path:?}"))
}

pub(super) fn open_temporary(context: &mut Context, _: &Request) -> Result<Handled, Refusal> {
    let mode = Mode::of(file::Open::READ_WRITE);
    let opened = context.streams.files.open_temporary(mode, &[], None);
    context.explained(opened.map(reply), || "tmpfile cannot open a file".into())
}

pub(super) fn open_memory(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let [flags, low, high] = request.numbers;
    let limit = Some(u64::from(low) | u64::from(high) << 32).filter(|&limit| limit != u64::MAX);
    let bytes = request.input(0).unwrap_or_default();
    let opened = Mode::from_flags(flags, 0)
        .and_then(|mode| context.streams.files.open_temporary(mode, bytes, limit));
    context.explained(opened.map(reply), || {
        "a stream in memory cannot be opened".into()
    })
}

fn reply(handle: u32) -> Reply {
    Reply::of(handle.into())
}

pub(super) fn close(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.on_any_stream(request, |streams, open| {
        Reply::status(streams.close(request.stream, open))
    })
}

pub(super) fn flush(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.streams.flush();
    if request.numbers[0] == 1 {
        return Ok(Reply::status(context.streams.any_loss()).into());
    }
    context.on_any_stream(request, |streams, open| {
        match open {
            Open::Stdin => streams.stdin.flush(),
            _ => (streams.files.get(request.stream).into_iter()).for_each(|file| file.give_back()),
        }
        Reply::status(streams.loss(request.stream))
    })
}

pub(super) fn error(
    Context { streams, .. }: &mut Context,
    request: &Request,
) -> Result<Handled, Refusal> {
    streams.flush();
    let failed = streams.open(request.stream).is_none_or(|open| {
        (streams.indicators(open)).is_some_and(|indicators| indicators.failed.load(Relaxed))
    });
    Ok(Reply::of((failed || streams.loss(request.stream).is_some()).into()).into())
}

pub(super) fn ended(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.on_any_stream(request, |streams, open| {
        let ended =
            (streams.indicators(open)).is_some_and(|indicators| indicators.ended.load(Relaxed));
        Reply::of(ended.into())
    })
}

pub(super) fn clear_error(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.on_any_stream(request, |streams, open| {
        streams.clear_error(open);
        Reply::of(0)
    })
}
