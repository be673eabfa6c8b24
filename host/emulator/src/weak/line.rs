//! Some of the bytes of one cache line.

use std::ops::Range;

use crate::memory::AddressSpace;
use crate::tables::lanes_of;

pub(super) const LINE: usize = 64;

pub(super) fn byte_mask(offset: usize, len: usize) -> u64 {
    u64::MAX >> (64 - len) << offset
}

#[derive(Clone)]
pub(super) struct Patch {
    /// One bit for each byte that it has.
    pub mask: u64,
    bytes: [u8; LINE],
}

impl Patch {
    pub const EMPTY: Self = Self {
        mask: 0,
        bytes: [0; LINE],
    };

    pub fn set(&mut self, offset: usize, bytes: &[u8]) {
        self.mask |= byte_mask(offset, bytes.len());
        self.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Copies those of the `wanted` bytes that it has. `bytes` starts at `offset` in the line.
    pub fn copy_to(&self, bytes: &mut [u8], offset: usize, wanted: u64) {
        for at in lanes_of(self.mask & wanted) {
            bytes[at - offset] = self.bytes[at];
        }
    }

    /// Stores it in the line with this number.
    pub fn write(&self, space: &AddressSpace, line: u64) {
        for run in self.runs() {
            space.write_shared(line * LINE as u64 + run.start as u64, &self.bytes[run]);
        }
    }

    /// What memory holds in its place.
    pub fn replaced(&self, space: &AddressSpace, line: u64) -> Self {
        let mut old = self.clone();
        for run in self.runs() {
            space.read_shared(line * LINE as u64 + run.start as u64, &mut old.bytes[run]);
        }
        old
    }

    /// Each is aligned to its size, so that no aligned word is torn.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let mut left = self.mask;
        std::iter::from_fn(move || {
            let start = left.trailing_zeros() as usize;
            let run = left.checked_shr(start as u32)?.trailing_ones() as usize;
            let len = match start.trailing_zeros() {
                3.. if run >= 8 => run & !7,
                alignment => 1 << alignment.min(run.ilog2()),
            };
            left &= !byte_mask(start, len);
            Some(start..start + len)
        })
    }
}
