//! Finding room. It is nearly a first fit, so lasting blocks stay together at the arena's start.
//!
//! Each class of sizes sweeps the arena with a cursor. A search takes a ticket from it for as many
//! grains as it wants, so that waves do not fight over one place. The sweep starts again once a 32nd
//! of what lies behind the cursor has been freed, or an eighth for a wave's blocks together.
//! That bounds both the waste and the work for each byte.

use core::sync::atomic::Ordering::Acquire;

use super::Cell::{Counter, Word};
use super::span::{
    FREED, IN_USE, ROOMY, STEP, Span, bytes_before, end_bit, halves, page_of, word_of,
};
use super::{GRAIN, Memory, PAGE, Shape, Team};

/// `FREED`, `IN_USE`, and three for each class. A class is the logarithm of a block's grains, rounded up.
pub const COUNTERS: usize = 2 + 3 * (u32::BITS as usize + 1);

/// In place of an obstacle's end: the search has reached the arena's.
const END: u64 = u64::MAX;

/// Grains that a team has taken as one block, and has yet to share out.
#[derive(Clone, Copy)]
pub struct Claim(Span);

impl Claim {
    /// Makes a block of the grains from the one with this number on, and gives its address.
    #[inline(always)]
    pub fn block(self, memory: impl Memory, offset: u32, shape: Shape) -> u64 {
        let [first, last] =
            [offset, offset + shape.last].map(|grain| self.0.first + u64::from(grain) * STEP);
        let own = Span { first, last };
        if own.last != self.0.last {
            memory.add(Word(page_of(own.last)), end_bit(own.last));
        }
        own.mark_inner(memory, page_of(first) + 1..u32::MAX);
        memory.arena() + bytes_before(own.first)
    }
}

/// Finds the first room for one block, or for `several` that have this shape together. Those pass over
/// gaps that would suit one, so they give up once an eighth of the arena lies unused behind them. The
/// heap has at least one page.
#[inline(always)]
pub fn claim(memory: impl Memory, team: impl Team, shape: Shape, several: bool) -> Option<Claim> {
    let class = u32::BITS - shape.last.leading_zeros();
    // The second has `FREED` as it was when the sweep started, and the third the last `attempt` in vain.
    let [cursor, started, was_full] = [2, 3, 4].map(|index| Counter(3 * class + index));
    let (freed, at_start) = (team.leaders(memory.load(FREED)), memory.load(started));
    let swept = memory.load(cursor);
    // A grain for each page. A stale `freed` may be the smaller.
    let patience =
        (page_of(swept).min(memory.pages()) + memory.pages() / 16) * if several { 4 } else { 1 };
    if freed.wrapping_sub(at_start) as i64 > patience.into()
        && memory.replace(started, at_start, freed).is_ok()
    {
        memory.add(cursor, swept.wrapping_neg());
    }

    let grains = shape.grains();
    let mut ticket = team.once(|| memory.add(cursor, grains * STEP));
    // After the sweep's end the search looks at every page by itself.
    let mut is_lap = false;
    loop {
        // Tickets for huge blocks may have taken the cursor anywhere, and no sum may wrap round.
        ticket &= u64::MAX >> 2;
        let gap = (ticket + word_of((memory.arena() / PAGE) as u32 % (1 << 30), 0)).wrapping_neg();
        let span = Span::new(ticket + (gap & ((STEP << shape.alignment) - STEP)), grains);
        let next = match page_of(span.last) < memory.pages() {
            true => span.take(memory, team),
            false => END,
        };
        if next == 0 {
            // Pairs with the releases of the blocks that were here.
            memory.fence(Acquire);
            if team.rank() == 0 {
                memory.add(IN_USE, grains);
            }
            return Some(Claim(span));
        }
        let mut next = skim(memory, team, next, shape);
        // While the size and `FREED` stay the same, so does a lack of room.
        let attempt = !freed ^ word_of(shape.last, 0);
        let known = team.leaders(memory.load(if several { IN_USE } else { was_full }));
        let is_vain = match several {
            true => {
                page_of(next) > ((known / (PAGE / GRAIN)) as u32).wrapping_add(memory.pages() / 8)
            }
            false => (next == END) & (is_lap | (known == attempt)),
        };
        if is_vain {
            // Such searches then end at once. An aligned one says nothing about the others.
            if shape.alignment == 0 {
                let end = word_of(memory.pages(), 0);
                memory.swap(
                    if several { cursor } else { was_full },
                    if several { end } else { attempt },
                );
            }
            return None;
        }
        if next == END {
            // Pairs with the release in `count_freed`.
            memory.fence(Acquire);
            (next, is_lap) = (0, true);
        }
        ticket = team.once(|| {
            // One search takes the cursor past an obstacle, unless it is beyond that already.
            let (seen, length) = (memory.load(cursor), grains * STEP);
            let leads =
                is_lap | (seen.wrapping_sub(ticket) <= next.wrapping_sub(ticket).max(length));
            match (leads && memory.replace(cursor, seen, next + length).is_ok()) | is_lap {
                true => next,
                false => memory.add(cursor, length),
            }
        });
    }
}

/// Passes over the pages that are too full for a block, one for each lane at a time.
#[inline(always)]
fn skim(memory: impl Memory, team: impl Team, from: u64, shape: Shape) -> u64 {
    // A block has this many grains in its first page or its second.
    let (least, mut page) = (
        shape.last.min(62) / 2 + 1,
        page_of(from).min(memory.pages()),
    );
    loop {
        let (high, taken) = halves(memory.load(Word((page + team.rank()).min(memory.pages() - 1))));
        let inner_pages = if taken == 0 { high & !ROOMY } else { 0 };
        let is_open = (inner_pages == 0) & (taken.count_zeros() >= least);
        let open = team.ballot(is_open);
        let step = if is_open {
            team.rank()
        } else {
            inner_pages.max(team.count())
        };
        page += team.read_first(if open == 0 { team.ballot(true) } else { open }, step);
        if (open != 0) | (page >= memory.pages()) {
            break;
        }
    }
    from.max(word_of(page.saturating_sub(1), 0))
}
