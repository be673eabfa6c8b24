//! Calls on an open file that go straight to the system, and whose errors `errno` explains.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;

use rustix::fs::{Dir, FileType};
use rustix::io::Errno;
use wavelibc_wire::file::{self, FolderEntry, Lock};
use wavelibc_wire::input::MAX_READ;

use super::Context;
use crate::server::calls::reply::{Handled, Refusal, Reply};
use crate::server::calls::request::Request;
use crate::server::io::mode::Mode;
use crate::server::io::streams::{Open, Streams};

/// What the streams have written comes first.
fn on_open(
    context: &mut Context,
    request: &Request,
    serve: impl FnOnce(&mut Streams, Open) -> io::Result<Reply>,
) -> Result<Handled, Refusal> {
    context.streams.flush();
    let open = context.streams.open(request.stream);
    let result = open.map_or(Err(Errno::BADF.into()), |open| serve(context.streams, open));
    context.explained(result, || format!("{} has failed", request.op.caller()))
}

pub(super) fn read_at(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    on_open(context, request, |streams, _| {
        let file = streams.system_file(request.stream).ok_or(Errno::SPIPE)?;
        let mut bytes = vec![0; request.room.min(MAX_READ)];
        let len = file.read_at(&mut bytes, request.wide_number())?;
        bytes.truncate(len);
        Ok(Reply::with(len as i64, bytes))
    })
}

pub(super) fn write_at(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    on_open(context, request, |streams, _| {
        let position = Some(request.wide_number()).filter(|&position| position != u64::MAX);
        let open = match streams.files.get(request.stream) {
            Some(open) if open.mode.writes() => open,
            None if position.is_some() => return Err(Errno::SPIPE.into()),
            _ => return Err(Errno::BADF.into()),
        };
        let len = open.write_at(request.input(0).ok_or(Errno::FAULT)?, position)?;
        Ok(Reply::of(len as i64))
    })
}

pub(super) fn is_terminal(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    on_open(context, request, |streams, open| {
        let is_terminal = match open {
            Open::Standard(stream) => streams.console.is_terminal(stream),
            _ => streams
                .system_file(request.stream)
                .is_some_and(File::is_terminal),
        };
        Ok(is_terminal.then(|| Reply::of(1)).ok_or(Errno::NOTTY)?)
    })
}

pub(super) fn list_folder(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    on_open(context, request, |streams, _| {
        let folder = streams.files.get(request.stream).ok_or(Errno::NOTDIR)?;
        let mut list = Vec::new();
        for entry in Dir::read_from(&folder.file)? {
            let entry = entry?;
            let name = entry.file_name().to_bytes_with_nul();
            let len = (size_of::<FolderEntry>() + name.len()).next_multiple_of(8);
            let next = list.len() + len;
            let kind = match entry.file_type() {
                FileType::Unknown => libc::DT_UNKNOWN,
                known => (known.as_raw_mode() >> 12) as u8,
            };
            let head = FolderEntry {
                inode: entry.ino(),
                next: next as u64,
                len: len as u16,
                kind,
            };
            list.extend(bytemuck::bytes_of(&head).iter().chain(name));
            list.resize(next, 0);
        }
        Ok(Reply::if_it_fits(list, request.room))
    })
}

pub(super) fn control(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    use file::Open as Flags;
    const SETTABLE: Flags = Flags::APPEND.union(Flags::NO_WAIT);
    const FORGOTTEN: Flags = (Flags::CREATE.union(Flags::EXCLUSIVE).union(Flags::TRUNCATE))
        .union(Flags::NO_TERMINAL.union(Flags::CLOSE_ON_EXEC));
    let [command, argument, _] = request.numbers;
    on_open(context, request, |streams, open| {
        let file = streams.files.get(request.stream);
        let flags = match (&file, open) {
            (Some(file), _) => file.mode.flags,
            (None, Open::Stdin) => Flags::empty(),
            (None, _) => Flags::WRITE_ONLY,
        };
        let given = Flags::from_bits_truncate(argument) & SETTABLE;
        match (command as i32, file) {
            (libc::F_GETFD, _) => {
                return Ok(Reply::of(flags.contains(Flags::CLOSE_ON_EXEC).into()));
            }
            (libc::F_GETFL, _) => {
                return Ok(Reply::of(
                    ((flags - FORGOTTEN) | Flags::LARGE).bits().into(),
                ));
            }
            (libc::F_SETFD, Some(file)) => {
                (file.mode.flags).set(Flags::CLOSE_ON_EXEC, argument & 1 != 0)
            }
            (libc::F_SETFL, Some(file)) => {
                let mode = Mode {
                    flags: (flags - SETTABLE) | given,
                    ..file.mode
                };
                rustix::fs::fcntl_setfl(&file.file, mode.system_flags())?;
                file.mode = mode;
            }
            (libc::F_GETLK | libc::F_SETLK, Some(file)) => return lock(&file.file, request),
            _ => {
                return Err(io::Error::other(format!(
                    "the command {command} is not supported on this descriptor"
                )));
            }
        }
        Ok(Reply::of(0))
    })
}

/// The lock is the host process's, so other processes respect it.
fn lock(file: &File, request: &Request) -> io::Result<Reply> {
    let bytes = request.input(0).ok_or(Errno::FAULT)?;
    let given: Lock = bytemuck::try_pod_read_unaligned(bytes).map_err(|_| Errno::INVAL)?;
    let mut lock = libc::flock {
        l_type: given.kind,
        l_whence: given.whence,
        l_start: given.start,
        l_len: given.len,
        l_pid: given.process,
    };
    // SAFETY: the file is open, and both commands take a `flock` that outlives the call.
    if unsafe { libc::fcntl(file.as_raw_fd(), request.numbers[0] as i32, &raw mut lock) } != 0 {
        return Err(io::Error::last_os_error());
    }
    let found = Lock {
        kind: lock.l_type,
        whence: lock.l_whence,
        start: lock.l_start,
        len: lock.l_len,
        process: lock.l_pid,
        ..given
    };
    let bytes = bytemuck::bytes_of(&found);
    Ok(Reply::with(
        0,
        bytes[..bytes.len().min(request.room)].into(),
    ))
}
