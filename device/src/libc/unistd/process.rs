//! The host's process, and the others that a kernel cannot start.

use core::ffi::{c_char, c_int, c_long, c_uint, c_void};

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::{EINVAL, EIO};
use wavelibc_wire::file::{MAX_ENTROPY, identity};

use crate::errno::fail;
use crate::libc::host::unsupported;
use crate::libc::sys::PAGE;
use crate::libc::{_Exit, ENOSYS, gid_t, nanosleep, pid_t, timespec, uid_t, useconds_t};
use crate::request::Request;

constants! {
    /// A question for `sysconf`.
    c_int: _SC_CLK_TCK = 2, _SC_OPEN_MAX = 4, _SC_PAGESIZE = 30, _SC_PAGE_SIZE = 30, _SC_NPROCESSORS_CONF = 83,
        _SC_NPROCESSORS_ONLN = 84;
}

fn ask(number: u32) -> c_uint {
    // SAFETY: the request has no pointer.
    unsafe { Request::new(Op::Identity).number(0, number).send() }.value as c_uint
}

/// The host's process.
pub extern "C" fn getpid() -> pid_t {
    ask(identity::PROCESS) as pid_t
}

/// The host's user.
pub extern "C" fn getuid() -> uid_t {
    ask(identity::USER)
}

/// The user whose rights the host has.
pub extern "C" fn geteuid() -> uid_t {
    ask(identity::EFFECTIVE_USER)
}

/// The host's group.
pub extern "C" fn getgid() -> gid_t {
    ask(identity::GROUP)
}

/// The group whose rights the host has.
pub extern "C" fn getegid() -> gid_t {
    ask(identity::EFFECTIVE_GROUP)
}

/// Stores up to 256 of the host's random bytes. Returns 0 or -1.
/// Declared if `DEFAULT`.
pub unsafe extern "C" fn getentropy(to: *mut c_void, len: usize) -> c_int {
    match len {
        ..=MAX_ENTROPY => {
            // SAFETY: the caller passes that room.
            unsafe { Request::new(Op::Entropy).output(to, len).send() }.value as c_int
        }
        _ => fail(EIO, -1),
    }
}

/// A limit or a size, or -1. There is one processor, since no thread can be started.
pub extern "C" fn sysconf(question: c_int) -> c_long {
    match question {
        _SC_CLK_TCK => 100,
        _SC_OPEN_MAX => 256,
        _SC_PAGESIZE => PAGE as c_long,
        _SC_NPROCESSORS_CONF | _SC_NPROCESSORS_ONLN => 1,
        _ => fail(EINVAL, -1),
    }
}

/// The bytes of one of `mmap`'s pages.
/// Declared if `DEFAULT || POSIX < 2001`.
pub extern "C" fn getpagesize() -> c_int {
    PAGE as c_int
}

fn wait_for(microseconds: c_long) -> c_int {
    let (tv_sec, tv_nsec) = (microseconds / 1_000_000, microseconds % 1_000_000 * 1000);
    // SAFETY: the duration outlives the call, and nothing is stored.
    unsafe { nanosleep(&timespec { tv_sec, tv_nsec }, core::ptr::null_mut()) }
}

/// Waits for no less than this long. Returns 0, or the seconds if it cannot.
pub extern "C" fn sleep(seconds: c_uint) -> c_uint {
    if wait_for(c_long::from(seconds) * 1_000_000) == 0 {
        0
    } else {
        seconds
    }
}

/// As `nanosleep`.
/// Declared if `DEFAULT || XOPEN >= 420 && POSIX < 2008`.
pub extern "C" fn usleep(microseconds: useconds_t) -> c_int {
    wait_for(microseconds.into())
}

/// The same as `_Exit`.
pub extern "C" fn _exit(status: c_int) -> ! {
    _Exit(status)
}

/// Fails.
pub extern "C" fn fork() -> pid_t {
    unsupported(
        "fork has failed: a kernel cannot start a process",
        ENOSYS,
        -1,
    )
}

/// Fails.
pub extern "C" fn execv(_path: *const c_char, _arguments: *const *mut c_char) -> c_int {
    unsupported(
        "exec has failed: a kernel cannot start a program",
        ENOSYS,
        -1,
    )
}

/// Fails.
pub extern "C" fn execvp(name: *const c_char, arguments: *const *mut c_char) -> c_int {
    execv(name, arguments)
}

/// Fails.
pub extern "C" fn pipe(_descriptors: *mut c_int) -> c_int {
    unsupported(
        "pipe has failed: a kernel has no process to talk to",
        ENOSYS,
        -1,
    )
}
