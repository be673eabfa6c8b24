//! UTF-8, as glibc reads and writes it: up to six bytes and 31 bits, without surrogates.

use super::wchar_t;

pub const MOST_BYTES: usize = 6;

/// Why bytes are no character.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Incomplete,
    Invalid,
}

/// Whether the locale has characters beyond ASCII.
#[inline(always)]
pub fn is_chosen() -> bool {
    #[cfg(gpu)]
    return super::locale::has_utf8();
    #[cfg(not(gpu))]
    true
}

/// The bytes that a character takes, if it is one.
fn encoded_len(character: wchar_t) -> Option<usize> {
    match character {
        ..0 | 0xd800..0xe000 => None,
        0..0x80 => Some(1),
        // Each further byte adds five bits.
        _ => Some(character.ilog2().div_ceil(5) as usize),
    }
}

/// A character's bytes, in any locale.
pub fn encode(
    character: wchar_t,
) -> Option<impl ExactSizeIterator<Item = u8> + DoubleEndedIterator> {
    let len = encoded_len(character)?;
    Some((0..len).map(move |at| {
        let bits = character >> (6 * (len - 1 - at));
        (match at {
            0 if len == 1 => bits,
            0 => bits | 0xff00 >> len,
            _ => bits & 0x3f | 0x80,
        }) as u8
    }))
}

/// Takes one character's bytes, or up to the first that is wrong.
pub fn decode(mut bytes: impl Iterator<Item = u8>) -> Result<wchar_t, Failure> {
    let first = bytes.next().ok_or(Failure::Incomplete)?;
    let ones = first.leading_ones() as usize;
    if ones == 1 || ones > MOST_BYTES || first & 0xfe == 0xc0 {
        return Err(Failure::Invalid);
    }
    let mut character = wchar_t::from(first & 0x7f >> ones);
    for _ in 1..ones {
        match bytes.next().ok_or(Failure::Incomplete)? {
            byte if byte >> 6 == 0b10 => character = character << 6 | wchar_t::from(byte & 0x3f),
            _ => return Err(Failure::Invalid),
        }
    }
    (encoded_len(character) == Some(ones.max(1)))
        .then_some(character)
        .ok_or(Failure::Invalid)
}
