//! The functions that a freestanding compiler takes for granted.

use core::ffi::{c_char, c_int, c_void};

use wavelibc_intrinsics::bytes;

/// Copies bytes.
pub unsafe extern "C" fn memcpy(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes on each side, which do not overlap.
    unsafe { to.copy_from_nonoverlapping(from, len) };
    to
}

/// Copies bytes that may overlap.
pub unsafe extern "C" fn memmove(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes on each side.
    unsafe { to.copy_from(from, len) };
    to
}

/// Fills bytes.
pub unsafe extern "C" fn memset(to: *mut c_void, byte: c_int, len: usize) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes.
    unsafe { to.write_bytes(byte as u8, len) };
    to
}

/// The difference between the first two bytes that differ, or 0.
pub unsafe extern "C" fn memcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int {
    // SAFETY: the caller passes `len` bytes on each side.
    unsafe { bytes::compare(left.cast(), right.cast(), len) }
}

/// The bytes before the NUL.
pub unsafe extern "C" fn strlen(text: *const c_char) -> usize {
    // SAFETY: the caller passes a C string.
    unsafe { bytes::length(text.cast()) }
}
