//! The heap: its layout, and how blocks are claimed and freed. No lane ever waits for another.
//!
//! The arena is cut into pages, and each has one *word*, which lies apart from it. A word's high
//! half is a tag. A page is free if the low half is zero, whatever the tag.
//!
//! | Tag | The page | Low half |
//! |---|---|---|
//! | 5 to 9 | has slots of 2^tag bytes | a bit for each slot that is taken |
//! | 10 | starts a run of pages, which is one block | the pages of the run |
//! | 11 | lies further on in a run | the pages from it to the run's end |
//!
//! So freeing the last slot frees the page for any size, with no further step.

use core::sync::atomic::Ordering::{self, Acquire, Release};

/// The [`Header`]'s symbol. Only a code object that uses the heap has it.
pub const SYMBOL: &str = "__wavelibc_heap";

/// The bytes of a page. The arena starts on a multiple of this.
pub const PAGE: u64 = 1 << RUN;

/// The size of the largest arena.
pub const MAX_BYTES: u64 = 256 << 30;

const SMALLEST: u32 = 5;
const RUN: u32 = 10;
const INSIDE_RUN: u32 = 11;
const CLASSES: usize = (RUN - SMALLEST + 1) as usize;

/// The number of counters.
pub const COUNTERS: usize = 1 + 2 * CLASSES;

/// How many tickets a search takes before it looks at every page.
const TICKETS: u32 = 64;

/// The host writes it once, and zeroes the words.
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
    /// They steer the searches.
    pub counters: [u32; COUNTERS],
    /// Zero.
    pub reserved: u32,
}

impl Header {
    /// A heap that no host has given any memory.
    pub const EMPTY: Self = Self {
        arena: 0,
        words: 0,
        pages: 0,
        has_told: 0,
        counters: [0; _],
        reserved: 0,
    };
}

/// The pages in use.
const BUSY: usize = 0;

/// The page of a class's next ticket. The one before it is where its slots come from now.
const fn cursor(class: u32) -> usize {
    1 + (class - SMALLEST) as usize
}

/// The pages of a class that have both a taken and a free slot.
const fn open(class: u32) -> usize {
    cursor(class) + CLASSES
}

/// A heap's words and counters. All accesses are atomic and relaxed.
pub trait Memory: Copy {
    /// The address of the first page.
    fn arena(self) -> u64;
    /// The number of pages.
    fn pages(self) -> u32;
    /// A page's word.
    fn word(self, page: u32) -> u64;
    /// Adds to it and returns its old value. Only adding is one instruction on every GPU.
    fn add_to_word(self, page: u32, amount: u64) -> u64;
    /// Replaces it if it is `old`, and else returns what it is.
    fn replace_word(self, page: u32, old: u64, new: u64) -> Result<u64, u64>;
    /// The counter with this index.
    fn counter(self, index: usize) -> u32;
    /// Adds to it and returns its old value.
    fn add_to_counter(self, index: usize, amount: u32) -> u32;
    /// Overwrites it.
    fn set_counter(self, index: usize, value: u32);
    /// A fence among all threads of the GPU.
    fn fence(self, order: Ordering);
}

/// The kind of block that serves a size and an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The tag of its first page.
    pub class: u32,
    pages: u32,
    /// One less than the alignment, in pages.
    misalignment: u32,
}

impl Shape {
    /// `align` is a power of two.
    #[inline(always)]
    pub fn new(size: u64, align: u64) -> Self {
        let last_byte = size.max(align) - 1;
        // One page more than any heap has stands for all that is larger.
        let pages_before = |byte: u64| (byte.min(MAX_BYTES) / PAGE) as u32;
        Self {
            class: u32::BITS - (last_byte.min(PAGE - 1) as u32 | 31).leading_zeros(),
            pages: match align > MAX_BYTES {
                true => pages_before(align) + 1,
                false => pages_before(size.saturating_sub(1)) + 1,
            },
            misalignment: pages_before(align - 1),
        }
    }

    /// As a number, for comparing and for passing between lanes.
    #[inline(always)]
    pub fn to_bits(self) -> u64 {
        word_of(self.misalignment << 4 | self.class, self.pages)
    }

