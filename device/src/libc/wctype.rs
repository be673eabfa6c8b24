//! `<wctype.h>`. The tables for characters beyond ASCII are large, so the host's answer for those.

use core::ffi::{c_char, c_int, c_ulong};

use wavelibc_wire::call::Op;
use wavelibc_wire::wide::{CLASSES, TO_LOWER, TO_UPPER};

use super::ctype::*;
use super::{strcmp, utf8, wint_t};
use crate::request::Request;

/// Names a class of characters.
pub type wctype_t = c_ulong;
/// Names a mapping of characters.
pub type wctrans_t = c_ulong;

/// `None` if the locale has no such character, or there is no host.
pub(super) fn ask(character: wint_t, question: u32) -> Option<u32> {
    let request = Request::new(Op::Classify)
        .number(0, character)
        .number(1, question);
    // SAFETY: the request has no pointer.
    let send = || unsafe { request.send() }.value.try_into().ok();
    (utf8::is_chosen() && character <= char::MAX as u32).then(send)?
}

/// The class with this name, or 0.
pub unsafe extern "C" fn wctype(name: *const c_char) -> wctype_t {
    // SAFETY: the caller passes a C string.
    let index = CLASSES
        .iter()
        .position(|class| unsafe { strcmp(name, class.as_ptr()) } == 0);
    index.map_or(0, |index| index as wctype_t + 1)
}

/// Not 0 if the character is in the class.
pub extern "C" fn iswctype(character: wint_t, class: wctype_t) -> c_int {
    let narrow = character as c_int;
    match class {
        1..=12 if character >= 0x80 => ask(character, class as u32).unwrap_or(0) as c_int,
        1 => isalnum(narrow),
        2 => isalpha(narrow),
        3 => isblank(narrow),
        4 => iscntrl(narrow),
        5 => isdigit(narrow),
        6 => isgraph(narrow),
        7 => islower(narrow),
        8 => isprint(narrow),
        9 => ispunct(narrow),
        10 => isspace(narrow),
        11 => isupper(narrow),
        12 => isxdigit(narrow),
        _ => 0,
    }
}

/// As `isalnum`.
pub extern "C" fn iswalnum(character: wint_t) -> c_int {
    iswctype(character, 1)
}

/// As `isalpha`.
pub extern "C" fn iswalpha(character: wint_t) -> c_int {
    iswctype(character, 2)
}

/// As `isblank`.
/// Declared if `C >= 1999`.
pub extern "C" fn iswblank(character: wint_t) -> c_int {
    iswctype(character, 3)
}

/// As `iscntrl`.
pub extern "C" fn iswcntrl(character: wint_t) -> c_int {
    iswctype(character, 4)
}

/// As `isdigit`.
pub extern "C" fn iswdigit(character: wint_t) -> c_int {
    iswctype(character, 5)
}

/// As `isgraph`.
pub extern "C" fn iswgraph(character: wint_t) -> c_int {
    iswctype(character, 6)
}

/// As `islower`.
pub extern "C" fn iswlower(character: wint_t) -> c_int {
    iswctype(character, 7)
}

/// As `isprint`.
pub extern "C" fn iswprint(character: wint_t) -> c_int {
    iswctype(character, 8)
}

/// As `ispunct`.
pub extern "C" fn iswpunct(character: wint_t) -> c_int {
    iswctype(character, 9)
}

/// As `isspace`.
pub extern "C" fn iswspace(character: wint_t) -> c_int {
    iswctype(character, 10)
}

/// As `isupper`.
pub extern "C" fn iswupper(character: wint_t) -> c_int {
    iswctype(character, 11)
}

/// As `isxdigit`.
pub extern "C" fn iswxdigit(character: wint_t) -> c_int {
    iswctype(character, 12)
}

/// The mapping with this name, or 0.
pub unsafe extern "C" fn wctrans(name: *const c_char) -> wctrans_t {
    let mut all = [(c"tolower", TO_LOWER), (c"toupper", TO_UPPER)].into_iter();
    // SAFETY: the caller passes a C string.
    all.find(|(known, _)| unsafe { strcmp(name, known.as_ptr()) } == 0)
        .map_or(0, |(_, mapping)| mapping.into())
}

/// What the mapping makes of a character.
pub extern "C" fn towctrans(character: wint_t, mapping: wctrans_t) -> wint_t {
    match mapping as u32 {
        question @ (TO_LOWER | TO_UPPER) if character >= 0x80 => {
            ask(character, question).unwrap_or(character)
        }
        TO_LOWER => tolower(character as c_int) as wint_t,
        TO_UPPER => toupper(character as c_int) as wint_t,
        _ => character,
    }
}

/// As `tolower`.
pub extern "C" fn towlower(character: wint_t) -> wint_t {
    towctrans(character, TO_LOWER.into())
}

/// As `toupper`.
pub extern "C" fn towupper(character: wint_t) -> wint_t {
    towctrans(character, TO_UPPER.into())
}
