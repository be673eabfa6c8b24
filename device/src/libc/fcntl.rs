//! `<fcntl.h>`.

use core::ffi::{c_char, c_int, c_long, c_short};

use wavelibc_wire::call::Op;
use wavelibc_wire::file::Lock;

use super::host::{block, descriptor_of, stream_of};
use super::{EACCES, EAGAIN, errno, mode_t, off_t, pid_t, set_errno, usleep};
use crate::request::{Input, Request};

constants! {
    /// A flag of `open`.
    c_int: O_RDONLY = 0, O_WRONLY = 1, O_RDWR = 2, O_ACCMODE = 3, O_CREAT = 0o100, O_EXCL = 0o200, O_NOCTTY = 0o400,
        O_TRUNC = 0o1000, O_APPEND = 0o2000, O_NONBLOCK = 0o4000, O_DSYNC = 0o10000, O_SYNC = 0o4010000,
        O_DIRECTORY = 0o200000, O_NOFOLLOW = 0o400000, O_CLOEXEC = 0o2000000;
    /// A command of `fcntl`, or a value for one.
    c_int: F_GETFD = 1, F_SETFD = 2, F_GETFL = 3, F_SETFL = 4, F_GETLK = 5, F_SETLK = 6, F_SETLKW = 7,
        FD_CLOEXEC = 1, F_RDLCK = 0, F_WRLCK = 1, F_UNLCK = 2;
    /// For `utimensat`.
    c_int: AT_FDCWD = -100, AT_SYMLINK_NOFOLLOW = 0x100;
}

/// A lock on a part of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct flock {
    /// `F_RDLCK`, `F_WRLCK` or `F_UNLCK`.
    pub l_type: c_short,
    /// From where the start counts.
    pub l_whence: c_short,
    /// The first byte.
    pub l_start: off_t,
    /// How many bytes, or 0 for all that follow.
    pub l_len: off_t,
    /// The process that holds it.
    pub l_pid: pid_t,
}

const _: () = assert!(size_of::<flock>() == size_of::<Lock>());

/// # Safety
/// `path` is a C string.
pub(super) unsafe fn open_with(path: *const c_char, flags: c_int, permissions: mode_t) -> c_int {
    let request = Request::new(Op::OpenDescriptor)
        .number(0, flags as u32)
        .number(1, permissions);
    // SAFETY: the caller's promise.
    descriptor_of(unsafe { request.input(0, Input::c(path)).send() }.value)
}

/// Opens a file or a folder that the host allows. Returns its descriptor, or -1.
pub unsafe extern "C" fn open(path: *const c_char, flags: c_int, arguments: ...) -> c_int {
    // SAFETY: the caller passes a C string, and permissions with `O_CREAT`.
    unsafe {
        let permissions = match flags & O_CREAT {
            0 => 0,
            _ => block(arguments).cast::<mode_t>().read(),
        };
        open_with(path, flags, permissions)
    }
}

/// Opens a file that is new or emptied, for writing.
pub unsafe extern "C" fn creat(path: *const c_char, permissions: mode_t) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { open_with(path, O_WRONLY | O_CREAT | O_TRUNC, permissions) }
}

fn control(descriptor: c_int, command: c_int) -> Request {
    Request::on(stream_of(descriptor), Op::Control).number(0, command as u32)
}

/// A command that takes a number, or nothing.
pub(super) fn control_flags(descriptor: c_int, command: c_int, flags: c_int) -> c_int {
    // SAFETY: the request has no pointer.
    unsafe { control(descriptor, command).number(1, flags as u32).send() }.value as c_int
}

/// Reads or sets a descriptor's flags, or a lock of the host's process.
pub unsafe extern "C" fn fcntl(descriptor: c_int, command: c_int, arguments: ...) -> c_int {
    let argument = block(arguments);
    // SAFETY: the caller passes the argument that the command takes. amdgcn aligns it to 4 bytes only.
    unsafe {
        match command {
            F_SETFD | F_SETFL => {
                control_flags(descriptor, command, argument.cast::<c_int>().read())
            }
            F_GETLK | F_SETLK | F_SETLKW => lock(
                descriptor,
                command,
                argument.cast::<*mut flock>().read_unaligned(),
            ) as c_int,
            _ => control_flags(descriptor, command, 0),
        }
    }
}

/// The host may not wait for a lock, so the kernel asks again and again.
///
/// # Safety
/// `lock` can be read, and written for `F_GETLK`.
unsafe fn lock(descriptor: c_int, command: c_int, lock: *mut flock) -> c_long {
    let room = if command == F_GETLK {
        size_of::<flock>()
    } else {
        0
    };
    let request = control(descriptor, command.min(F_SETLK))
        .input(0, Input::counted(lock, size_of::<flock>()));
    let before = errno();
    loop {
        // SAFETY: the caller's promise.
        let answer = unsafe { request.output(lock, room).send() };
        if command != F_SETLKW || !matches!(answer.error as c_int, EAGAIN | EACCES) {
            return answer.value;
        }
        set_errno(before);
        usleep(5000);
    }
}
