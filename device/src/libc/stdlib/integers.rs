//! Integers: their size, and reading them.

use core::ffi::{c_char, c_int, c_long, c_longlong, c_ulong, c_ulonglong};
use core::ptr::null_mut;

use wavelibc_wire::call::errno::{EINVAL, ERANGE};

use crate::errno::fail;
use crate::libc::text::is_space;

/// Reads a number, and gives whether it has a minus, and its size unless that overflows.
///
/// # Safety
/// `text` ends with a 0, and `end` is null or can be written.
unsafe fn parse<C: Copy + TryInto<u8>>(
    text: *const C,
    end: *mut *mut C,
    base: c_int,
) -> (bool, Option<u64>) {
    let mut base = match base {
        0 | 2..=36 => base as u32,
        _ => return fail(EINVAL, (false, Some(0))),
    };
    // SAFETY: a place is read only if the one before it held no 0.
    let byte = |at: usize| unsafe { *text.add(at) }.try_into().unwrap_or(0u8);
    let digit = |at, base| {
        match byte(at) {
            digit @ b'0'..=b'9' => Some(u32::from(digit - b'0')),
            letter if letter.is_ascii_alphabetic() => Some(u32::from((letter | 32) - b'a') + 10),
            _ => None,
        }
        .filter(|&digit| digit < base)
    };

    let mut at = (0..).take_while(|&at| is_space(byte(at))).count();
    let is_negative = byte(at) == b'-';
    at += usize::from(is_negative || byte(at) == b'+');
    let has_prefix =
        || byte(at) == b'0' && byte(at + 1) | 32 == b'x' && digit(at + 2, 16).is_some();
    if matches!(base, 0 | 16) && has_prefix() {
        (at, base) = (at + 2, 16);
    } else if base == 0 {
        base = if byte(at) == b'0' { 8 } else { 10 };
    }
    let (mut size, mut len) = (Some(0u64), 0);
    while let Some(digit) = digit(at, base) {
        size = size.and_then(|size| size.checked_mul(base.into())?.checked_add(digit.into()));
        at += 1;
        len = at;
    }
    if !end.is_null() {
        // SAFETY: the caller's promise.
        unsafe { *end = text.add(len).cast_mut() };
    }
    (is_negative, size)
}

/// # Safety
/// As for [`parse`].
pub(crate) unsafe fn signed<C: Copy + TryInto<u8>>(
    text: *const C,
    end: *mut *mut C,
    base: c_int,
) -> i64 {
    // SAFETY: the caller's promise.
    let (is_negative, size) = unsafe { parse(text, end, base) };
    let (number, limit) = match is_negative {
        true => (
            size.and_then(|size| 0i64.checked_sub_unsigned(size)),
            i64::MIN,
        ),
        false => (size.and_then(|size| size.try_into().ok()), i64::MAX),
    };
    number.unwrap_or_else(|| fail(ERANGE, limit))
}

/// # Safety
/// As for [`parse`].
pub(crate) unsafe fn unsigned<C: Copy + TryInto<u8>>(
    text: *const C,
    end: *mut *mut C,
    base: c_int,
) -> u64 {
    // SAFETY: the caller's promise.
    match unsafe { parse(text, end, base) } {
        (_, None) => fail(ERANGE, u64::MAX),
        (true, Some(size)) => size.wrapping_neg(),
        (false, Some(size)) => size,
    }
}

/// Reads a signed number, and says where it ends.
pub unsafe extern "C" fn strtol(text: *const c_char, end: *mut *mut c_char, base: c_int) -> c_long {
    // SAFETY: the caller passes a C string, and null or a place for its end.
    unsafe { signed(text, end, base) }
}

/// Reads a signed number, and says where it ends.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn strtoll(
    text: *const c_char,
    end: *mut *mut c_char,
    base: c_int,
) -> c_longlong {
    // SAFETY: the caller passes a C string, and null or a place for its end.
    unsafe { signed(text, end, base) }
}

/// Reads an unsigned number, and says where it ends.
pub unsafe extern "C" fn strtoul(
    text: *const c_char,
    end: *mut *mut c_char,
    base: c_int,
) -> c_ulong {
    // SAFETY: the caller passes a C string, and null or a place for its end.
    unsafe { unsigned(text, end, base) }
}

/// Reads an unsigned number, and says where it ends.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn strtoull(
    text: *const c_char,
    end: *mut *mut c_char,
    base: c_int,
) -> c_ulonglong {
    // SAFETY: the caller passes a C string, and null or a place for its end.
    unsafe { unsigned(text, end, base) }
}

/// Reads a decimal number.
pub unsafe extern "C" fn atoi(text: *const c_char) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { strtol(text, null_mut(), 10) as c_int }
}

/// Reads a decimal number.
pub unsafe extern "C" fn atol(text: *const c_char) -> c_long {
    // SAFETY: the caller passes a C string.
    unsafe { strtol(text, null_mut(), 10) }
}

/// Reads a decimal number.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn atoll(text: *const c_char) -> c_longlong {
    // SAFETY: the caller passes a C string.
    unsafe { strtol(text, null_mut(), 10) }
}

/// The absolute value.
pub extern "C" fn abs(number: c_int) -> c_int {
    number.wrapping_abs()
}

/// The absolute value.
pub extern "C" fn labs(number: c_long) -> c_long {
    number.wrapping_abs()
}

/// The absolute value.
/// Declared if `C >= 1999`.
pub extern "C" fn llabs(number: c_longlong) -> c_longlong {
    number.wrapping_abs()
}
