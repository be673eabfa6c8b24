//! The functions whose narrow kin do the work, on a copy of the text in UTF-8.

mod printf;

use core::ffi::{VaList, c_char, c_int};
use core::ptr::null_mut;

use wavelibc_wire::call::Op;

pub use self::printf::*;
use super::characters;
use super::streams::narrowed;
use crate::libc::buffer::Buffer;
use crate::libc::stdio::{scan_stream, scan_text};
use crate::libc::text::{Text, is_space};
use crate::libc::{EOF, LongDouble, Stream, stdin, strftime, strtod, strtof, tm, utf8, wchar_t};

/// # Safety
/// `text` is a wide string, and `end` is null or can be written.
unsafe fn parse<T: Default>(
    text: *const wchar_t,
    end: *mut *mut wchar_t,
    narrow: unsafe extern "C" fn(*const c_char, *mut *mut c_char) -> T,
) -> T {
    let is_blank = |character: &wchar_t| u8::try_from(*character).is_ok_and(is_space);
    // SAFETY: the caller's promise. Each character that is copied has one byte.
    unsafe {
        let blanks = characters(text).take_while(is_blank).count();
        let word = characters(text.add(blanks))
            .take_while(|&each| (0x21..0x7f).contains(&each) && each != b','.into());
        let (mut number, mut len) = (T::default(), 0);
        if let Some(bytes) = narrowed(word) {
            let mut stop = null_mut();
            number = narrow(bytes.start().cast(), &mut stop);
            len = stop.addr() - bytes.start().addr();
        }
        if !end.is_null() {
            *end = text.add(if len == 0 { 0 } else { blanks + len }).cast_mut();
        }
        number
    }
}

/// As `strtod`.
pub unsafe extern "C" fn wcstod(text: *const wchar_t, end: *mut *mut wchar_t) -> f64 {
    // SAFETY: the caller passes a wide string, and null or a place for its end.
    unsafe { parse(text, end, strtod) }
}

/// As `strtof`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn wcstof(text: *const wchar_t, end: *mut *mut wchar_t) -> f32 {
    // SAFETY: the caller passes a wide string, and null or a place for its end.
    unsafe { parse(text, end, strtof) }
}

/// The same as `wcstod`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn wcstold(text: *const wchar_t, end: *mut *mut wchar_t) -> LongDouble {
    // SAFETY: the rules are the same.
    unsafe { wcstod(text, end) }
}

/// As `strftime`.
pub unsafe extern "C" fn wcsftime(
    to: *mut wchar_t,
    room: usize,
    format: *const wchar_t,
    date: *const tm,
) -> usize {
    // SAFETY: the caller passes that room, a wide string and a date. The list has room for as many characters.
    unsafe {
        let (mut bytes, size) = (Buffer::<c_char>::new(), room.min(1 << 14) * 4);
        let Some((format, place)) = narrowed(characters(format))
            .zip(bytes.reserve(size))
            .filter(|_| room > 0)
        else {
            return 0;
        };
        let len = strftime(place, size, format.start().cast(), date);
        let mut text = Text::new(place).take(len);
        for at in 0..room {
            *to.add(at) = utf8::decode(&mut text).unwrap_or(0);
            if *to.add(at) == 0 {
                return at;
            }
        }
        0
    }
}

/// As `scanf`.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn wscanf(format: *const wchar_t, arguments: ...) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe { vwscanf(format, arguments) }
}

/// As `fscanf`.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn fwscanf(stream: Stream, format: *const wchar_t, arguments: ...) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe { vfwscanf(stream, format, arguments) }
}

/// As `sscanf`.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn swscanf(
    text: *const wchar_t,
    format: *const wchar_t,
    arguments: ...
) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe { vswscanf(text, format, arguments) }
}

/// As `vscanf`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn vwscanf(format: *const wchar_t, arguments: VaList) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe { vfwscanf(stdin(), format, arguments) }
}

/// As `vfscanf`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn vfwscanf(
    stream: Stream,
    format: *const wchar_t,
    arguments: VaList,
) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe {
        narrowed(characters(format)).map_or(EOF, |format| {
            scan_stream(Op::ScanWide, stream, format.start().cast(), arguments)
        })
    }
}

/// As `vsscanf`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn vswscanf(
    text: *const wchar_t,
    format: *const wchar_t,
    arguments: VaList,
) -> c_int {
    // SAFETY: the caller passes a wide string, and a format with its arguments.
    unsafe {
        let both = narrowed(characters(text)).zip(narrowed(characters(format)));
        both.map_or(EOF, |(text, format)| {
            scan_text(
                Op::ScanWideText,
                text.len(),
                text.start().cast(),
                format.start().cast(),
                arguments,
            )
        })
    }
}
