//! Stores on their way to host memory.
//!
//! Every wave sees them at once; the host sees each after a seeded delay, or when a wait covers
//! it. A reordering that lasts for microseconds would rarely be seen by a host thread, so a store
//! that looks like data overtaken by its flag is held back by the host's clock.

use std::sync::atomic::{Ordering, fence};
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::memory::AddressSpace;
use crate::weak::line::{LINE, Patch, byte_mask};
use crate::weak::pieces;

/// With more lines than this on their way, the older half arrives.
const CAPACITY: usize = 256;
/// The longest delay is twice this many instructions.
const LONG_DELAY: u64 = 1 << 14;
const HOLD: Duration = Duration::from_millis(50);
/// The first chance to hold a store is taken, and after that ever fewer, by this factor.
const HOLD_BACKOFF: u64 = 32;
const MOST_HELD: usize = CAPACITY / 4;
const BUCKETS: usize = 1024;

/// How a store gets to host memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    /// Through every cache, so a wait covers it.
    Through,
    /// It stays dirty in a cache, and a wait covers it only after a write-back.
    Dirty,
    /// The instruction does not say. It may be data that needs a write-back, or the flag that
    /// overtakes the data.
    Either,
}

impl Route {
    fn may_go_through(self) -> bool {
        self != Self::Dirty
    }
}

/// One wave's side of the ordering.
#[derive(Default)]
pub(crate) struct Writer {
    id: u64,
    /// Whether it has stored, or begun a write-back, since its last wait.
    pub has_stored: bool,
    /// The serial number of its latest store that may go through the caches.
    last_through: u64,
    /// Its next wait covers every wave's stores with a lower serial number.
    write_back_below: u64,
}

impl Writer {
    pub fn new(id: u64) -> Self {
        Self {
            id,
            ..Self::default()
        }
    }
}

/// What one wave has stored to one line.
struct Pending {
    line: u64,
    /// Empty once its bytes have arrived or been overwritten.
    patch: Patch,
    writer: u64,
    serial: u64,
    due: u64,
    route: Route,
    held: bool,
}

pub(crate) struct Stores {
    /// Oldest first.
    pending: Vec<Pending>,
    /// How many pending lines have each hash. Most searches end here.
    buckets: [u16; BUCKETS],
    rng: Rng,
    /// Counts instructions that store.
    serial: u64,
    latest_write_back: u64,
    clock: u64,
    next_due: u64,
    held_until: Option<Instant>,
    chances: u64,
    next_hold: u64,
    chosen: Vec<usize>,
}

