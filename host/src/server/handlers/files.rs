//! Opening, closing and moving in streams, and changing whole files.

use std::io::{self, ErrorKind, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::Op;

use super::Context;
use crate::server::files::{OpenFile, path_of};
use crate::server::folders::Mode;
use crate::server::reply::{Handled, Refusal, Reply};
use crate::server::request::Request;
use crate::server::streams::{Open, Streams};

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
fn open_file(streams: &mut Streams, request: &Request, path: &Path, handle: Option<u32>) -> Reply {
    let mode = Mode::parse(request.input(1).unwrap_or_default());
    let only_reads = mode.as_ref().is_ok_and(|mode| !mode.writes);
    match mode.and_then(|mode| streams.files.open(checked(path)?, mode, handle)) {
        Ok(handle) => {
            streams.replace(handle);
            Reply::of(handle.into())
        }
        Err(error) => {
            if !only_reads || error.raw_os_error().is_none() {
                let caller = request.op.caller();
                (streams.console).complain(format!("{caller} cannot open {path:?}: {error}"));
            }
            Reply::of_error(&error)
        }
    }
}

pub(super) fn open(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    // The macros may have written to the same file.
    context.streams.flush();
    Ok(open_file(context.streams, request, path_in(request, 0), None).into())
}

pub(super) fn reopen(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let handle = request.stream;
    context.on_any_stream(request, |streams, open| {
        let path = match (request.input(0), streams.files.get(handle)) {
            (Some(_), _) => path_in(request, 0).to_owned(),
            (None, Some(file)) => PathBuf::clone(&file.path),
            // Programs ask this to get binary mode, which a standard stream has already.
            (None, None) => return Reply::of(handle.into()),
        };
        streams.flush();
        streams.close(handle, open);
        open_file(streams, request, &path, Some(handle))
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

fn has_lost_text(streams: &mut Streams, handle: u32) -> bool {
    (streams.find(handle)).is_some_and(|destination| streams.has_failed(destination))
}

pub(super) fn flush(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let all_worked = context.streams.flush() && !context.streams.files.any_has_failed();
    if request.numbers[0] == 1 {
        return Ok(Reply::status(all_worked).into());
    }
    context.on_any_stream(request, |streams, _| {
        Reply::status(!has_lost_text(streams, request.stream))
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
    Ok(Reply::of((failed || has_lost_text(streams, request.stream)).into()).into())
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

pub(super) fn seek(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.streams.flush();
    context.on_any_stream(request, |streams, open| {
        let result = match (open, streams.files.get(request.stream)) {
            (Open::File(_), Some(file)) if request.op == Op::Tell => {
                file.position().map(|at| at as i64)
            }
            (Open::File(_), Some(file)) => move_in(file, request).map(|()| 0),
            _ => Err(io::Error::from_raw_os_error(libc::ESPIPE)),
        };
        result.map_or_else(|error| Reply::of_error(&error), Reply::of)
    })
}

fn move_in(file: &mut OpenFile, request: &Request) -> io::Result<()> {
    let offset = request.input(0).and_then(|bytes| bytes.try_into().ok());
    file.seek(
        match (request.numbers[1] as i32, offset.map(i64::from_le_bytes)) {
            (libc::SEEK_SET, Some(offset @ 0..)) => SeekFrom::Start(offset as u64),
            (libc::SEEK_CUR, Some(offset)) => SeekFrom::Current(offset),
            (libc::SEEK_END, Some(offset)) => SeekFrom::End(offset),
            _ => return Err(ErrorKind::InvalidInput.into()),
        },
    )?;
    file.indicators.ended.store(false, Relaxed);
    Ok(())
}