    /// From [`Self::to_bits`].
    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        let (rest, pages) = halves(bits);
        Self {
            class: rest & 15,
            pages,
            misalignment: rest >> 4,
        }
    }

    /// How many such blocks one claim can give: a power of two.
    #[inline(always)]
    pub fn per_claim(self) -> u32 {
        1 << (RUN - self.class)
    }
}

/// Blocks that lie side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    /// Their page.
    pub page: u32,
    /// The first one's slot.
    pub first: u32,
    /// How many there are: 0 if the heap has no room.
    pub count: u32,
}

impl Claim {
    /// The address of one of them.
    #[inline(always)]
    pub fn address(self, memory: impl Memory, shape: Shape, index: u32) -> u64 {
        let in_page = (self.first + index) << shape.class;
        memory.arena() + u64::from(self.page) * PAGE + u64::from(in_page)
    }
}

/// Claims from one to `wanted` blocks, which is no more than one claim can give.
///
/// Each search takes a ticket for a page of its own, so that waves do not fight over one. The
/// tickets start again from the first page once they pass twice the pages in use, which keeps
/// lasting blocks together and the rest of the arena whole.
#[inline(always)]
pub fn claim(memory: impl Memory, shape: Shape, wanted: u32) -> Claim {
    let (pages, cursor) = (memory.pages(), cursor(shape.class));
    // The first fit suits a block that could cut the arena in two.
    let is_large = shape.class == RUN && shape.pages > pages / 256;
    // What a search has left: its tickets, and then the pages of one lap.
    let lap = pages + shape.pages;
    let mut left = if is_large { lap } else { lap + TICKETS };
    let mut page = 0;
    if wanted < shape.per_claim() {
        (page, left) = (memory.counter(cursor).saturating_sub(1), left + 1);
    }
    loop {
        // A count that lags can be negative for a moment.
        let busy = (memory.counter(BUSY) as i32).max(0) as u32;
        let has_open_page = || memory.counter(open(shape.class)) as i32 > 0;
        if left == 0 || busy + shape.pages > pages && !has_open_page() {
            return Claim::default();
        }
        if (lap + 1..=lap + TICKETS).contains(&left) {
            page = memory.add_to_counter(cursor, shape.pages);
            if page >= (2 * busy + pages / 64).min(pages) {
                memory.set_counter(cursor, 0);
            }
        }
        let taken = match shape.class {
            _ if page > pages - shape.pages => Err(pages.saturating_sub(page).max(1)),
            RUN => take_run(memory, page, shape),
            class => take_slots(memory, page, class, wanted),
        };
        match taken {
            Ok(claim) => {
                if left <= lap && !is_large {
                    memory.set_counter(cursor, page + shape.pages);
                }
                // Pairs with the release in `free`.
                memory.fence(Acquire);
                return claim;
            }
            Err(useless) => {
                left = left.saturating_sub(if left > lap { 1 } else { useless });
                page = Some(page + useless)
                    .filter(|&next| next < pages)
                    .unwrap_or(0);
            }
        }
    }
}

#[inline(always)]
fn word_of(tag: u32, low: u32) -> u64 {
    u64::from(tag) << 32 | u64::from(low)
}

#[inline(always)]
fn halves(word: u64) -> (u32, u32) {
    ((word >> 32) as u32, word as u32)
}

/// The pages from a busy one to the next that may be free.
#[inline(always)]
fn reach(word: u64) -> u32 {
    match halves(word) {
        (RUN.., pages) => pages,
        _ => 1,
    }
}

#[inline(always)]
fn all_slots(class: u32) -> u32 {
    u32::MAX >> (32 - (1 << (RUN - class)))
}

/// Keeps the counters in step with a page whose taken slots have changed.
#[inline(always)]
fn count_slots(memory: impl Memory, class: u32, before: u32, after: u32) {
    let is_open = |taken| u32::from(taken != 0 && taken != all_slots(class));
    let opened = is_open(after).wrapping_sub(is_open(before));
    if opened != 0 {
        memory.add_to_counter(open(class), opened);
    }
    if before == 0 || after == 0 {
        memory.add_to_counter(BUSY, if before == 0 { 1 } else { u32::MAX });
    }
}

