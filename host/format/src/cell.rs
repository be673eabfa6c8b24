//! Room for a short piece of text, which grows at both ends by whole words.
//!
//! Lengths and signs are hard to predict. So each part is stored at its longest, with no branch, and
//! the next part goes over what was too much.

use crate::digits::eight_digits;
use crate::prefix::push_prefix;

/// The longest part.
pub(crate) const PART: usize = 16;
/// No cell takes more text than this, and no more than two parts are put in front.
const LONGEST: usize = 3 * PART;
/// Where the text of an empty cell lies.
const ORIGIN: usize = 2 * PART;
/// No part starts this far in. It is a power of two, so that a mask stands in for a bounds check.
const ROOM: usize = 4 * PART;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    bytes: [u8; ROOM + LONGEST],
    start: u8,
    len: u8,
}

/// Writes a cell. Its two ends stay in registers meanwhile.
pub(crate) struct Pen<'a> {
    bytes: &'a mut [u8; ROOM + LONGEST],
    start: usize,
    end: usize,
}

impl Default for Cell {
    #[inline(always)]
    fn default() -> Self {
        Self {
            bytes: [0; _],
            start: 0,
            len: 0,
        }
    }
}

impl Cell {
    /// Replaces the text with what `write` puts, and gives its result.
    #[inline(always)]
    pub(crate) fn set<T>(&mut self, write: impl FnOnce(&mut Pen) -> T) -> T {
        let mut pen = Pen {
            bytes: &mut self.bytes,
            start: ORIGIN,
            end: ORIGIN,
        };
        let result = write(&mut pen);
        (self.start, self.len) = (pen.start as u8, (pen.end - pen.start) as u8);
        result
    }

    /// Whether its text is no longer than one part.
    #[inline(always)]
    pub(crate) fn is_short(&self) -> bool {
        usize::from(self.len) <= PART
    }

    #[inline(always)]
    pub(crate) fn append_to(&self, buffer: &mut Vec<u8>) {
        self.append_up_to::<LONGEST>(buffer);
    }

    /// The same for a short one, which moves a third of the bytes.
    #[inline(always)]
    pub(crate) fn append_short_to(&self, buffer: &mut Vec<u8>) {
        self.append_up_to::<PART>(buffer);
    }

    #[inline(always)]
    fn append_up_to<const N: usize>(&self, buffer: &mut Vec<u8>) {
        debug_assert!(usize::from(self.len) <= N);
        let text = self.bytes[usize::from(self.start) % ROOM..].first_chunk();
        push_prefix::<N>(buffer, text.expect("it fits"), self.len.into());
    }
}

impl Pen<'_> {
    /// Puts the first `len` of `bytes` at the end.
    #[inline(always)]
    pub(crate) fn put<const N: usize>(&mut self, bytes: [u8; N], len: usize) {
        debug_assert!(len <= N && self.end < ROOM);
        self.bytes[self.end % ROOM..][..N].copy_from_slice(&bytes);
        self.end += len;
    }

    /// Puts the last `len` of `bytes` in front.
    #[inline(always)]
    pub(crate) fn put_before<const N: usize>(&mut self, bytes: [u8; N], len: usize) {
        debug_assert!(len <= N);
        self.bytes[(self.start - N) % ROOM..][..N].copy_from_slice(&bytes);
        self.start -= len;
    }

    /// Puts the last `len` digits of `number`, which is below 10^8, at the end. `len` is 1 to 8.
    #[inline(always)]
    pub(crate) fn up_to_eight(&mut self, number: u32, len: usize) {
        self.put((eight_digits(number) >> (64 - 8 * len)).to_le_bytes(), len);
    }
}
