//! Files by their names.

use core::ffi::{c_char, c_int};
use core::ptr::null_mut;

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::{EINVAL, ERANGE};
use wavelibc_wire::file::change::OWNER;

use super::{close, ftruncate};
use crate::errno::fail;
use crate::libc::fcntl::open_with;
use crate::libc::host::{change, on_path};
use crate::libc::stdlib::resolve;
use crate::libc::{AT_FDCWD, O_WRONLY, gid_t, off_t, ssize_t, uid_t};
use crate::request::{Input, Request};

constants! {
    /// A right that `access` asks about.
    c_int: F_OK = 0, X_OK = 1, W_OK = 2, R_OK = 4;
}

/// 0 if the grants and the host's system both allow these rights, and else -1.
pub unsafe extern "C" fn access(path: *const c_char, rights: c_int) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { on_path(Op::Access, rights as u32, path) }
}

/// Removes the name of anything but a folder. Returns 0 or -1.
pub unsafe extern "C" fn unlink(path: *const c_char) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { on_path(Op::Unlink, 0, path) }
}

/// Removes an empty folder. Returns 0 or -1.
pub unsafe extern "C" fn rmdir(path: *const c_char) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { on_path(Op::Unlink, 1, path) }
}

/// Gives a file another user and group. -1 keeps one. Returns 0 or -1.
pub unsafe extern "C" fn chown(path: *const c_char, user: uid_t, group: gid_t) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { change(AT_FDCWD, path, OWNER, [user.into(), group.into(), 0, 0]) }
}

/// As `ftruncate`, by name.
/// Declared if `POSIX >= 2008 || XOPEN >= 420`.
pub unsafe extern "C" fn truncate(path: *const c_char, size: off_t) -> c_int {
    if size < 0 {
        return fail(EINVAL, -1);
    }
    // SAFETY: the caller passes a C string.
    match unsafe { open_with(path, O_WRONLY, 0) } {
        -1 => -1,
        descriptor => ftruncate(descriptor, size) | close(descriptor),
    }
}

/// Stores the start of a link's text, with no NUL. Returns how many bytes, or -1.
/// Declared if `POSIX >= 2001 || XOPEN >= 420`.
pub unsafe extern "C" fn readlink(path: *const c_char, to: *mut c_char, room: usize) -> ssize_t {
    let request = Request::new(Op::ReadLink).input(0, Input::c(path));
    // SAFETY: the caller passes a C string, and that room.
    unsafe { request.output(to, room).send() }.value as ssize_t
}

/// The folder where relative paths start, in `to` or else on the heap. Null if that fails.
pub unsafe extern "C" fn getcwd(to: *mut c_char, room: usize) -> *mut c_char {
    match (to.is_null(), room) {
        (false, 0) => fail(EINVAL, null_mut()),
        // SAFETY: the caller passes null or that room.
        _ => unsafe { resolve(c".".as_ptr(), to, room, ERANGE) },
    }
}
