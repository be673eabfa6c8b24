//! Room for a short piece of text, which is filled with whole words.
//!
//! Lengths and signs are hard to predict. So each part is stored at its longest, with no branch, and
//! the next part goes over what was too much.

use crate::digits::{Radix, eight_digits};

/// A cell takes less text than this.
const ROOM: usize = 64;
/// The longest part.
pub(crate) const PART: usize = 16;

pub(crate) struct Cell<'a> {
    bytes: &'a mut [u8; ROOM + PART],
    len: usize,
}

impl Cell<'_> {
    /// Appends what `fill` puts in a cell.
    #[inline(always)]
    pub(crate) fn append(buffer: &mut Vec<u8>, fill: impl FnOnce(&mut Cell)) {
        let start = buffer.len();
        buffer.extend_from_slice(&[0; ROOM + PART]);
        let bytes = buffer.last_chunk_mut().expect("they have just been added");
        let mut cell = Cell { bytes, len: 0 };
        fill(&mut cell);
        let end = start + cell.len;
        buffer.truncate(end);
    }

    /// Puts the first `len` of `bytes`, which are no longer than a part.
    #[inline(always)]
    pub(crate) fn put<const N: usize>(&mut self, bytes: [u8; N], len: usize) {
        debug_assert!(len <= N && self.len + len < ROOM);
        self.bytes[self.len % ROOM..][..N].copy_from_slice(&bytes);
        self.len += len;
    }

    /// Puts the last `len` digits of `number`, which is below 10^8. `len` is 1 to 8.
    #[inline(always)]
    pub(crate) fn up_to_eight(&mut self, number: u32, len: usize) {
        self.put((eight_digits(number) >> (64 - 8 * len)).to_le_bytes(), len);
    }

    /// Puts `number`, which has `len` digits.
    #[inline(always)]
    pub(crate) fn decimal(&mut self, number: u32, len: usize) {
        let (high, high_len) = (number / 100_000_000, len.saturating_sub(8));
        let tens = (high * 103) >> 10;
        let pair = tens | (high - 10 * tens) << 8 | 0x3030;
        self.put((pair >> (16 - 8 * high_len)).to_le_bytes(), high_len);
        self.up_to_eight(number % 100_000_000, len - high_len);
    }

    /// The same in hexadecimal.
    #[inline(always)]
    pub(crate) fn hexadecimal(&mut self, number: u32, len: usize, radix: Radix) {
        let digits = radix.last_eight(number.into());
        self.put((digits << (64 - 8 * len)).to_be_bytes(), len);
    }
}
