//! Reading floats. The host does it, since a parser that rounds correctly is large.

use core::ffi::c_char;
use core::ptr::null_mut;

use wavelibc_wire::call::Op;
use wavelibc_wire::input::ParsedFloat;

use crate::errno::report;
use crate::libc::text::{Text, is_space};
use crate::libc::types::LongDouble;
use crate::request::{Input, Request};

/// The bits of a float of `size` bytes.
///
/// # Safety
/// `text` is a C string, and `end` is null or can be written.
unsafe fn parse(text: *const c_char, end: *mut *mut c_char, size: usize) -> u64 {
    // SAFETY: the caller's promise.
    let start = unsafe { Text::new(text) }.after(is_space);
    // Only what can belong to one number is sent, since the text may hold millions.
    let mut last = b'e';
    let len = (start.take_while(|&byte| {
        let is_part = match byte {
            b'+' | b'-' => matches!(last | 32, b'e' | b'p'),
            _ => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'(' | b')'),
        };
        last = byte;
        is_part
    }))
    .count();
    let mut parsed = ParsedFloat::default();
    if len > 0 {
        let request = Request::new(Op::ParseFloat)
            .number(0, size as u32)
            .input(0, Input::counted(start.place(), len));
        // SAFETY: the text has these bytes, and any bits are a `ParsedFloat`.
        unsafe {
            request
                .output(&raw mut parsed, size_of::<ParsedFloat>())
                .send()
        };
    }
    if parsed.error != 0 {
        report(parsed.error);
    }
    if !end.is_null() {
        let place = match parsed.len {
            0 => text.cast_mut(),
            len => start.place().wrapping_add(len as usize),
        };
        // SAFETY: the caller's promise.
        unsafe { *end = place };
    }
    parsed.bits
}

/// Reads a `float`, and says where it ends.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn strtof(text: *const c_char, end: *mut *mut c_char) -> f32 {
    // SAFETY: the caller passes a C string, and null or a place for its end.
    f32::from_bits(unsafe { parse(text, end, size_of::<f32>()) } as u32)
}

/// Reads a `double`, and says where it ends.
pub unsafe extern "C" fn strtod(text: *const c_char, end: *mut *mut c_char) -> f64 {
    // SAFETY: the caller passes a C string, and null or a place for its end.
    f64::from_bits(unsafe { parse(text, end, size_of::<f64>()) })
}

/// The same as `strtod`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn strtold(text: *const c_char, end: *mut *mut c_char) -> LongDouble {
    // SAFETY: the rules are the same.
    unsafe { strtod(text, end) }
}

/// Reads a `double`.
pub unsafe extern "C" fn atof(text: *const c_char) -> f64 {
    // SAFETY: the caller passes a C string.
    unsafe { strtod(text, null_mut()) }
}
