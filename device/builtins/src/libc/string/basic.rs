//! The functions that a freestanding compiler takes for granted.

use core::ffi::{c_char, c_int, c_void};

use crate::text::{Text, read};

/// Copies bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memcpy(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes on each side, which do not overlap.
    unsafe { to.copy_from_nonoverlapping(from, len) };
    to
}

/// Copies bytes that may overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memmove(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes on each side.
    unsafe { to.copy_from(from, len) };
    to
}

/// Fills bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memset(to: *mut c_void, byte: c_int, len: usize) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes.
    unsafe { to.write_bytes(byte as u8, len) };
    to
}

/// The difference between the first two bytes that differ, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int {
    // SAFETY: the caller passes `len` bytes on each side.
    let byte = |side: *const c_void, at| c_int::from(unsafe { read(side.cast::<u8>().add(at)) });
    let mut differences = (0..len).map(|at| byte(left, at) - byte(right, at));
    differences.find(|&difference| difference != 0).unwrap_or(0)
}

/// The bytes before the NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn strlen(text: *const c_char) -> usize {
    // SAFETY: the caller passes a C string.
    unsafe { Text::new(text) }.count()
}
