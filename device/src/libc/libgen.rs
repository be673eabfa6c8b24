//! `<libgen.h>`.

use core::ffi::c_char;
use core::slice;

use super::strlen;

/// A path's bytes, and the length without its final slashes.
///
/// # Safety
/// `path` is null or a C string, which lasts as long as the result is used.
unsafe fn parts<'a>(path: *const c_char) -> (&'a [u8], usize) {
    let bytes = if path.is_null() {
        &[]
    } else {
        // SAFETY: the caller passes a string.
        unsafe { slice::from_raw_parts(path.cast(), strlen(path)) }
    };
    (bytes, after_last(bytes, bytes.len(), false))
}

/// The place after the last of the first `len` bytes that is a slash, or that is none. Else 0.
fn after_last(bytes: &[u8], len: usize, is_slash: bool) -> usize {
    (bytes
        .iter()
        .take(len)
        .rposition(|&byte| (byte == b'/') == is_slash))
    .map_or(0, |at| at + 1)
}

/// # Safety
/// `path` has `end` bytes and one more, and may be changed unless it ends there.
unsafe fn cut(path: *mut c_char, start: usize, end: usize) -> *mut c_char {
    // SAFETY: the caller's promise.
    unsafe {
        if *path.add(end) != 0 {
            *path.add(end) = 0;
        }
        path.add(start)
    }
}

/// The last name in a path, which loses its final slashes.
pub unsafe extern "C" fn basename(path: *mut c_char) -> *mut c_char {
    // SAFETY: the caller passes null or a C string that may be changed.
    unsafe {
        match parts(path) {
            ([], _) => c".".as_ptr().cast_mut(),
            (bytes, 0) => path.add(bytes.len() - 1),
            (bytes, end) => cut(path, after_last(bytes, end, true), end),
        }
    }
}

/// All but the last name in a path, which is cut there.
pub unsafe extern "C" fn dirname(path: *mut c_char) -> *mut c_char {
    // SAFETY: the caller passes null or a C string that may be changed.
    unsafe {
        let (bytes, end) = parts(path);
        let start = if end == 0 {
            bytes.len()
        } else {
            after_last(bytes, end, true)
        };
        match (start, after_last(bytes, start, false)) {
            (0, _) => c".".as_ptr().cast_mut(),
            // As in glibc, just two slashes at the start stay.
            (2, 0) => cut(path, 0, 2),
            (_, end) => cut(path, 0, end.max(1)),
        }
    }
}
