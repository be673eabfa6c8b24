//! Between wide characters and the locale's bytes.

use core::ffi::{c_char, c_int};
use core::ptr::{null, null_mut};

use wavelibc_wire::call::errno::EILSEQ;

use super::WEOF;
use crate::errno::fail;
use crate::libc::utf8::{self, Failure};
use crate::libc::{mbstate_t, wchar_t, wint_t};
use crate::per_thread::per_thread;

pub(crate) const INVALID: usize = usize::MAX;
pub(crate) const INCOMPLETE: usize = usize::MAX - 1;

impl mbstate_t {
    pub(crate) const START: Self = Self { low: 0, high: 0 };

    /// The program's state, or for null that of the calling function and this thread.
    pub(crate) fn or(state: *mut Self, own: impl FnOnce() -> *mut Self) -> *mut Self {
        if state.is_null() { own() } else { state }
    }

    fn len(self) -> u32 {
        (self.high >> 8).min(5)
    }

    fn bytes(self) -> u64 {
        u64::from(self.low) | u64::from(self.high & 0xff) << 32
    }

    fn with(self, byte: u8) -> Self {
        let bytes = self.bytes() | u64::from(byte) << (8 * self.len());
        Self {
            low: bytes as u32,
            high: (bytes >> 32) as u32 & 0xff | (self.len() + 1) << 8,
        }
    }
}

/// Not 0 if no character is unfinished.
pub unsafe extern "C" fn mbsinit(state: *const mbstate_t) -> c_int {
    // SAFETY: the caller passes null or a state.
    unsafe { state.as_ref() }
        .is_none_or(|state| *state == mbstate_t::START)
        .into()
}

/// Goes on with a character. Returns how many bytes it took, 0 for the NUL, -2 if it needs more, or -1.
pub unsafe extern "C" fn mbrtowc(
    mut place: *mut wchar_t,
    mut text: *const c_char,
    mut limit: usize,
    state: *mut mbstate_t,
) -> usize {
    // SAFETY: the caller passes null or a state, and the other is this thread's.
    let state = unsafe { &mut *mbstate_t::or(state, || per_thread!(mbstate_t = mbstate_t::START)) };
    if text.is_null() {
        (place, text, limit) = (null_mut(), c"".as_ptr(), 1);
    }
    let (before, mut after) = (*state, *state);
    let earlier = (0..before.len()).map(|at| (before.bytes() >> (8 * at)) as u8);
    let mut taken = 0;
    // SAFETY: the caller passes `limit` bytes, or fewer and a NUL, at which `decode` stops.
    let new = (0..limit)
        .map(|at| unsafe { *text.add(at) } as u8)
        .inspect(|&byte| (after, taken) = (after.with(byte), taken + 1));
    match utf8::decode(earlier.chain(new)) {
        Ok(character) if character < 0x80 || utf8::is_chosen() => {
            *state = mbstate_t::START;
            // SAFETY: the caller passes null or a place for a character.
            unsafe { place.as_mut() }
                .into_iter()
                .for_each(|place| *place = character);
            if character == 0 { 0 } else { taken }
        }
        Err(Failure::Incomplete) if taken == 0 || utf8::is_chosen() => {
            *state = after;
            INCOMPLETE
        }
        _ => fail(EILSEQ, INVALID),
    }
}

/// As `mbrtowc`, without the character.
pub unsafe extern "C" fn mbrlen(text: *const c_char, limit: usize, state: *mut mbstate_t) -> usize {
    // SAFETY: the rules are the same.
    unsafe {
        mbrtowc(
            null_mut(),
            text,
            limit,
            mbstate_t::or(state, || per_thread!(mbstate_t = mbstate_t::START)),
        )
    }
}

fn bytes_of(character: wchar_t) -> Option<impl ExactSizeIterator<Item = u8>> {
    let bytes = utf8::encode(character).filter(|bytes| bytes.len() == 1 || utf8::is_chosen());
    bytes.or_else(|| fail(EILSEQ, None))
}

