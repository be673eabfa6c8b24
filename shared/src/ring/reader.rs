//! The reading end.

use core::sync::atomic::Ordering::{Acquire, Release};

use super::{HostMemory, PIECE, Stamp, UNIT, Word, distance};

/// What the stamp at a position says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// A piece starts here, and its bytes may be read.
    Published {
        /// Its length in bytes, at most [`PIECE`].
        len: u32,
        /// Whether it carries on the record of the piece before it.
        continuation: bool,
    },
    /// The stamp is from an earlier lap: nothing is published here yet.
    Empty,
    /// No wave can have written this stamp.
    Damaged,
}

/// The stamp that the host puts in every unit of a ring whose first position is `origin`.
pub const fn blank_stamp(origin: u64) -> u64 {
    origin | Stamp::PUBLISHED.bits()
}

/// Reads the stamp at `position`, in a ring whose first position was `origin`.
///
/// A piece of an earlier lap ended at or before `position`, so its stamp cannot pass for new.
#[inline]
pub fn inspect(ring: &impl HostMemory, origin: u64, position: u64) -> Found {
    // Pairs with the release in `writer::publish`.
    let stamp = ring.load(Word::Stamp(position), Acquire);
    let low_bits = u64::from(UNIT - 1);
    let end = stamp & !low_bits;
    let len = distance(position, end);
    match Stamp::from_bits(stamp & low_bits) {
        Some(flags) if flags.contains(Stamp::PUBLISHED) => {
            if (1..=i64::from(PIECE)).contains(&len) {
                Found::Published {
                    len: len as u32,
                    continuation: flags.contains(Stamp::CONTINUATION),
                }
            } else if end.wrapping_sub(origin) <= position.wrapping_sub(origin) {
                Found::Empty
            } else {
                Found::Damaged
            }
        }
        _ => Found::Damaged,
    }
}

/// Gives room back to the waves.
#[inline]
pub fn set_limit(ring: &impl HostMemory, limit: u64) {
    // The host's reads of the room come before the stores of the wave that sees this limit.
    ring.store(Word::Limit, limit, Release);
}
