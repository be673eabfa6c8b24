//! Reads and sets what the system knows about a file, which a path or a descriptor names.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};
use rustix::io::Errno;
use wavelibc_wire::file::{Status, change};
use wavelibc_wire::stream;

use super::Context;
use super::paths::{checked, path_in};
use crate::server::calls::reply::{Handled, Refusal, Reply};
use crate::server::calls::request::Request;
use crate::server::io::folders::{Right, Seen, permitted};
use crate::server::io::paths::link_to;
use crate::server::io::streams::{Open, Streams};

fn whole(found: &Metadata) -> Status {
    Status {
        device: found.dev(),
        inode: found.ino(),
        links: found.nlink(),
        mode: found.mode(),
        user: found.uid(),
        group: found.gid(),
        padding: 0,
        special_device: found.rdev(),
        size: found.size(),
        block_size: found.blksize(),
        blocks: found.blocks(),
        times: [
            [found.atime(), found.atime_nsec()],
            [found.mtime(), found.mtime_nsec()],
            [found.ctime(), found.ctime_nsec()],
        ],
    }
}

/// Of something that shows no more than its kind.
fn bare(kind: u32) -> Status {
    Status {
        mode: kind | 0o500,
        links: 1,
        block_size: 4096,
        ..Status::default()
    }
}

fn of_seen(seen: Seen) -> io::Result<Status> {
    let found = seen.file.metadata()?;
    Ok(match seen.is_granted || !found.is_dir() {
        true => whole(&found),
        false => Status {
            device: found.dev(),
            inode: found.ino(),
            ..bare(libc::S_IFDIR)
        },
    })
}

/// The console is a sink, which acts as a terminal or a pipe does.
fn of_stream(streams: &mut Streams, handle: u32) -> io::Result<Status> {
    let file = match streams.open(handle).ok_or(Errno::BADF)? {
        Open::Standard(stream) if streams.console.is_terminal(stream) => {
            return Ok(bare(libc::S_IFCHR));
        }
        _ => streams.system_file(handle),
    };
    file.map_or(Ok(bare(libc::S_IFIFO)), |file| Ok(whole(&file.metadata()?)))
}

pub(super) fn status(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let (streams, path) = (&mut *context.streams, path_in(request, 0));
    streams.flush();
    let found = match request.input(0) {
        None => of_stream(streams, request.stream),
        Some(_) => checked(path)
            .and_then(|path| streams.files.folders.look(path, request.numbers[0] == 1))
            .and_then(of_seen),
    };
    let reply = |status| Reply::if_it_fits(bytemuck::bytes_of(&status).into(), request.room);
    context.explained(found.map(reply), || format!("stat cannot look at {path:?}"))
}

pub(super) fn change(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let values = (request
        .input(1)
        .and_then(|bytes| bytemuck::try_pod_read_unaligned(bytes).ok()))
    .ok_or_else(|| Refusal::invalid("a call to change a file got no values"))?;
    // A later write would undo new times.
    context.streams.flush();
    let (done, name) = match request.input(0) {
        Some(_) => (
            by_path(context.streams, request, values),
            format!("{:?}", path_in(request, 0)),
        ),
        None => (
            by_descriptor(context.streams, request, values),
            "an open file".into(),
        ),
    };
    context.explained(done.map(|()| Reply::of(0)), || {
        format!("cannot set the mode, owner, times or size of {name}")
    })
}

fn by_path(streams: &mut Streams, request: &Request, values: [i64; 4]) -> io::Result<()> {
    let mut path = checked(path_in(request, 0))?.to_owned();
    if request.stream != stream::INVALID && path.is_relative() && path.as_os_str() != "" {
        let folder = streams.files.get(request.stream).ok_or(Errno::BADF)?;
        path = fs::read_link(link_to(&folder.file))?.join(path);
    }
    let kind = request.numbers[0];
    let file = (streams.files.folders).open_to_change(&path, kind != change::LINK_TIMES)?;
    set(&file, kind, values)
}

fn by_descriptor(streams: &mut Streams, request: &Request, values: [i64; 4]) -> io::Result<()> {
    streams.open(request.stream).ok_or(Errno::BADF)?;
    match (request.numbers[0], streams.files.get(request.stream)) {
        (change::SIZE, Some(open)) if values[0] >= 0 => open.set_size(values[0] as u64),
        (change::SYNC, Some(open)) => open.file.sync_all(),
        (change::SIZE | change::SYNC, _) => Err(Errno::INVAL.into()),
        (kind, Some(open)) if open.may_change => set(&open.file, kind, values),
        _ => Err(Right::Change.refusal()),
    }
}

/// The link serves also for a file that was opened only to be named.
fn set(file: &File, kind: u32, values: [i64; 4]) -> io::Result<()> {
    let link = link_to(file);
    let id = |index: usize| Some(values[index] as u32).filter(|&id| id != u32::MAX);
    let time = |index: usize| Timespec {
        tv_sec: values[index],
        tv_nsec: values[index + 1] as _,
    };
    match kind {
        change::MODE => {
            let permissions = permitted(values[0] as u32, file.metadata()?.is_dir())?;
            Ok(rustix::fs::chmod(link, permissions)?)
        }
        change::OWNER => std::os::unix::fs::chown(link, id(0), id(1)),
        change::TIMES | change::LINK_TIMES => {
            let times = Timestamps {
                last_access: time(0),
                last_modification: time(2),
            };
            Ok(rustix::fs::utimensat(CWD, link, &times, AtFlags::empty())?)
        }
        _ => Err(Errno::INVAL.into()),
    }
}