fn bucket(line: u64) -> usize {
    (line.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize % BUCKETS
}

impl Stores {
    pub fn new(seed: u64) -> Self {
        Self {
            pending: Vec::new(),
            buckets: [0; BUCKETS],
            rng: Rng::with_seed(seed),
            serial: 1,
            latest_write_back: 0,
            clock: 0,
            next_due: u64::MAX,
            held_until: None,
            chances: 0,
            next_hold: 0,
            chosen: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        space: &AddressSpace,
        address: u64,
        bytes: &[u8],
        writer: &Writer,
        route: Route,
    ) {
        for (address, part) in pieces(address, bytes.len(), LINE) {
            let (line, offset) = (address / LINE as u64, address as usize % LINE);
            let combines = self.pending.last().is_some_and(|last| {
                (last.line, last.writer, last.route) == (line, writer.id, route)
                    && last.serial >= self.latest_write_back
                    && !last.held
            });
            if !combines {
                self.start_line(space, line, writer, route);
            }
            if let Some(last) = self.pending.last_mut() {
                last.serial = self.serial;
                last.patch.set(offset, &bytes[part]);
            }
        }
    }

    fn start_line(&mut self, space: &AddressSpace, line: u64, writer: &Writer, route: Route) {
        if let Some(middle) = self
            .pending
            .get(CAPACITY / 2)
            .filter(|_| self.pending.len() >= CAPACITY)
        {
            let middle = middle.serial;
            self.deliver(space, |store| store.serial <= middle && !store.held);
        }
        // The first store after a wait is always slow, so that later ones overtake it.
        let least = if writer.has_stored { 0 } else { LONG_DELAY };
        let spread = LONG_DELAY >> self.rng.u32(0..12);
        let due = self.clock + least + self.rng.u64(0..spread);
        self.next_due = self.next_due.min(due);
        self.buckets[bucket(line)] += 1;
        let (writer, serial) = (writer.id, self.serial);
        self.pending.push(Pending {
            line,
            patch: Patch::EMPTY,
            writer,
            serial,
            due,
            route,
            held: false,
        });
    }

    pub fn end_instruction(&mut self, writer: &mut Writer, route: Route) {
        writer.has_stored = true;
        if route.may_go_through() {
            writer.last_through = self.serial;
            if writer.write_back_below != 0 {
                self.hold_overtaken(writer);
            }
        }
        self.serial += 1;
    }

    pub fn start_write_back(&mut self, writer: &mut Writer) {
        writer.has_stored = true;
        writer.write_back_below = self.serial;
        self.latest_write_back = self.serial;
    }

    /// Called when a wave is done with what it has stored: it sleeps, ends, or stores past a
    /// write-back that it has not waited for.
    pub fn hold_overtaken(&mut self, writer: &Writer) {
        if !writer.has_stored {
            return;
        }
        let held = self.pending.iter().filter(|store| store.held).count();
        let overtaken =
            |store: &&mut Pending| store.writer == writer.id && store.serial < writer.last_through;
        let Some(oldest) = self.pending.iter_mut().find(overtaken) else {
            return;
        };
        self.chances += 1;
        if self.held_until.is_none() && self.chances >= self.next_hold {
            self.held_until = Some(Instant::now() + HOLD);
            self.next_hold = self.chances * HOLD_BACKOFF;
        }
        oldest.held |= self.held_until.is_some() && held < MOST_HELD;
    }

    /// Applies the pending stores to bytes just read from memory.
    pub fn overlay(&self, address: u64, bytes: &mut [u8]) {
        for (address, part) in pieces(address, bytes.len(), LINE) {
            let (line, offset) = (address / LINE as u64, address as usize % LINE);
            if self.buckets[bucket(line)] == 0 {
                continue;
            }
            for store in self.pending.iter().filter(|store| store.line == line) {
                let wanted = byte_mask(offset, part.len());
                store
                    .patch
                    .copy_to(&mut bytes[part.clone()], offset, wanted);
            }
        }
    }

    /// Completes what a wait covers. Returns false if some of it is held: the wave must try again.
    pub fn wait(&mut self, space: &AddressSpace, writer: &mut Writer) -> bool {
        let covered = |store: &Pending| {
            store.writer == writer.id && store.route == Route::Through
                || store.serial < writer.write_back_below
        };
        self.deliver(space, |store| covered(store) && !store.held);
        if self.held_until.is_some() && self.pending.iter().any(covered) {
            return false;
        }
        // Later loads must not pass those stores on the CPU either.
        fence(Ordering::SeqCst);
        writer.write_back_below = 0;
        writer.has_stored = self.pending.iter().any(|store| store.writer == writer.id);
        true
    }

    /// Delivers what is due after `clock` instructions of the dispatch.
    pub fn advance(&mut self, space: &AddressSpace, clock: u64) {
        self.clock = clock;
        if self.held_until.is_some_and(|until| Instant::now() >= until) {
            self.held_until = None;
            self.deliver(space, |store| store.held);
        }
        if clock >= self.next_due {
            self.deliver(space, |store| store.due <= clock && !store.held);
        }
    }

    /// Delivers all that is not held. Returns how much longer the rest is held for.
    pub fn flush(&mut self, space: &AddressSpace) -> Option<Duration> {
        self.advance(space, self.clock);
        self.deliver(space, |store| !store.held);
        let until = self.held_until.filter(|_| !self.pending.is_empty())?;
        Some(until.saturating_duration_since(Instant::now()))
    }

    pub fn deliver_line(&mut self, space: &AddressSpace, address: u64) {
        let line = address / LINE as u64;
        if self.buckets[bucket(line)] != 0 {
            self.deliver(space, |store| store.line == line);
        }
    }

    /// The dispatch was killed. Stores that have left the caches still arrive; dirty lines may not.
    pub fn abandon(&mut self, space: &AddressSpace) {
        let lost: u64 = self.rng.u64(..);
        self.deliver(space, |store| {
            store.route.may_go_through() || lost >> (store.line % 64) & 1 == 0
        });
    }

    /// Writes the stores that `wanted` picks to memory, in a seeded order.
    fn deliver(&mut self, space: &AddressSpace, wanted: impl Fn(&Pending) -> bool) {
        self.chosen.clear();
        self.chosen
            .extend((0..self.pending.len()).filter(|&at| wanted(&self.pending[at])));
        self.rng.shuffle(&mut self.chosen);
        for &at in &self.chosen {
            let (older, rest) = self.pending.split_at_mut(at);
            let store = &mut rest[0];
            store.patch.write(space, store.line);
            // An older store to the same bytes must not arrive on top of this one.
            if self.buckets[bucket(store.line)] > 1 {
                let same_line = older.iter_mut().filter(|older| older.line == store.line);
                same_line.for_each(|older| older.patch.mask &= !store.patch.mask);
            }
            store.patch.mask = 0;
        }
        self.next_due = u64::MAX;
        self.pending.retain(|store| {
            if store.patch.mask == 0 {
                self.buckets[bucket(store.line)] -= 1;
            } else if !store.held {
                self.next_due = self.next_due.min(store.due);
            }
            store.patch.mask != 0
        });
    }
}
