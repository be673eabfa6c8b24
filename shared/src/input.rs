//! What the operations that read send and answer.
//!
//! `getc` reads from a *window* in device memory: a copy of bytes that are still in the host's
//! stream. Each window counts the bytes that were ever taken from it. Any other call on one of its
//! streams shuts it and sends that count, and the host first moves on by as much as the count has
//! grown. Many threads may send the same count, so none has to wait for another.

/// A stream has the window with its handle's remainder by this. No two open streams have the same.
pub const WINDOWS: u32 = 17 * BANK;

/// A count names its window's bank. The handle gives the place in that.
const BANK: u32 = 16;

/// A window's count wraps at this, and it holds fewer bytes.
pub const WINDOW_BYTES: u32 = 4096;

/// The number of a stream's window.
pub const fn window_of(stream: u32) -> usize {
    (stream % WINDOWS) as usize
}

/// The count that a call sends, if `taken` bytes were ever taken from the window.
pub const fn count_of(window: usize, taken: u32) -> u32 {
    window as u32 / BANK * WINDOW_BYTES + taken
}

/// The number of the window that a call's count is of.
pub const fn window_named(stream: u32, count: u32) -> usize {
    window_of(count / WINDOW_BYTES * BANK + stream % BANK)
}

/// The most bytes that one operation reads.
pub const MAX_READ: usize = 64 << 20;

/// The most arguments of a `scanf` format.
pub const MAX_SCAN_ARGUMENTS: u16 = 512;

/// The answer to a scan. Its output is a list of [stores](Store).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scanned {
    /// What `scanf` returns, or [`Self::NEEDS_MORE`].
    pub result: i16,
    /// What it sets `errno` to, or 0.
    pub error: u16,
    /// The number under which the host keeps the output that did not fit, or 0. It is below 2^31.
    pub rest: u32,
}

impl Scanned {
    /// The start of the text was not enough.
    pub const NEEDS_MORE: i16 = -2;

    /// As an answer, which is never negative.
    pub const fn to_answer(self) -> i64 {
        self.result as u16 as i64 | (self.error as i64) << 16 | (self.rest as i64) << 32
    }

    /// From an answer without an error.
    pub const fn from_answer(answer: i64) -> Self {
        Self {
            result: answer as i16,
            error: (answer >> 16) as u16,
            rest: (answer >> 32) as u32,
        }
    }
}

/// The 16 bits before the bytes that go to one of `scanf`'s arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Store {
    /// Which argument, from 0.
    pub argument: u16,
    /// The number of bytes, or [`Self::LONG`].
    pub len: u16,
}

impl Store {
    /// The number of bytes is in the next 32 bits.
    pub const LONG: u16 = 127;

    /// As it lies in the output.
    pub const fn to_bits(self) -> u16 {
        self.len | self.argument << 7
    }

    /// From the output.
    pub const fn from_bits(bits: u16) -> Self {
        Self {
            argument: bits >> 7,
            len: bits & Self::LONG,
        }
    }
}

/// What `strtod` found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
pub struct ParsedFloat {
    /// The float's bits.
    pub bits: u64,
    /// The bytes of text that it took.
    pub len: u32,
    /// What it sets `errno` to, or 0.
    pub error: u32,
}
