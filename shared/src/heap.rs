//! The heap: its layout, and how blocks are claimed and freed. No lane ever waits for another.
//!
//! A block is any run of *grains* of 32 bytes. The 32 grains of a page share one *word*, which lies apart
//! from it. Its low half has a bit for each grain that is taken, and its high half for each that ends a
//! block.
//!
//! The pages between a block's first and its last are *inner* ones. Such a word has a low half of 0, and
//! a high half with at most the pages from there to the last. In the block's second page it is just that.

mod block;
mod search;
mod span;

use core::sync::atomic::Ordering;

pub use self::block::Block;
pub use self::search::{COUNTERS, Claim, claim};

/// The [`Header`]'s symbol. Only a code object that uses the heap has it.
pub const SYMBOL: &str = "__wavelibc_heap";

/// The bytes of a page. The arena starts on a multiple of this.
pub const PAGE: u64 = 1 << 10;

/// Every block starts on a multiple of this many bytes, and has one.
pub const GRAIN: u64 = PAGE / 32;

/// The size of the largest arena.
pub const MAX_BYTES: u64 = 256 << 30;

/// The host writes it once. It zeroes the words, the [`COUNTERS`] before them, and the rest of the symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
pub struct Header {
    /// The address of the first page.
    pub arena: u64,
    /// The address of the pages' words.
    pub words: u64,
    /// The number of pages.
    pub pages: u32,
    /// Not zero once the host has been told that the heap is full.
    pub has_told: u32,
}

impl Header {
    /// A heap that no host has given any memory.
    pub const EMPTY: Self = Self {
        arena: 0,
        words: 0,
        pages: 0,
        has_told: 0,
    };
}

/// What [`Memory`] accesses.
#[derive(Clone, Copy)]
pub enum Cell {
    /// The word of this page.
    Word(u32),
    /// The counter with this index. They lie before the words, from the nearest on.
    Counter(u32),
}

/// A heap's words and counters. All accesses are atomic and relaxed.
pub trait Memory: Copy {
    /// The address of the first page.
    fn arena(self) -> u64;
    /// The number of pages.
    fn pages(self) -> u32;
    /// The value of a word or a counter.
    fn load(self, cell: Cell) -> u64;
    /// Overwrites it and returns its old value. That keeps the next owner in touch with the release of the one before, as a
    /// plain store would not.
    fn swap(self, cell: Cell, value: u64) -> u64;
    /// Adds to it and returns its old value. Every GPU has an instruction for that.
    fn add(self, cell: Cell, amount: u64) -> u64;
    /// Replaces it if it is `old`, and else returns what it is.
    fn replace(self, cell: Cell, old: u64, new: u64) -> Result<u64, u64>;
    /// A fence among all threads of the GPU.
    fn fence(self, order: Ordering);
}

/// The lanes that make a call together. They share out the work on its pages.
pub trait Team: Copy {
    /// The number of lanes before this one.
    fn rank(self) -> u32;
    /// The number of lanes.
    fn count(self) -> u32;
    /// A bit for each lane that has the condition.
    fn ballot(self, condition: bool) -> u64;
    /// The value of the first of those lanes.
    fn read_first(self, lanes: u64, value: u32) -> u32;
    /// The value of the first lane.
    fn leaders(self, value: u64) -> u64;

    /// Has the first lane do something for all.
    #[inline(always)]
    fn once(self, work: impl FnOnce() -> u64) -> u64 {
        self.leaders(if self.rank() == 0 { work() } else { 0 })
    }
}

/// A team of one.
#[derive(Clone, Copy)]
pub struct Alone;

impl Team for Alone {
    #[inline(always)]
    fn rank(self) -> u32 {
        0
    }

    #[inline(always)]
    fn count(self) -> u32 {
        1
    }

    #[inline(always)]
    fn ballot(self, condition: bool) -> u64 {
        condition.into()
    }

    #[inline(always)]
    fn read_first(self, _: u64, value: u32) -> u32 {
        value
    }

    #[inline(always)]
    fn leaders(self, value: u64) -> u64 {
        value
    }
}

/// The grains that serve a size, and their alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number of the last grain. The greatest stands for all that is too large.
    pub last: u32,
    /// The logarithm of the alignment, in grains.
    pub alignment: u32,
}

impl Shape {
    /// `align` is a power of two.
    #[inline(always)]
    pub fn new(size: u64, align: u64) -> Self {
        let last = u32::try_from(size.saturating_sub(1) / GRAIN).ok();
        Self {
            last: last.filter(|_| align <= MAX_BYTES).unwrap_or(u32::MAX),
            alignment: (align.clamp(GRAIN, MAX_BYTES) / GRAIN).trailing_zeros(),
        }
    }

    /// The grains of such a block, or more than any heap has.
    #[inline(always)]
    pub fn grains(self) -> u64 {
        match self.last {
            u32::MAX => 2 * MAX_BYTES / GRAIN,
            last => (last + 1).into(),
        }
    }

    /// Whether such a block can follow any other in a claim. The grains of a whole wave's fit 32 bits.
    #[inline(always)]
    pub fn can_follow(self) -> bool {
        (self.alignment == 0) & (self.last < 1 << 24)
    }
}