/// The error is the number of pages, from this one on, that are of no use.
#[inline(always)]
fn take_slots(memory: impl Memory, page: u32, class: u32, wanted: u32) -> Result<Claim, u32> {
    let mut word = memory.word(page);
    loop {
        let (tag, taken) = halves(word);
        if taken != 0 && tag != class || taken == all_slots(class) {
            return Err(reach(word));
        }
        let first = taken.trailing_ones();
        let count = wanted.min(((!taken & all_slots(class)) >> first).trailing_ones());
        let after = taken | u32::MAX >> (32 - count) << first;
        match memory.replace_word(page, word, word_of(class, after)) {
            Ok(_) => {
                count_slots(memory, class, taken, after);
                return Ok(Claim { page, first, count });
            }
            Err(seen) => word = seen,
        }
    }
}

/// The word of the page with this index in a run.
#[inline(always)]
fn run_word(index: u32, pages: u32) -> u64 {
    word_of(if index == 0 { RUN } else { INSIDE_RUN }, pages - index)
}

/// As [`take_slots`]. The run lies within the arena.
#[inline(always)]
fn take_run(memory: impl Memory, page: u32, shape: Shape) -> Result<Claim, u32> {
    let number = (memory.arena() / PAGE) as u32;
    if let gap @ 1.. = number.wrapping_add(page).wrapping_neg() & shape.misalignment {
        return Err(gap);
    }
    // Looking from the far end skips the most, and spares others a claim that will be given up.
    for index in (1..shape.pages).rev() {
        let word = memory.word(page + index);
        if word as u32 != 0 {
            return Err(index + reach(word));
        }
    }
    let mut taken = 0;
    let mut word = memory.word(page);
    while word as u32 == 0 {
        match memory.replace_word(page + taken, word, run_word(taken, shape.pages)) {
            Ok(_) if taken + 1 == shape.pages => {
                memory.add_to_counter(BUSY, shape.pages);
                let (first, count) = (0, 1);
                return Ok(Claim { page, first, count });
            }
            Ok(_) => taken += 1,
            Err(seen) => word = seen,
        }
    }
    clear_run(memory, page, 0..taken, shape.pages);
    Err(taken + reach(word))
}

/// A store would cut the next owner off from the release of the one before.
#[inline(always)]
fn clear_run(memory: impl Memory, page: u32, indices: core::ops::Range<u32>, pages: u32) {
    for index in indices {
        memory.add_to_word(page + index, u64::from(pages - index).wrapping_neg());
    }
}

/// A block that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    page: u32,
    word: u64,
    /// Its slot's bit.
    bit: u32,
}

impl Block {
    /// The one that starts at `address`, if there is one.
    #[inline(always)]
    pub fn at(memory: impl Memory, address: u64) -> Option<Self> {
        let offset = address.wrapping_sub(memory.arena());
        let page = (offset / PAGE < memory.pages().into()).then_some((offset / PAGE) as u32)?;
        let word = memory.word(page);
        let ((tag, low), in_page) = (halves(word), (offset % PAGE) as u32);
        let bit = 1 << (in_page >> tag.clamp(SMALLEST, RUN));
        let is_taken = match tag {
            SMALLEST..RUN => low & bit != 0,
            _ => tag == RUN && low != 0,
        };
        (is_taken && in_page.trailing_zeros() >= tag).then_some(Self { page, word, bit })
    }

    /// The bytes that its owner may use.
    #[inline(always)]
    pub fn size(self) -> u64 {
        match halves(self.word) {
            (RUN, pages) => u64::from(pages) * PAGE,
            (class, _) => 1 << class,
        }
    }

    /// False if another thread has freed it meanwhile.
    #[inline(always)]
    #[must_use]
    pub fn free(self, memory: impl Memory) -> bool {
        let Self { page, word, bit } = self;
        // Pairs with the acquire in `claim`.
        memory.fence(Release);
        let (class, pages) = halves(word);
        if class == RUN {
            let is_first = memory.replace_word(page, word, 0).is_ok();
            if is_first {
                clear_run(memory, page, 1..pages, pages);
                memory.add_to_counter(BUSY, pages.wrapping_neg());
            }
            return is_first;
        }
        let (tag, before) = halves(memory.add_to_word(page, u64::from(bit).wrapping_neg()));
        let is_first = tag == class && before & bit != 0;
        match is_first {
            true => count_slots(memory, class, before, before ^ bit),
            false => _ = memory.add_to_word(page, bit.into()),
        }
        is_first
    }
}
