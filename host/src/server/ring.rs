//! The host's end of one ring: its tail, its limit, and stepping over holes.

pub(crate) mod bulk;
pub(crate) mod link;
pub(crate) mod mailboxes;
pub(crate) mod orphan;
pub(crate) mod records;
pub(crate) mod region;

use std::sync::atomic::Ordering::{self, Relaxed};

use wavelibc_wire::client::Channel;
use wavelibc_wire::ring::reader::{self, Found};
use wavelibc_wire::ring::{CLOSED, Capacity, HostMemory, PIECE, UNIT, Word, distance};

use self::records::{Parser, Receiver};
use self::region::Region;

/// Positions start just below the wrap, so that every run crosses it.
const FIRST_POSITION: u64 = 0u64.wrapping_sub(2048);

/// A head further ahead than this is damaged; the device gives up at the same distance.
const MAX_BACKLOG: i64 = 1 << 41;

pub(crate) struct Ring {
    region: Region,
    capacity: Capacity,
    /// Where the tail was when the stamps were last blanked.
    origin: u64,
    /// Where the tail was at the last reopening.
    opened_at: u64,
    tail: u64,
    /// The end of the last piece that a salvage found.
    salvaged_to: u64,
    /// The value of the limit word, which the kernel may have overwritten.
    limit: u64,
    parser: Parser,
    /// A private copy of the piece in hand, so that it cannot change once it has been checked.
    piece: Box<[u8; PIECE as usize]>,
}

/// How much room a kernel will get.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Offer {
    Endless,
    OneLap,
    Nothing,
}

/// What [`Ring::salvage`] found.
#[derive(Default)]
pub(crate) struct Salvage {
    /// Unpublished bytes that published ones followed.
    pub(crate) holes: u64,
    /// Reserved bytes after the last published piece.
    pub(crate) trailing: u64,
    /// All bytes reserved since the ring was reopened.
    pub(crate) reserved: u64,
    /// Whether the room that was left would not have taken another piece.
    pub(crate) nearly_full: bool,
    pub(crate) damaged: bool,
}

impl Ring {
    /// `region` has the capacity's footprint.
    pub(crate) fn new(region: Region, capacity: Capacity) -> Self {
        let mut ring = Self {
            region,
            capacity,
            origin: FIRST_POSITION,
            opened_at: FIRST_POSITION,
            tail: FIRST_POSITION,
            salvaged_to: FIRST_POSITION,
            limit: CLOSED,
            parser: Parser::default(),
            piece: Box::new([0; _]),
        };
        ring.blank();
        ring
    }

    /// Forgets every stamp. No kernel may be running.
    pub(crate) fn blank(&mut self) {
        self.origin = self.tail;
        for offset in (0..self.capacity.0).step_by(UNIT as usize) {
            self.store(
                Word::Stamp(offset.into()),
                reader::blank_stamp(self.origin),
                Relaxed,
            );
        }
    }

    /// Offers room to the next kernel, and returns the client's view of that.
    pub(crate) fn reopen(&mut self, offer: Offer, sync: bool) -> Channel {
        self.opened_at = self.tail;
        self.set_limit(match offer {
            Offer::Endless => self.full_limit(),
            Offer::OneLap => self.full_limit() | CLOSED,
            Offer::Nothing => self.tail | CLOSED,
        });
        Channel {
            base: self.region.device_address(),
            capacity: self.capacity.0,
            sync: sync.into(),
            stamps: self.region.device_address() + u64::from(self.capacity.stamp_offset(0)),
            first_limit: self.limit & !CLOSED,
            head: self.tail,
            limit: self.limit,
        }
    }

    /// Tells waiting waves that no more room will come.
    pub(crate) fn close(&mut self) {
        self.set_limit(self.limit | CLOSED);
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.limit & CLOSED != 0
    }

    fn full_limit(&self) -> u64 {
        self.tail.wrapping_add(self.capacity.0.into())
    }

    fn set_limit(&mut self, limit: u64) {
        self.limit = limit;
        reader::set_limit(self, limit);
    }

    /// Restores the limit word if the kernel has overwritten it, and says whether it had.
    pub(crate) fn mend_limit(&mut self) -> bool {
        let damaged = self.load(Word::Limit, Relaxed) != self.limit;
        if damaged {
            self.set_limit(self.limit);
        }
        damaged
    }

    #[inline]
    fn inspect(&self, position: u64) -> Found {
        match reader::inspect(self, self.origin, position) {
            // No wave writes beyond the limit.
            Found::Published { len, .. } if distance(position, self.limit) < len.into() => {
                Found::Empty
            }
            stamp => stamp,
        }
    }

    /// Deals with the piece at the tail, if there is one, and returns what the stamp said.
    #[inline]
    pub(crate) fn step(&mut self, receiver: &mut impl Receiver) -> Found {
        let stamp = self.inspect(self.tail);
        if let Found::Published { len, continuation } = stamp {
            let offset = self.capacity.offset(self.tail);
            let piece = &mut self.piece[..len as usize];
            self.region.read(offset as usize, piece);
            self.tail = self.tail.wrapping_add(len.into());
            receiver.piece(len, self.tail);
            self.parser.feed(piece, continuation, receiver);
            if !self.is_closed() {
                self.set_limit(self.full_limit());
            }
        }
        stamp
    }

