//! A block that is taken: finding its end, freeing it, and changing its size where it is.

use core::sync::atomic::Ordering::Acquire;

use super::Cell::Word;
use super::span::{
    IN_USE, ROOMY, STEP, Span, bytes_before, end_bit, grain_of, halves, page_of, word_of,
};
use super::{Alone, GRAIN, Memory, PAGE, Shape};

/// A block that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    span: Span,
    is_roomy: bool,
}

impl Block {
    /// The one that starts at `address`, if there is one. The start of a block's last page passes for one.
    #[inline(always)]
    pub fn at(memory: impl Memory, address: u64) -> Option<Self> {
        let offset = address.wrapping_sub(memory.arena());
        if !offset.is_multiple_of(GRAIN) || offset / PAGE >= memory.pages().into() {
            return None;
        }
        let first = offset / GRAIN * STEP;
        let (mut page, mut is_roomy) = (page_of(first), false);
        let (mut ends, taken) = halves(memory.load(Word(page)));
        let starts = taken & !((taken & !ends) << 1);
        if starts >> grain_of(first) & 1 == 0 {
            return None;
        }
        ends &= u32::MAX << grain_of(first);
        let mut to_last = 1;
        while ends == 0 {
            page += to_last;
            if to_last == 0 || page >= memory.pages() {
                return None;
            }
            match halves(memory.load(Word(page))) {
                (pages, 0) => (to_last, is_roomy) = (pages & !ROOMY, pages & ROOMY != 0),
                (in_last, _) => (to_last, ends) = (0, in_last),
            }
        }
        let last = word_of(page, 0) + u64::from(ends.trailing_zeros()) * STEP;
        let span = Span { first, last };
        Some(Self { span, is_roomy })
    }

    /// The bytes that its owner may use.
    #[inline(always)]
    pub fn size(self) -> u64 {
        bytes_before(self.span.last - self.span.first) + GRAIN
    }

    /// False if another thread has freed it meanwhile.
    #[inline(always)]
    #[must_use]
    pub fn free(self, memory: impl Memory) -> bool {
        self.span.clear(memory)
    }

    /// Gives it this size where it is. False if there is no room.
    #[inline(always)]
    #[must_use]
    pub fn resize(self, memory: impl Memory, size: u64) -> bool {
        let Span { first, last } = self.span;
        let new = Span::new(first, Shape::new(size, 1).grains());
        let second = page_of(first) + 1;
        if new.last > last {
            let more = Span {
                first: last + STEP,
                ..new
            };
            if page_of(new.last) >= memory.pages() || more.take(memory, Alone) != 0 {
                return false;
            }
            // Pairs with the releases of the blocks that were here.
            memory.fence(Acquire);
            memory.add(IN_USE, (new.last - last) / STEP);
            memory.add(Word(page_of(last)), end_bit(last).wrapping_neg());
            new.mark_inner(memory, second..second + 1);
            new.mark_inner(memory, second.max(page_of(last))..u32::MAX);
        } else if last - new.last > (last - first) / if self.is_roomy { 4 } else { 64 } {
            // Every word changes, so this waits until enough is to be gained.
            new.mark_inner(memory, second..u32::MAX);
            if (second..page_of(last)).contains(&page_of(new.last)) {
                memory.swap(Word(page_of(new.last)), u32::MAX.into());
            }
            memory.add(Word(page_of(new.last)), end_bit(new.last));
            let first = new.last + STEP;
            return Span { first, last }.clear(memory);
        }
        true
    }

    /// What to claim in its place for `size` bytes. A large block that grows by little gets room for
    /// more, so that appending stays linear however often another block is in its way.
    #[inline(always)]
    pub fn room_to_move(self, size: u64) -> u64 {
        match self.size() {
            old if old > 2 * PAGE => size.max(old + old / 4),
            _ => size,
        }
    }

    /// Notes that this new block has such room, so that asking for more is not taken for shrinking it.
    #[inline(always)]
    pub fn keep_room(self, memory: impl Memory) {
        memory.add(Word(page_of(self.span.first) + 1), word_of(ROOMY, 0));
    }
}
