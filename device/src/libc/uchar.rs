//! `<uchar.h>`.

use core::ffi::c_char;
use core::mem;

use wavelibc_wire::call::errno::EILSEQ;

use super::wchar::{INCOMPLETE, INVALID};
use super::{mbrtowc, mbstate_t, wchar_t, wcrtomb};
use crate::errno::fail;
use crate::per_thread::per_thread;

/// A unit of UTF-16.
pub type char16_t = u16;
/// A code point.
pub type char32_t = u32;

/// Says that the unit is the second of a pair, which took no bytes.
const SECOND_UNIT: usize = usize::MAX - 2;

/// The same as `mbrtowc`.
pub unsafe extern "C" fn mbrtoc32(
    place: *mut char32_t,
    text: *const c_char,
    limit: usize,
    state: *mut mbstate_t,
) -> usize {
    // SAFETY: the rules are the same.
    unsafe {
        mbrtowc(
            place.cast(),
            text,
            limit,
            mbstate_t::or(state, || per_thread!(mbstate_t = mbstate_t::START)),
        )
    }
}

/// The same as `wcrtomb`.
pub unsafe extern "C" fn c32rtomb(
    to: *mut c_char,
    character: char32_t,
    state: *mut mbstate_t,
) -> usize {
    // SAFETY: the rules are the same.
    unsafe { wcrtomb(to, character as wchar_t, state) }
}

/// As `mbrtowc`, a unit at a time. It returns -3 for the second of a pair.
pub unsafe extern "C" fn mbrtoc16(
    place: *mut char16_t,
    text: *const c_char,
    limit: usize,
    state: *mut mbstate_t,
) -> usize {
    // SAFETY: the rules are the same, and the other state is this thread's.
    unsafe {
        let state = &mut *mbstate_t::or(state, || per_thread!(mbstate_t = mbstate_t::START));
        let mut unit = 0;
        let result = match (state.high, state.low) {
            (0, 1..) => (unit = mem::take(&mut state.low) as wchar_t, SECOND_UNIT).1,
            _ => mbrtowc(&mut unit, text, limit, state),
        };
        if unit >= 0x1_0000 {
            state.low = 0xdc00 + unit as u32 % 0x400;
            unit = 0xd800 + (unit - 0x1_0000) / 0x400;
        }
        if !place.is_null() && !text.is_null() && result < INCOMPLETE {
            *place = unit as char16_t;
        }
        result
    }
}

/// As `wcrtomb`, a unit at a time. The first of a pair takes no bytes.
pub unsafe extern "C" fn c16rtomb(to: *mut c_char, unit: char16_t, state: *mut mbstate_t) -> usize {
    // SAFETY: the rules are the same, and the other state is this thread's.
    unsafe {
        let state = &mut *mbstate_t::or(state, || per_thread!(mbstate_t = mbstate_t::START));
        let character = match (mem::take(state).low, u32::from(unit)) {
            _ if to.is_null() => 0,
            (0, first @ 0xd800..0xdc00) => return (state.low = first, 0).1,
            (0, alone) => alone,
            (first, second @ 0xdc00..0xe000) => 0x1_0000 + (first % 0x400) * 0x400 + second % 0x400,
            _ => return fail(EILSEQ, INVALID),
        };
        c32rtomb(to, character, state)
    }
}
