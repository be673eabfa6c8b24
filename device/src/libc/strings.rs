//! `<strings.h>`.

use core::ffi::{c_char, c_int, c_long, c_longlong, c_void};

use super::string::{memcmp, memmove, memset, strchr, strrchr};
use super::text::read;

/// Compares strings, with capital letters as small ones.
pub unsafe extern "C" fn strcasecmp(left: *const c_char, right: *const c_char) -> c_int {
    // SAFETY: the caller passes C strings.
    unsafe { strncasecmp(left, right, usize::MAX) }
}

/// As `strcasecmp`, for no more than `limit` bytes.
pub unsafe extern "C" fn strncasecmp(
    left: *const c_char,
    right: *const c_char,
    limit: usize,
) -> c_int {
    // SAFETY: the caller passes a NUL or `limit` bytes on each side, and the search stops at either NUL.
    let byte = |side: *const c_char, at| unsafe { read(side.add(at).cast()) }.to_ascii_lowercase();
    let mut pairs = (0..limit).map(|at| (byte(left, at), byte(right, at)));
    let last = pairs.find(|&(left, right)| left != right || left == 0);
    last.map_or(0, |(left, right)| c_int::from(left) - c_int::from(right))
}

/// The same as `memcmp`.
/// Declared if `DEFAULT || POSIX < 2008`.
pub unsafe extern "C" fn bcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { memcmp(left, right, len) }
}

/// As `memmove`, with the source first.
/// Declared if `DEFAULT || POSIX < 2008`.
pub unsafe extern "C" fn bcopy(from: *const c_void, to: *mut c_void, len: usize) {
    // SAFETY: the rules are the same.
    unsafe { memmove(to, from, len) };
}

/// Fills bytes with zeros.
/// Declared if `DEFAULT || POSIX < 2008`.
pub unsafe extern "C" fn bzero(to: *mut c_void, len: usize) {
    // SAFETY: the rules are the same.
    unsafe { memset(to, 0, len) };
}

/// The same as `strchr`.
/// Declared if `DEFAULT || POSIX < 2008`.
pub unsafe extern "C" fn index(text: *const c_char, byte: c_int) -> *mut c_char {
    // SAFETY: the rules are the same.
    unsafe { strchr(text, byte) }
}

/// The same as `strrchr`.
/// Declared if `DEFAULT || POSIX < 2008`.
pub unsafe extern "C" fn rindex(text: *const c_char, byte: c_int) -> *mut c_char {
    // SAFETY: the rules are the same.
    unsafe { strrchr(text, byte) }
}

/// The number of the lowest bit that is set, from 1, or 0.
/// Declared if `DEFAULT || POSIX < 2008 || XOPEN >= 700`.
pub extern "C" fn ffs(bits: c_int) -> c_int {
    ffsll(bits.into())
}

/// As `ffs`.
/// Declared if `DEFAULT`.
pub extern "C" fn ffsl(bits: c_long) -> c_int {
    ffsll(bits)
}

/// As `ffs`.
/// Declared if `DEFAULT`.
pub extern "C" fn ffsll(bits: c_longlong) -> c_int {
    match bits {
        0 => 0,
        _ => bits.trailing_zeros() as c_int + 1,
    }
}
