//! The ring in host memory: its layout, its stamps, and both ends of its protocol.
//!
//! A *position* counts bytes, runs on across launches and wraps at 2^64. A wave's *ticket* is the
//! position of its record. The wave owns the record's bytes from when the *limit* reaches their
//! end until it stores their stamp; the host owns them from then until it moves the limit on.
//! `docs/internals/wire.md` has the layout in tables.

pub mod reader;
pub mod writer;

use core::sync::atomic::Ordering;

/// Records start and end on multiples of this many bytes, and each unit has one stamp.
pub const UNIT: u32 = 32;

/// The most bytes that one stamp publishes; also the smallest ring.
///
/// This much slack follows the ring, so that a piece is never split by the ring's end.
pub const PIECE: u32 = 4096;

/// The largest ring.
pub const MAX_CAPACITY: u32 = 1 << 30;

/// A ring's memory starts with its limit word, alone in a cache line. The units start here.
pub const FIRST_UNIT: u32 = 256;

/// Set in a limit that will not move: the server has stopped, is buffered, or was never there.
pub const CLOSED: u64 = 1;

bitflags::bitflags! {
    /// The low bits of a stamp. The others are the position where the piece ends.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stamp: u64 {
        /// Set in every stamp, so that zeroed memory is not one.
        const PUBLISHED = 1;
        /// The piece carries on the record of the piece before it.
        const CONTINUATION = 2;
    }
}

/// The size of a ring, a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity(pub u32);

impl Capacity {
    /// Where `position` lies, in bytes from the first unit.
    #[inline(always)]
    pub const fn wrap(self, position: u64) -> u32 {
        position as u32 & self.0.wrapping_sub(1)
    }

    /// Where the stamp of the piece at `position` lies, in bytes from the first stamp.
    #[inline(always)]
    pub const fn wrap_stamp(self, position: u64) -> u32 {
        self.wrap(position) / (UNIT / 8)
    }

    /// Where `position` lies, in bytes from the start of the ring's memory.
    pub const fn offset(self, position: u64) -> u32 {
        FIRST_UNIT + self.wrap(position)
    }

    /// Where the stamp of the piece at `position` lies, in bytes from the start of the ring's memory.
    pub const fn stamp_offset(self, position: u64) -> u32 {
        FIRST_UNIT + self.0 + PIECE + self.wrap_stamp(position)
    }

    /// The bytes that a ring takes in all: limit, units, slack and stamps.
    pub const fn footprint(self) -> usize {
        (FIRST_UNIT + self.0 + PIECE + self.0 / (UNIT / 8)) as usize
    }
}

/// How far position `to` lies after position `from`; negative if it lies before.
#[inline(always)]
pub const fn distance(from: u64, to: u64) -> i64 {
    to.wrapping_sub(from) as i64
}

/// A word of host memory that the protocol shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// The host's tail plus the capacity, and perhaps [`CLOSED`]. Only the host writes it.
    Limit,
    /// The stamp of the piece at this position. Only the piece's wave writes it.
    Stamp(u64),
}

/// A ring's shared words. There is no read-modify-write: that would need PCIe atomics.
pub trait HostMemory {
    /// The ring's size.
    fn capacity(&self) -> Capacity;
    /// Loads a word at system scope.
    fn load(&self, word: Word, order: Ordering) -> u64;
    /// Stores a word at system scope.
    fn store(&self, word: Word, value: u64, order: Ordering);
}
