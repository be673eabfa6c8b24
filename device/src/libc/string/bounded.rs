//! Copies that are told how much room there is, or that say where they end.

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

use super::{memchr, memcpy, strerror, strlen, strncpy, strnlen};
use crate::libc::errno::{self, EINVAL, ERANGE};

/// Copies as much of a string as fits with a NUL. Returns its whole length.
/// Declared if `DEFAULT`.
pub unsafe extern "C" fn strlcpy(to: *mut c_char, from: *const c_char, room: usize) -> usize {
    // SAFETY: the caller passes a C string, and that room elsewhere.
    unsafe {
        let len = strlen(from);
        if let Some(most) = room.checked_sub(1) {
            mempcpy(to.cast(), from.cast(), len.min(most))
                .cast::<u8>()
                .write(0);
        }
        len
    }
}

/// Appends as much of a string as fits with a NUL. Returns the length that the whole would have.
/// Declared if `DEFAULT`.
pub unsafe extern "C" fn strlcat(to: *mut c_char, from: *const c_char, room: usize) -> usize {
    // SAFETY: the caller passes that room, and a C string elsewhere.
    unsafe {
        let len = strnlen(to, room);
        len + strlcpy(to.add(len), from, room - len)
    }
}

/// As `strncpy`, but it returns the place after the last byte of the string.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn stpncpy(to: *mut c_char, from: *const c_char, len: usize) -> *mut c_char {
    // SAFETY: the rules are the same.
    unsafe { strncpy(to, from, len).add(strnlen(from, len)) }
}

/// As `memcpy`, but it returns the place after the last byte.
/// Declared if `GNU`.
pub unsafe extern "C" fn mempcpy(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void {
    // SAFETY: the rules are the same.
    unsafe { memcpy(to, from, len).byte_add(len) }
}

/// Copies up to and with the first such byte. Returns the place after it, or null if there is none.
/// Declared if `C >= 2023 || DEFAULT || XOPEN`.
pub unsafe extern "C" fn memccpy(
    to: *mut c_void,
    from: *const c_void,
    byte: c_int,
    len: usize,
) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes on each side, or fewer and then that byte.
    unsafe {
        match memchr(from, byte, len) {
            found if found.is_null() => {
                memcpy(to, from, len);
                null_mut()
            }
            found => mempcpy(to, from, found.addr() - from.addr() + 1),
        }
    }
}

/// Fills bytes with zeros, even if nothing reads them again.
/// Declared if `DEFAULT`.
pub unsafe extern "C" fn explicit_bzero(to: *mut c_void, len: usize) {
    // SAFETY: the caller passes `len` bytes.
    (0..len).for_each(|at| unsafe { to.cast::<u8>().add(at).write_volatile(0) });
}

/// The text of an error number, which is in `to` only if the number is unknown.
/// Declared if `GNU`.
pub unsafe extern "C" fn strerror_r(number: c_int, to: *mut c_char, room: usize) -> *mut c_char {
    if errno::is_known(number) {
        return strerror(number);
    }
    // SAFETY: the rules are the same.
    unsafe { __xpg_strerror_r(number, to, room) };
    to
}

/// POSIX's `strerror_r`: stores the text, and returns 0 or an error number.
pub unsafe extern "C" fn __xpg_strerror_r(number: c_int, to: *mut c_char, room: usize) -> c_int {
    // SAFETY: the caller passes that room, and the text is a C string.
    match unsafe { strlcpy(to, errno::text(number, &mut [0; _]), room) } {
        _ if !errno::is_known(number) => EINVAL,
        len if len >= room => ERANGE,
        _ => 0,
    }
}
