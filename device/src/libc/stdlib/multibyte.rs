//! Conversions that keep no state between calls.

use core::ffi::{c_char, c_int};
use core::ptr::null_mut;

use crate::libc::{mbrtowc, mbsrtowcs, mbstate_t, utf8, wchar_t, wcrtomb, wcsrtombs};

/// What `MB_CUR_MAX` stands for.
pub extern "C" fn __ctype_get_mb_cur_max() -> usize {
    if utf8::is_chosen() {
        utf8::MOST_BYTES
    } else {
        1
    }
}

/// Reads one character from no more than `limit` bytes. Returns how many it took, 0 for the NUL, or -1.
pub unsafe extern "C" fn mbtowc(place: *mut wchar_t, text: *const c_char, limit: usize) -> c_int {
    // SAFETY: the rules are the same.
    (unsafe { mbrtowc(place, text, limit, &mut mbstate_t::default()) } as c_int).max(-1)
}

/// As `mbtowc`, without the character.
pub unsafe extern "C" fn mblen(text: *const c_char, limit: usize) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { mbtowc(null_mut(), text, limit) }
}

/// Writes one character. Returns how many bytes it took, or -1.
pub unsafe extern "C" fn wctomb(to: *mut c_char, character: wchar_t) -> c_int {
    if to.is_null() {
        0
    } else {
        // SAFETY: the rules are the same.
        unsafe { wcrtomb(to, character, null_mut()) as c_int }
    }
}

/// Reads a string into no more than `room` wide characters, or only counts. Returns how many, or `usize::MAX`.
pub unsafe extern "C" fn mbstowcs(to: *mut wchar_t, mut text: *const c_char, room: usize) -> usize {
    // SAFETY: the rules are the same.
    unsafe { mbsrtowcs(to, &mut text, room, &mut mbstate_t::default()) }
}

/// Writes a wide string into no more than `room` bytes, or only counts. Returns how many, or `usize::MAX`.
pub unsafe extern "C" fn wcstombs(to: *mut c_char, mut text: *const wchar_t, room: usize) -> usize {
    // SAFETY: the rules are the same.
    unsafe { wcsrtombs(to, &mut text, room, null_mut()) }
}
