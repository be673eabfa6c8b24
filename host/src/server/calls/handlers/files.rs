//! Opening, flushing and closing streams, and changing whole files.

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::Op;

use super::Context;
use crate::server::calls::reply::{Handled, Refusal, Reply};
use crate::server::calls::request::Request;
use crate::server::io::files::Files;
use crate::server::io::mode::Mode;
use crate::server::io::paths::path_of;
use crate::server::io::streams::{Open, Streams};

const MAX_PATH: usize = libc::PATH_MAX as usize;

/// The system refuses one that has been cut.
fn path_in<'a>(request: &Request<'a>, index: usize) -> &'a Path {
    let path = request.input(index).unwrap_or_default();
    path_of(&path[..path.len().min(MAX_PATH)])
}

fn checked(path: &Path) -> io::Result<&Path> {
    match path.as_os_str().len() {
        MAX_PATH => Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG)),
        _ => Ok(path),
    }
}

/// Programs try files that may be absent, so the system's own refusal of a read is left to `errno`.
fn open_with(
    streams: &mut Streams,
    request: &Request,
    open: impl FnOnce(&mut Files, io::Result<Mode>) -> io::Result<u32>,
) -> Reply {
    let mode = Mode::parse(request.input(1).unwrap_or_default());
    let only_reads = mode.as_ref().is_ok_and(|mode| !mode.writes);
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
        mode.and_then(|mode| files.open(checked(path_in(request, 0))?, mode, handle))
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

pub(super) fn open_temporary(context: &mut Context, _: &Request) -> Result<Handled, Refusal> {
    let opened = context.streams.files.open_temporary().map(i64::from);
    Ok(reply(context.streams, opened, || {
        "tmpfile cannot open a file".into()
    })
    .into())
}

pub(super) fn remove_or_rename(
    context: &mut Context,
    request: &Request,
) -> Result<Handled, Refusal> {
    let (folders, path) = (&context.streams.files.folders, path_in(request, 0));
    let done = checked(path).and_then(|path| match request.op {
        Op::Remove => folders.remove(path),
        _ => folders.rename(path, checked(path_in(request, 1))?),
    });
    let what = || format!("{} cannot change {path:?}", request.op.caller());
    Ok(reply(context.streams, done.map(|()| 0), what).into())
}

/// `errno` cannot explain a limit of the server's own, so the user is told of those.
fn reply(streams: &mut Streams, result: io::Result<i64>, what: impl FnOnce() -> String) -> Reply {
    result.map(Reply::of).unwrap_or_else(|error| {
        if error.raw_os_error().is_none() {
            streams.console.complain(format!("{}: {error}", what()));
        }
        Reply::of_error(&error)
    })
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
