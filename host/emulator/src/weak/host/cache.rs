//! A cache of host memory that keeps what it has read until it is invalidated.

use crate::memory::Region;
use crate::weak::pieces;

/// Direct-mapped. A prime, so that buffers a power of two apart do not evict one another.
const BLOCKS: usize = 1021;

struct Block<const SIZE: usize> {
    /// Valid only while it equals the cache's.
    epoch: u64,
    /// The addresses that were read: one block, cut to one mapping.
    start: u64,
    end: u64,
    bytes: [u8; SIZE],
}

pub(super) struct Cache<const SIZE: usize> {
    epoch: u64,
    blocks: Vec<Option<Box<Block<SIZE>>>>,
}

impl<const SIZE: usize> Default for Cache<SIZE> {
    fn default() -> Self {
        Self {
            epoch: 1,
            blocks: (0..BLOCKS).map(|_| None).collect(),
        }
    }
}

impl<const SIZE: usize> Cache<SIZE> {
    fn slot(&mut self, address: u64) -> &mut Option<Box<Block<SIZE>>> {
        &mut self.blocks[address as usize / SIZE % BLOCKS]
    }

    /// Reads a range of `region`. On a miss, `fresh` reads a whole block.
    pub fn read(
        &mut self,
        region: &Region,
        address: u64,
        bytes: &mut [u8],
        fresh: impl Fn(u64, &mut [u8]),
    ) {
        let epoch = self.epoch;
        for (address, part) in pieces(address, bytes.len(), SIZE) {
            let empty = || {
                Box::new(Block {
                    epoch: 0,
                    start: 0,
                    end: 0,
                    bytes: [0; SIZE],
                })
            };
            let block = self.slot(address).get_or_insert_with(empty);
            let base = address - address % SIZE as u64;
            if block.epoch != epoch
                || address < block.start
                || address + part.len() as u64 > block.end
            {
                let (start, end) = (
                    base.max(region.start),
                    (base + SIZE as u64).min(region.start + region.len),
                );
                fresh(
                    start,
                    &mut block.bytes[(start - base) as usize..(end - base) as usize],
                );
                (block.epoch, block.start, block.end) = (epoch, start, end);
            }
            bytes[part.clone()]
                .copy_from_slice(&block.bytes[address as usize % SIZE..][..part.len()]);
        }
    }

    /// Updates whatever part of the range is cached.
    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        for (address, part) in pieces(address, bytes.len(), SIZE) {
            if let Some(block) = self.slot(address)
                && block.start / SIZE as u64 == address / SIZE as u64
            {
                block.bytes[address as usize % SIZE..][..part.len()].copy_from_slice(&bytes[part]);
            }
        }
    }

    pub fn evict(&mut self, address: u64) {
        if let Some(block) = self.slot(address) {
            block.epoch = 0;
        }
    }

    pub fn clear(&mut self) {
        self.epoch += 1;
    }
}
