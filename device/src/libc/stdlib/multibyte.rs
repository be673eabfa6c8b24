//! UTF-8, as glibc reads and writes it: up to six bytes and 31 bits, without surrogates.

use core::ffi::{c_char, c_int};
use core::ptr::null_mut;

use wavelibc_wire::call::errno::EILSEQ;

use crate::errno::fail;
use crate::libc::types::wchar_t;

const MOST_BYTES: usize = 6;

/// The bytes that a character takes, if it is one.
fn encoded_len(character: wchar_t) -> Option<usize> {
    match character {
        ..0 | 0xd800..0xe000 => None,
        0..0x80 => Some(1),
        // Each further byte adds five bits.
        _ => Some(character.ilog2().div_ceil(5) as usize),
    }
}

/// Reads one character from no more than `limit` bytes. Returns how many it took, 0 for the NUL, or -1.
pub unsafe extern "C" fn mbtowc(place: *mut wchar_t, text: *const c_char, limit: usize) -> c_int {
    if text.is_null() {
        return 0;
    }
    // SAFETY: the caller passes `limit` bytes, or fewer and a NUL, which ends the loop.
    let byte = |at| unsafe { *text.add(at) } as u8;
    if limit == 0 {
        return -1;
    }
    let ones = byte(0).leading_ones() as usize;
    if ones == 1 || ones > MOST_BYTES || byte(0) & 0xfe == 0xc0 {
        return fail(EILSEQ, -1);
    }
    let (len, mut character) = (ones.max(1), wchar_t::from(byte(0) & 0x7f >> ones));
    for at in 1..len {
        if at == limit {
            return -1;
        }
        if byte(at) >> 6 != 0b10 {
            return fail(EILSEQ, -1);
        }
        character = character << 6 | wchar_t::from(byte(at) & 0x3f);
    }
    if encoded_len(character) != Some(len) {
        return fail(EILSEQ, -1);
    }
    if !place.is_null() {
        // SAFETY: the caller passes null or a place for a character.
        unsafe { *place = character };
    }
    if character == 0 { 0 } else { len as c_int }
}

/// As `mbtowc`, without the character.
pub unsafe extern "C" fn mblen(text: *const c_char, limit: usize) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { mbtowc(null_mut(), text, limit) }
}

/// Writes one character. Returns how many bytes it took, or -1.
pub unsafe extern "C" fn wctomb(to: *mut c_char, character: wchar_t) -> c_int {
    if to.is_null() {
        return 0;
    }
    let Some(len) = encoded_len(character) else {
        return fail(EILSEQ, -1);
    };
    for at in 0..len {
        let bits = character >> (6 * (len - 1 - at));
        let byte = match at {
            0 if len == 1 => bits,
            0 => bits | 0xff00 >> len,
            _ => bits & 0x3f | 0x80,
        };
        // SAFETY: the caller passes room for the character.
        unsafe { *to.add(at) = byte as c_char };
    }
    len as c_int
}

/// Reads a string into no more than `room` wide characters, or only counts. Returns how many, or `usize::MAX`.
pub unsafe extern "C" fn mbstowcs(to: *mut wchar_t, mut text: *const c_char, room: usize) -> usize {
    let mut count = 0;
    while to.is_null() || count < room {
        let place = if to.is_null() {
            to
        } else {
            to.wrapping_add(count)
        };
        // SAFETY: the caller passes a C string, and null or that much room.
        match unsafe { mbtowc(place, text, MOST_BYTES) } {
            0 => break,
            ..0 => return usize::MAX,
            len => (text, count) = (text.wrapping_add(len as usize), count + 1),
        }
    }
    count
}

/// Writes a wide string into no more than `room` bytes, or only counts. Returns how many, or `usize::MAX`.
pub unsafe extern "C" fn wcstombs(to: *mut c_char, mut text: *const wchar_t, room: usize) -> usize {
    let mut count = 0;
    while to.is_null() || count < room {
        // SAFETY: the caller passes a wide string, and no 0 came before this character.
        let character = unsafe { *text };
        let Some(len) = encoded_len(character) else {
            return fail(EILSEQ, usize::MAX);
        };
        if !to.is_null() {
            if len > room - count {
                break;
            }
            // SAFETY: the caller's room has these bytes.
            unsafe { wctomb(to.add(count), character) };
        }
        if character == 0 {
            break;
        }
        (text, count) = (text.wrapping_add(1), count + len);
    }
    count
}
