//! Reading integers.

use core::ffi::{c_int, c_long, c_longlong, c_ulong, c_ulonglong};

use crate::libc::stdlib::{signed, unsigned};
use crate::libc::wchar_t;

/// As `strtol`.
pub unsafe extern "C" fn wcstol(
    text: *const wchar_t,
    end: *mut *mut wchar_t,
    base: c_int,
) -> c_long {
    // SAFETY: the caller passes a wide string, and null or a place for its end.
    unsafe { signed(text, end, base) }
}

/// As `strtoul`.
pub unsafe extern "C" fn wcstoul(
    text: *const wchar_t,
    end: *mut *mut wchar_t,
    base: c_int,
) -> c_ulong {
    // SAFETY: the caller passes a wide string, and null or a place for its end.
    unsafe { unsigned(text, end, base) }
}

/// As `strtoll`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn wcstoll(
    text: *const wchar_t,
    end: *mut *mut wchar_t,
    base: c_int,
) -> c_longlong {
    // SAFETY: the caller passes a wide string, and null or a place for its end.
    unsafe { signed(text, end, base) }
}

/// As `strtoull`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn wcstoull(
    text: *const wchar_t,
    end: *mut *mut wchar_t,
    base: c_int,
) -> c_ulonglong {
    // SAFETY: the caller passes a wide string, and null or a place for its end.
    unsafe { unsigned(text, end, base) }
}
