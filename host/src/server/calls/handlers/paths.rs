//! Calls on a name: removing, renaming, making a folder, and asking where it leads.

use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use rustix::fs::Access;
use rustix::io::Errno;
use wavelibc_wire::call::Op;

use super::Context;
use crate::server::calls::reply::{Handled, Refusal, Reply};
use crate::server::calls::request::Request;
use crate::server::io::paths::path_of;

const MAX_PATH: usize = libc::PATH_MAX as usize;

/// [`checked`] refuses one that has been cut.
pub(super) fn path_in<'a>(request: &Request<'a>, index: usize) -> &'a Path {
    let path = request.input(index).unwrap_or_default();
    path_of(&path[..path.len().min(MAX_PATH)])
}

pub(super) fn checked(path: &Path) -> io::Result<&Path> {
    match path.as_os_str().len() {
        MAX_PATH => Err(Errno::NAMETOOLONG.into()),
        _ => Ok(path),
    }
}

pub(super) fn change(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let (folders, path) = (&context.streams.files.folders, path_in(request, 0));
    let done = checked(path).and_then(|path| match request.op {
        Op::Remove => folders.remove(path),
        Op::Unlink => folders.unlink(path, request.numbers[0] == 1),
        Op::MakeFolder => folders.make_folder(path, request.numbers[0]),
        _ => folders.rename(path, checked(path_in(request, 1))?),
    });
    let what = || format!("{} cannot change {path:?}", request.op.caller());
    context.explained(done.map(|()| Reply::of(0)), what)
}

pub(super) fn look(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let (folders, path) = (&context.streams.files.folders, path_in(request, 0));
    let found = checked(path).and_then(|path| match request.op {
        Op::Access => {
            let rights = Access::from_bits(request.numbers[0] as _).ok_or(Errno::INVAL)?;
            folders.access(path, rights).map(|()| Reply::of(0))
        }
        Op::RealPath => {
            let real = folders.look(path, true)?.path.into_os_string();
            Ok(Reply::if_it_fits(real.into_vec(), request.room))
        }
        _ => {
            let link = folders.look(path, false)?.file;
            if !link.metadata()?.is_symlink() || request.room == 0 {
                return Err(Errno::INVAL.into());
            }
            let mut text = rustix::fs::readlinkat(link, "", [])?.into_bytes();
            text.truncate(request.room);
            Ok(Reply::if_it_fits(text, request.room))
        }
    });
    context.explained(found, || {
        format!("{} cannot look at {path:?}", request.op.caller())
    })
}