    /// The position of the next piece.
    pub(crate) fn tail(&self) -> u64 {
        self.tail
    }

    /// Whether a wave has published a piece shortly after one that is still being written.
    pub(crate) fn has_hole(&self) -> bool {
        const AHEAD: usize = (2 * PIECE / UNIT) as usize;
        let units = (self.capacity.0 / UNIT) as usize;
        let at = (self.tail / u64::from(UNIT)) as usize % units;
        let count = AHEAD.min(units);

        // Every synchronisation under `exec` asks, so a rough test on a copy comes first.
        let mut stamps = [[0u32; 2]; AHEAD];
        let (before_wrap, after_wrap) = stamps[..count].split_at_mut(count.min(units - at));
        for (position, part) in [(self.tail, before_wrap), (0, after_wrap)] {
            let offset = self.capacity.stamp_offset(position) as usize;
            self.region.read(offset, bytemuck::cast_slice_mut(part));
        }
        let nearest_end = (self.tail as u32).wrapping_add(UNIT);
        let may_be_new =
            |any, &[low, _]: &[u32; 2]| any | (low.wrapping_sub(nearest_end) < 3 * PIECE);
        stamps[..count].iter().fold(false, may_be_new)
            && (1..count as u64)
                .map(|unit| self.inspect(self.tail.wrapping_add(unit * u64::from(UNIT))))
                .any(|found| matches!(found, Found::Published { .. }))
    }

    fn has_read(&self, position: u64) -> bool {
        distance(self.tail, position) <= 0
    }

    /// Closes the ring and reads all that is published, stepping over holes. No writer may come
    /// back. `head` is the client's, if that could be read.
    pub(crate) fn salvage(&mut self, head: Option<u64>, receiver: &mut impl Receiver) -> Salvage {
        let mut found = Salvage {
            damaged: self.mend_limit(),
            ..Salvage::default()
        };
        self.close();
        let limit = self.limit & !CLOSED;
        let sane = |head: &u64| {
            head.is_multiple_of(UNIT.into())
                && (0..MAX_BACKLOG).contains(&distance(self.tail, *head))
        };
        found.damaged |= head.is_some_and(|head| !sane(&head));
        let head = head.filter(sane);

        let mut last_end = self.tail;
        let horizon = head
            .filter(|&head| distance(head, limit) > 0)
            .unwrap_or(limit);
        while !self.has_read(horizon) {
            let start = self.tail;
            match self.step(receiver) {
                Found::Published { .. } => {
                    found.holes += start.wrapping_sub(last_end);
                    last_end = self.tail;
                }
                stamp => {
                    found.damaged |= stamp == Found::Damaged;
                    self.parser.abandon();
                    self.tail = start.wrapping_add(UNIT.into());
                }
            }
        }
        if let Some(head) = head.filter(|&head| distance(self.tail, head) >= 0) {
            self.tail = head;
            found.trailing = head.wrapping_sub(last_end);
            found.reserved = head.wrapping_sub(self.opened_at);
        }
        found.nearly_full = last_end != self.opened_at && distance(last_end, limit) < PIECE.into();
        self.parser.abandon();
        self.salvaged_to = last_end;
        found
    }

    /// A ring on a copy of the memory, which starts after what the last salvage found.
    pub(crate) fn unread_part_in(&self, copy: Region) -> Self {
        Self {
            region: self.region.within(copy),
            tail: self.salvaged_to,
            parser: Parser::default(),
            piece: self.piece.clone(),
            ..*self
        }
    }
}

impl HostMemory for Ring {
    fn capacity(&self) -> Capacity {
        self.capacity
    }

    #[inline]
    fn load(&self, word: Word, order: Ordering) -> u64 {
        self.region.load(offset_of(word, self.capacity), order)
    }

    #[inline]
    fn store(&self, word: Word, value: u64, order: Ordering) {
        self.region
            .store(offset_of(word, self.capacity), value, order);
    }
}

#[inline]
fn offset_of(word: Word, capacity: Capacity) -> usize {
    match word {
        Word::Limit => 0,
        Word::Stamp(position) => capacity.stamp_offset(position) as usize,
    }
}

#[cfg(test)]
mod tests {
    use wavelibc_wire::ring::Stamp;

    use super::*;
    use crate::server::fuzzing::Heap;

    #[test]
    fn a_piece_behind_a_hole_is_seen_on_either_side_of_the_wrap() {
        for capacity in [Capacity(PIECE), Capacity(16 * PIECE)] {
            let len = capacity.footprint();
            let memory = Heap((0..len / 8).map(|_| 0.into()).collect());
            for ahead in (UNIT..capacity.0.min(2 * PIECE)).step_by(UNIT as usize) {
                // SAFETY: the memory has that size, and outlives the ring.
                let mut ring = Ring::new(unsafe { Region::new(&memory, len) }, capacity);
                ring.reopen(Offer::Endless, false);
                assert!(!ring.has_hole());

                let start = ring.tail.wrapping_add(ahead.into());
                let end = start.wrapping_add(PIECE.min(capacity.0 - ahead).into());
                ring.store(Word::Stamp(start), end | Stamp::PUBLISHED.bits(), Relaxed);
                assert!(ring.has_hole(), "{ahead} bytes ahead");
            }
        }
    }
}
