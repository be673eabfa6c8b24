//! `<ctype.h>`. In C.UTF-8 no byte beyond ASCII is in any class.

use core::ffi::c_int;

use crate::libc::text::is_space;

fn is(character: c_int, class: impl FnOnce(&u8) -> bool) -> c_int {
    u8::try_from(character)
        .is_ok_and(|byte| class(&byte))
        .into()
}

/// Not 0 if it is a letter or a digit.
pub extern "C" fn isalnum(character: c_int) -> c_int {
    is(character, u8::is_ascii_alphanumeric)
}

/// Not 0 if it is a letter.
pub extern "C" fn isalpha(character: c_int) -> c_int {
    is(character, u8::is_ascii_alphabetic)
}

/// Not 0 if it is below 128.
/// Declared if `DEFAULT || XOPEN`.
pub extern "C" fn isascii(character: c_int) -> c_int {
    is(character, u8::is_ascii)
}

/// Not 0 if it is a space or a tab.
/// Declared if `C >= 1999`.
pub extern "C" fn isblank(character: c_int) -> c_int {
    is(character, |byte| matches!(byte, b' ' | b'\t'))
}

/// Not 0 if it is a control character.
pub extern "C" fn iscntrl(character: c_int) -> c_int {
    is(character, u8::is_ascii_control)
}

/// Not 0 if it is a decimal digit.
pub extern "C" fn isdigit(character: c_int) -> c_int {
    is(character, u8::is_ascii_digit)
}

/// Not 0 if it is printed, and no space.
pub extern "C" fn isgraph(character: c_int) -> c_int {
    is(character, u8::is_ascii_graphic)
}

/// Not 0 if it is a small letter.
pub extern "C" fn islower(character: c_int) -> c_int {
    is(character, u8::is_ascii_lowercase)
}

/// Not 0 if it is printed.
pub extern "C" fn isprint(character: c_int) -> c_int {
    is(character, |byte| matches!(byte, b' '..=b'~'))
}

/// Not 0 if it is printed, and no letter, digit or space.
pub extern "C" fn ispunct(character: c_int) -> c_int {
    is(character, u8::is_ascii_punctuation)
}

/// Not 0 if it is white space.
pub extern "C" fn isspace(character: c_int) -> c_int {
    is(character, |&byte| is_space(byte))
}

/// Not 0 if it is a capital letter.
pub extern "C" fn isupper(character: c_int) -> c_int {
    is(character, u8::is_ascii_uppercase)
}

/// Not 0 if it is a hexadecimal digit.
pub extern "C" fn isxdigit(character: c_int) -> c_int {
    is(character, u8::is_ascii_hexdigit)
}

/// As glibc does, it takes a negative `char` other than `EOF` for its byte.
fn converted(character: c_int, convert: impl FnOnce(&u8) -> u8) -> c_int {
    match character {
        -128..=-2 | 0..=255 => convert(&(character as u8)).into(),
        _ => character,
    }
}

/// The small letter for a capital one.
pub extern "C" fn tolower(character: c_int) -> c_int {
    converted(character, u8::to_ascii_lowercase)
}

/// The capital letter for a small one.
pub extern "C" fn toupper(character: c_int) -> c_int {
    converted(character, u8::to_ascii_uppercase)
}
