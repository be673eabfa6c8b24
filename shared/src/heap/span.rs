//! A run of grains: taking it, and clearing it.

use core::ops::Range;
use core::sync::atomic::Ordering::Release;

use super::Cell::{self, Counter, Word};
use super::{GRAIN, Memory, Team};

/// The grains that were ever freed.
pub(super) const FREED: Cell = Counter(0);
/// The grains that are taken. It may lag.
pub(super) const IN_USE: Cell = Counter(1);

/// A *place* in the arena has its page in the high half, and counts grains in this unit.
pub(super) const STEP: u64 = 1 << 27;

/// In the high half of a block's second word: the block has room beyond what was asked for.
pub(super) const ROOMY: u32 = 1 << 31;

#[inline(always)]
pub(super) fn word_of(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub(super) fn halves(word: u64) -> (u32, u32) {
    ((word >> 32) as u32, word as u32)
}

#[inline(always)]
pub(super) fn page_of(place: u64) -> u32 {
    halves(place).0
}

/// Its number within its page.
#[inline(always)]
pub(super) fn grain_of(place: u64) -> u32 {
    place as u32 / STEP as u32
}

/// The bit that makes a place's grain the end of a block.
#[inline(always)]
pub(super) fn end_bit(place: u64) -> u64 {
    word_of(1 << grain_of(place), 0)
}

/// The bytes of as many grains as lie before a place.
#[inline(always)]
pub(super) fn bytes_before(place: u64) -> u64 {
    place / (STEP / GRAIN)
}

/// The places of its first grain and of its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) first: u64,
    pub(super) last: u64,
}

/// The first place that may be free after a page's `obstacles`. Only an inner page has none taken.
#[inline(always)]
fn past(page: u32, taken: u32, obstacles: u32) -> u64 {
    let grains = (taken | u32::MAX >> (obstacles | 1).leading_zeros()).trailing_ones();
    let pages = if taken == 0 {
        obstacles & !ROOMY
    } else {
        grains / 32
    };
    word_of(
        page + pages,
        if taken == 0 {
            0
        } else {
            grains.wrapping_mul(STEP as u32)
        },
    )
}

/// What [`Span::take`] does to its pages.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum Pass {
    Look,
    Take,
    Undo,
}

impl Span {
    #[inline(always)]
    pub(super) fn new(first: u64, grains: u64) -> Self {
        let last = first + (grains - 1) * STEP;
        Self { first, last }
    }

    /// What it adds to the word of one of its pages.
    #[inline(always)]
    fn bits(self, page: u32) -> u64 {
        let (from, end) = (u32::MAX << grain_of(self.first), 1 << grain_of(self.last));
        let from = if page == page_of(self.first) {
            from
        } else {
            u32::MAX
        };
        let end: u32 = if page == page_of(self.last) { end } else { 0 };
        word_of(end, from & (end << 1).wrapping_sub(1))
    }

    /// Takes it as one block, and gives 0. If something is in the way, it gives the next place that is
    /// worth a try. It lies within the arena.
    ///
    /// Each lane has every so many pages. One loop makes all passes, since code is dear here.
    #[inline(always)]
    pub(super) fn take(self, memory: impl Memory, team: impl Team) -> u64 {
        // Starting from the far end skips the most.
        let (nearest, step) = (page_of(self.first) as i32, team.count() as i32);
        let start = page_of(self.last) as i32 - team.rank() as i32;
        let (mut page, mut stop, mut next) = (start, nearest, 0);
        // Unless one step covers it, it looks first, to spare others a claim that will be given up.
        let is_long = page_of(self.last) as i32 - nearest >= step;
        let mut pass = if is_long { Pass::Look } else { Pass::Take };
        loop {
            let (is_own, cell) = (page >= stop, Word(page.max(nearest) as u32));
            let (word, bits) = (memory.load(cell), self.bits(page as u32));
            let (high, taken) = halves(word);
            let obstacles = if taken == 0 {
                high
            } else {
                taken & bits as u32
            };
            let blocked = team.ballot(is_own & (obstacles != 0));
            if (blocked != 0) & (pass != Pass::Undo) {
                let theirs = |value| team.read_first(blocked, value);
                next = past(theirs(page as u32), theirs(taken), theirs(obstacles));
                if (pass == Pass::Look) | (team.ballot(page != start) == 0) {
                    return next;
                }
                (pass, stop, page) = (Pass::Undo, page + 1, start);
                continue;
            }
            let new = word.wrapping_add(if pass == Pass::Undo {
                bits.wrapping_neg()
            } else {
                bits
            });
            let mut seen = word;
            if is_own & (pass != Pass::Look) {
                seen = memory
                    .replace(cell, word, new)
                    .unwrap_or_else(|other| other);
            }
            page -= if is_own & (seen == word) { step } else { 0 };
            if team.ballot(page >= stop) == 0 {
                match pass {
                    Pass::Look => (pass, page) = (Pass::Take, start),
                    Pass::Take => return 0,
                    Pass::Undo => break,
                }
            }
        }
        // Any amount tells others that room has come back. A constant would take registers.
        count_freed(memory, next.min(1));
        next
    }

    /// Sets the words of a block's inner pages among these, which come after its first.
    #[inline(always)]
    pub(super) fn mark_inner(self, memory: impl Memory, pages: Range<u32>) {
        for page in pages.start..pages.end.min(page_of(self.last)) {
            memory.swap(Word(page), word_of(page_of(self.last) - page, 0));
        }
    }

    /// Frees it, which is one block. False if another thread has done so meanwhile.
    #[inline(always)]
    pub(super) fn clear(self, memory: impl Memory) -> bool {
        // Pairs with the acquires of those who take these grains next.
        memory.fence(Release);
        for page in page_of(self.first)..page_of(self.last) + 1 {
            let bits = self.bits(page);
            let mask = bits as u32;
            let was_taken = match mask {
                u32::MAX => memory.swap(Word(page), 0) != 0,
                _ => memory.add(Word(page), bits.wrapping_neg()) & bits == bits,
            };
            if !was_taken {
                // The kernel is about to end, but the heap may outlive it.
                memory.add(Word(page), if mask == u32::MAX { 0 } else { bits });
                return false;
            }
        }
        let grains = (self.last - self.first) / STEP + 1;
        memory.add(IN_USE, grains.wrapping_neg());
        count_freed(memory, grains);
        true
    }
}

/// Comes after the words have been changed.
#[inline(always)]
fn count_freed(memory: impl Memory, grains: u64) {
    // Pairs with the acquire before a search's lap.
    memory.fence(Release);
    memory.add(FREED, grains);
}
