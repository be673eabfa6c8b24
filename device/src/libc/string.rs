//! `<string.h>`.

mod basic;
mod bounded;
mod search;

use core::ffi::{c_char, c_int};

use wavelibc_intrinsics::bytes;

pub use self::basic::*;
pub use self::bounded::*;
pub use self::search::*;
use super::errno;
use crate::libc::malloc;
use crate::per_thread::per_thread;

/// The bytes before the NUL, or `limit` if that is less.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn strnlen(text: *const c_char, limit: usize) -> usize {
    // SAFETY: the caller passes a NUL or `limit` bytes.
    unsafe { bytes::position(text.cast(), [0; 2], Some(limit)) }
}

/// Copies a string, and returns the place of its NUL.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn stpcpy(to: *mut c_char, from: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string, and room for it elsewhere.
    unsafe {
        let len = strlen(from);
        to.copy_from_nonoverlapping(from, len + 1);
        to.add(len)
    }
}

/// Copies a string.
pub unsafe extern "C" fn strcpy(to: *mut c_char, from: *const c_char) -> *mut c_char {
    // SAFETY: the rules are the same.
    unsafe { stpcpy(to, from) };
    to
}

/// Fills `len` bytes with a string and then with NULs.
pub unsafe extern "C" fn strncpy(to: *mut c_char, from: *const c_char, len: usize) -> *mut c_char {
    // SAFETY: the caller passes room for `len` bytes, and elsewhere a NUL or as many.
    unsafe {
        let copied = strnlen(from, len);
        to.copy_from_nonoverlapping(from, copied);
        to.add(copied).write_bytes(0, len - copied);
    }
    to
}

/// Appends a string.
pub unsafe extern "C" fn strcat(to: *mut c_char, from: *const c_char) -> *mut c_char {
    // SAFETY: the rules are the same.
    unsafe { strncat(to, from, usize::MAX) }
}

/// Appends no more than `limit` bytes of a string, and a NUL.
pub unsafe extern "C" fn strncat(
    to: *mut c_char,
    from: *const c_char,
    limit: usize,
) -> *mut c_char {
    // SAFETY: the caller passes a C string with room after it, and elsewhere a NUL or `limit` bytes.
    unsafe {
        let (end, len) = (to.add(strlen(to)), strnlen(from, limit));
        end.copy_from_nonoverlapping(from, len);
        end.add(len).write(0);
    }
    to
}

/// A copy on the heap, or null.
/// Declared if `C >= 2023 || POSIX >= 2008 || XOPEN >= 420`.
pub unsafe extern "C" fn strdup(text: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string.
    unsafe { strndup(text, usize::MAX) }
}

/// A copy of no more than `limit` bytes on the heap, or null.
/// Declared if `C >= 2023 || POSIX >= 2008`.
pub unsafe extern "C" fn strndup(text: *const c_char, limit: usize) -> *mut c_char {
    // SAFETY: the caller passes a NUL or `limit` bytes, and the new block has room.
    unsafe {
        let len = strnlen(text, limit);
        let copy = malloc(len + 1).cast::<c_char>();
        if !copy.is_null() {
            copy.copy_from_nonoverlapping(text, len);
            copy.add(len).write(0);
        }
        copy
    }
}

/// Compares strings by their bytes.
pub unsafe extern "C" fn strcmp(left: *const c_char, right: *const c_char) -> c_int {
    // SAFETY: the caller passes C strings.
    unsafe { bytes::compare_strings(left.cast(), right.cast(), None) }
}

/// Compares no more than `limit` bytes of strings.
pub unsafe extern "C" fn strncmp(left: *const c_char, right: *const c_char, limit: usize) -> c_int {
    // SAFETY: the caller passes a NUL or `limit` bytes on each side.
    unsafe { bytes::compare_strings(left.cast(), right.cast(), Some(limit)) }
}

/// The same as `strcmp`, in this locale.
pub unsafe extern "C" fn strcoll(left: *const c_char, right: *const c_char) -> c_int {
    // SAFETY: the caller passes C strings.
    unsafe { strcmp(left, right) }
}

/// Copies no more than `room` bytes of a string and its NUL, and returns its length.
pub unsafe extern "C" fn strxfrm(to: *mut c_char, from: *const c_char, room: usize) -> usize {
    // SAFETY: the caller passes a C string, and that much room elsewhere.
    unsafe {
        let len = strlen(from);
        to.copy_from_nonoverlapping(from, room.min(len + 1));
        len
    }
}

/// The text of an error number.
pub extern "C" fn strerror(number: c_int) -> *mut c_char {
    let spare = per_thread!([u8; 32] = [0; _]);
    // SAFETY: the buffer is this thread's, and C lets a call overwrite the last one's text.
    errno::text(number, unsafe { &mut *spare }).cast_mut()
}