/// Writes one character. Returns how many bytes it took, or -1.
pub unsafe extern "C" fn wcrtomb(
    to: *mut c_char,
    character: wchar_t,
    _state: *mut mbstate_t,
) -> usize {
    if to.is_null() {
        return 1;
    }
    // SAFETY: the caller passes room for the character.
    let write = |at, byte| unsafe { *to.add(at) = byte as c_char };
    bytes_of(character).map_or(INVALID, |bytes| {
        bytes.fold(0, |at, byte| (write(at, byte), at + 1).1)
    })
}

/// The character that a byte is alone, or `WEOF`.
pub extern "C" fn btowc(byte: c_int) -> wint_t {
    if (0..0x80).contains(&byte) {
        byte as wint_t
    } else {
        WEOF
    }
}

/// The byte that is a character alone, or `EOF`.
pub extern "C" fn wctob(character: wint_t) -> c_int {
    if character < 0x80 {
        character as c_int
    } else {
        -1
    }
}

/// Reads no more than `limit` bytes into no more than `room` characters and moves `text` on, or only counts.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn mbsnrtowcs(
    to: *mut wchar_t,
    text: *mut *const c_char,
    mut limit: usize,
    room: usize,
    state: *mut mbstate_t,
) -> usize {
    // SAFETY: the caller passes a NUL or `limit` bytes, null or that much room, and null or a state.
    unsafe {
        let state = mbstate_t::or(state, || per_thread!(mbstate_t = mbstate_t::START));
        let (mut now, mut next, mut count) = (*state, *text, 0);
        while limit > 0 && (to.is_null() || count < room) {
            match mbrtowc(
                if to.is_null() { to } else { to.add(count) },
                next,
                limit,
                &mut now,
            ) {
                0 => (next, limit) = (null(), 0),
                INVALID => (count, limit) = (INVALID, 0),
                INCOMPLETE => (next, limit) = (next.add(limit), 0),
                len => (next, limit, count) = (next.add(len), limit - len, count + 1),
            }
        }
        if !to.is_null() {
            (*state, *text) = (now, next);
        }
        count
    }
}

/// As `mbsnrtowcs`, with no limit.
pub unsafe extern "C" fn mbsrtowcs(
    to: *mut wchar_t,
    text: *mut *const c_char,
    room: usize,
    state: *mut mbstate_t,
) -> usize {
    // SAFETY: the rules are the same.
    unsafe { mbsnrtowcs(to, text, usize::MAX, room, state) }
}

/// Writes no more than `limit` characters into no more than `room` bytes and moves `text` on, or only counts.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn wcsnrtombs(
    to: *mut c_char,
    text: *mut *const wchar_t,
    limit: usize,
    room: usize,
    _state: *mut mbstate_t,
) -> usize {
    // SAFETY: the caller passes a 0 or `limit` characters, and null or that much room.
    unsafe {
        let (mut next, mut count) = (*text, 0);
        for _ in (0..limit).take_while(|_| room > 0 || to.is_null()) {
            let Some(len) = bytes_of(*next).map(|bytes| bytes.len()) else {
                count = INVALID;
                break;
            };
            if !to.is_null() {
                if len > room - count {
                    break;
                }
                wcrtomb(to.add(count), *next, null_mut());
            }
            if *next == 0 {
                next = null();
                break;
            }
            (next, count) = (next.add(1), count + len);
            if count == room && !to.is_null() {
                break;
            }
        }
        if !to.is_null() {
            *text = next;
        }
        count
    }
}

/// As `wcsnrtombs`, with no limit.
pub unsafe extern "C" fn wcsrtombs(
    to: *mut c_char,
    text: *mut *const wchar_t,
    room: usize,
    state: *mut mbstate_t,
) -> usize {
    // SAFETY: the rules are the same.
    unsafe { wcsnrtombs(to, text, usize::MAX, room, state) }
}
