//! `<inttypes.h>`.

use core::ffi::{c_char, c_int, c_long, c_ulong};

use super::stdlib::{signed, strtol, strtoul, unsigned};
use crate::libc::types::wchar_t;

/// The absolute value.
pub extern "C" fn imaxabs(number: c_long) -> c_long {
    number.wrapping_abs()
}

/// The same as `strtol`.
pub unsafe extern "C" fn strtoimax(
    text: *const c_char,
    end: *mut *mut c_char,
    base: c_int,
) -> c_long {
    // SAFETY: the rules are the same.
    unsafe { strtol(text, end, base) }
}

/// The same as `strtoul`.
pub unsafe extern "C" fn strtoumax(
    text: *const c_char,
    end: *mut *mut c_char,
    base: c_int,
) -> c_ulong {
    // SAFETY: the rules are the same.
    unsafe { strtoul(text, end, base) }
}

/// As `strtol`, for wide characters.
pub unsafe extern "C" fn wcstoimax(
    text: *const wchar_t,
    end: *mut *mut wchar_t,
    base: c_int,
) -> c_long {
    // SAFETY: the rules are the same.
    unsafe { signed(text, end, base) }
}

/// As `strtoul`, for wide characters.
pub unsafe extern "C" fn wcstoumax(
    text: *const wchar_t,
    end: *mut *mut wchar_t,
    base: c_int,
) -> c_ulong {
    // SAFETY: the rules are the same.
    unsafe { unsigned(text, end, base) }
}
