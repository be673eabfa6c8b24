//! A record: one header for the wave, then each lane's words, lowest lane first.

pub use crate::stream;

/// The header's size in words: one unit.
pub const HEADER_WORDS: u32 = 8;

/// The site of the records that carry [requests](crate::call). Macros' sites are 256 and up.
pub const REQUEST_SITE: u64 = 1;

/// The stride of a record whose lanes each start with their own length in words.
pub const VARIABLE_STRIDE: u32 = 31;

/// The most words of one lane: 128 MiB, so that a wave's total fits in 32 bits.
pub const MAX_LANE_WORDS: u32 = 1 << 25;

/// Stands for the length of a lane that is over the limit. None of its words follow.
pub const TOO_LONG: u32 = u32::MAX;

const SITE_BITS: u32 = 40;

/// Joins a 40-bit site with a 24-bit stream, or for a request with its mailbox.
#[inline(always)]
pub const fn key(site: u64, target: u32) -> u64 {
    site | (target as u64) << SITE_BITS
}

/// What the lanes of a record have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The site and the stream or mailbox: see [`key`].
    pub key: u64,
    /// One bit for each lane that has words in the record.
    pub lanes: u64,
    /// The workgroup.
    pub block: [u32; 3],
    /// The workgroup's size in x (low half) and y (high half), each at most 1024.
    pub block_size: u32,
    /// Lane 0's index in the workgroup, x fastest: a multiple of 32 below 1024.
    pub first_thread: u32,
    /// Words per lane, or [`VARIABLE_STRIDE`].
    pub stride: u32,
}

impl Header {
    /// The header as it lies in the ring.
    #[inline(always)]
    pub const fn to_words(&self) -> [u32; HEADER_WORDS as usize] {
        let last = Self::last_word(self.block_size, self.first_thread, self.stride);
        Self::words(self.key, self.lanes, self.block, last)
    }

    /// The same from its fields, for a wave that makes the last word ahead of the others.
    #[inline(always)]
    pub const fn words(
        key: u64,
        lanes: u64,
        [x, y, z]: [u32; 3],
        last: u32,
    ) -> [u32; HEADER_WORDS as usize] {
        let (key_high, lanes_high) = ((key >> 32) as u32, (lanes >> 32) as u32);
        [
            key as u32,
            key_high,
            lanes as u32,
            lanes_high,
            x,
            y,
            z,
            last,
        ]
    }

    /// The word that holds these fields.
    #[inline(always)]
    pub const fn last_word(block_size: u32, first_thread: u32, stride: u32) -> u32 {
        block_size | first_thread << 6 | stride << 27
    }

    /// Reads a header. `None` if no wave can have written it.
    pub fn from_bytes(bytes: &[u8; 4 * HEADER_WORDS as usize]) -> Option<Self> {
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        let pair = |index: usize| u64::from(word(index)) | u64::from(word(index + 1)) << 32;
        let header = Self {
            key: pair(0),
            lanes: pair(2),
            block: [word(4), word(5), word(6)],
            block_size: word(7) & 0x07ff_07ff,
            first_thread: (word(7) & 0xf800) >> 6,
            stride: word(7) >> 27,
        };
        let (x, y) = header.size();
        (header.lanes != 0 && (1..=1024).contains(&(x * y))).then_some(header)
    }

    /// The call site's id.
    pub const fn site(&self) -> u64 {
        self.key & ((1 << SITE_BITS) - 1)
    }

    /// The stream of a macro's record, or the mailbox of a request.
    pub const fn target(&self) -> u32 {
        (self.key >> SITE_BITS) as u32
    }

    /// The place of `lane` in its workgroup, for a header that was read.
    #[inline]
    pub const fn thread(&self, lane: u32) -> [u32; 3] {
        let (x, y) = self.size();
        let index = self.first_thread + lane;
        if index < x {
            return [index, 0, 0];
        }
        [index % x, index / x % y, index / x / y]
    }

    const fn size(&self) -> (u32, u32) {
        (self.block_size & 0xffff, self.block_size >> 16)
    }
}
