//! Device memory, as the waves of one dispatch see one another's stores.
//!
//! A store is first its compute unit's alone. It arrives in memory after a seeded delay, or when a
//! wait covers it, and the bytes that it replaced are remembered. A cache may fill at any time, so a
//! cached load sees memory as it was at that cache's last invalidate.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, VecDeque};
use std::mem;
use std::ops::Range;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::line::{LINE, Patch, byte_mask};
use super::{Caches, Path, Scope, pieces};
use crate::memory::AddressSpace;

/// Beyond this many lines, the one that was first stored to is evicted from every cache.
const MOST_LINES: usize = 1 << 15;
/// The stores that one line remembers.
const MOST_REPLACED: usize = 8;
/// A slow store takes between one and two times this many instructions of each running wave.
const LONG_DELAY: u64 = 1 << 10;

/// A count of the stores that have arrived.
type Time = u64;

/// The waves that share a near cache: a whole workgroup, or on a processor that spreads it over two
/// compute units, one wave.
#[derive(Default)]
struct ComputeUnit {
    /// The lines that its next wait covers.
    unwaited: Vec<u64>,
    /// The lines that need a write-back first.
    dirty: Vec<u64>,
    /// Until when it has seen the rest of its workgroup's stores, and other workgroups'.
    near: Time,
    far: Time,
}

/// One workgroup's caches. No other shares them, as if each ran on a chiplet of its own.
#[derive(Default)]
pub(crate) struct GroupCaches {
    id: u64,
    far: Time,
    units: Vec<ComputeUnit>,
}

impl GroupCaches {
    /// For a new workgroup. Its caches may hold what memory had when the dispatch began.
    pub fn new(id: u64, units: u32) -> Self {
        let units = (0..units).map(|_| ComputeUnit::default()).collect();
        Self { id, far: 0, units }
    }

    /// Where the wave with this number runs.
    pub fn unit_of(&mut self, wave: u32) -> Unit<'_> {
        let index = (wave as usize).min(self.units.len() - 1);
        Unit { group: self, index }
    }
}

/// A compute unit, in its workgroup.
pub(crate) struct Unit<'a> {
    group: &'a mut GroupCaches,
    index: usize,
}

impl Unit<'_> {
    fn name(&self) -> Name {
        (self.group.id, self.index)
    }

    /// Whether it has stores that no wait has covered.
    pub fn has_unwaited(&self) -> bool {
        !self.group.units[self.index].unwaited.is_empty()
    }

    fn state(&mut self) -> &mut ComputeUnit {
        &mut self.group.units[self.index]
    }
}

/// A workgroup's id, and a compute unit's index in it.
type Name = (u64, usize);

struct Pending {
    by: Name,
    /// When it arrives with no wait. A dirty one never does.
    due: Option<u64>,
    new: Patch,
}

struct Arrived {
    by: Name,
    at: Time,
    old: Patch,
}

#[derive(Default)]
struct Line {
    pending: Vec<Pending>,
    /// Oldest first.
    arrived: Vec<Arrived>,
}

impl Line {
    fn remember(&mut self, by: Name, old: Patch, now: &mut Time) {
        *now += 1;
        if self.arrived.len() == MOST_REPLACED {
            // A busy word should not push out the history of its neighbours. Only the oldest store
            // to some bytes can be forgotten.
            let first_to = |mask| {
                self.arrived
                    .iter()
                    .position(|store| store.old.mask & mask != 0)
            };
            let oldest =
                first_to(old.mask).filter(|&at| first_to(self.arrived[at].old.mask) == Some(at));
            self.arrived.remove(oldest.unwrap_or(0));
        }
        self.arrived.push(Arrived { by, at: *now, old });
    }
}

/// The dirty lines that killed dispatches have left in the L2 caches.
#[derive(Default)]
pub(crate) struct Unwritten(Vec<(u64, Patch)>);

impl Unwritten {
    pub fn write_back(&mut self, space: &AddressSpace) {
        for (line, patch) in self.0.drain(..) {
            patch.write(space, line);
        }
    }

    /// The range has been unmapped, and may be used for other memory.
    pub fn forget(&mut self, range: Range<u64>) {
        (self.0).retain(|(line, _)| !range.contains(&(line * LINE as u64)));
    }
}

pub(crate) struct DeviceMemory {
    lines: FxHashMap<u64, Line>,
    oldest_first: VecDeque<u64>,
    /// Each pending store's time of arrival, and its line.
    due: BinaryHeap<Reverse<(u64, u64)>>,
    now: Time,
    /// Until when the scalar cache has seen stores.
    scalar: Time,
    clock: u64,
    running_waves: u64,
    rng: Rng,
}

impl DeviceMemory {
    pub fn new(seed: u64) -> Self {
        Self {
            lines: FxHashMap::default(),
            oldest_first: VecDeque::new(),
            due: BinaryHeap::new(),
            now: 0,
            scalar: 0,
            clock: 0,
            running_waves: 1,
            rng: Rng::with_seed(seed),
        }
    }

    /// Turns bytes just read from memory into those that the load sees.
    #[inline(never)]
    pub fn load(&self, unit: &Unit, address: u64, bytes: &mut [u8], path: Path) {
        let (name, own) = (unit.name(), &unit.group.units[unit.index]);
        let (near, far) = match path {
            Path::Scalar => (self.scalar, self.scalar),
            Path::Vector(Scope::Wave) => (own.near, own.far),
            Path::Vector(Scope::Group) => (self.now, unit.group.far),
            Path::Vector(_) => (self.now, self.now),
        };
        let is_own = |by| by == name && matches!(path, Path::Vector(_));
        for (address, part) in pieces(address, bytes.len(), LINE) {
            let Some(line) = self.lines.get(&(address / LINE as u64)) else {
                continue;
            };
            let (offset, bytes) = (address as usize % LINE, &mut bytes[part]);
            let wanted = byte_mask(offset, bytes.len());
            let mut unsettled = wanted;
            for store in line.arrived.iter().rev() {
                let seen_until = if store.by.0 == name.0 { near } else { far };
                if is_own(store.by) || store.at <= seen_until {
                    unsettled &= !store.old.mask;
                } else {
                    store.old.copy_to(bytes, offset, unsettled);
                }
            }
            for store in line.pending.iter().filter(|store| is_own(store.by)) {
                store.new.copy_to(bytes, offset, wanted);
            }
        }
    }

    /// A store that `stays_dirty` needs a write-back before a wait covers it.
    #[inline(never)]
    pub fn store(
        &mut self,
        space: &AddressSpace,
        unit: &mut Unit,
        address: u64,
        bytes: &[u8],
        stays_dirty: bool,
    ) {
        let by = unit.name();
        let joins = |store: &Pending| store.by == by && store.due.is_none() == stays_dirty;
        for (address, part) in pieces(address, bytes.len(), LINE) {
            let (number, offset) = (address / LINE as u64, address as usize % LINE);
            let mask = byte_mask(offset, part.len());
            // A workgroup's stores to the same bytes arrive in order.
            self.deliver(space, number, |store| {
                store.by.0 == by.0 && store.new.mask & mask != 0 && !joins(store)
            });
            let pending = &mut self.line(space, number).pending;
            if let Some(store) = pending.iter_mut().find(|store| joins(store)) {
                store.new.set(offset, &bytes[part]);
                continue;
            }
            let mut new = Patch::EMPTY;
            new.set(offset, &bytes[part]);
            let due = if stays_dirty {
                unit.state().dirty.push(number);
                None
            } else {
                Some(self.send(unit, number))
            };
            (self.line(space, number).pending).push(Pending { by, due, new });
        }
    }

    /// Puts a line on its way, and says when it arrives. The first after a wait is always slow, so
    /// that later ones overtake it.
    fn send(&mut self, unit: &mut Unit, number: u64) -> u64 {
        let unwaited = &mut unit.state().unwaited;
        let least = if unwaited.is_empty() { LONG_DELAY } else { 0 };
        let spread = LONG_DELAY >> self.rng.u32(0..10);
        let due = self.clock + (least + self.rng.u64(0..spread)) * self.running_waves;
        // A wave that never waits must not grow the list for ever. Those lines have long arrived.
        if unwaited.len() == 2 * MOST_LINES {
            unwaited.drain(..MOST_LINES);
        }
        unwaited.push(number);
        self.due.push(Reverse((due, number)));
        due
    }

    /// Runs an atomic operation, which happens in memory itself and returns the old value.
    pub fn update(
        &mut self,
        space: &AddressSpace,
        unit: &Unit,
        (address, len): (u64, usize),
        operation: impl FnOnce() -> u64,
    ) -> u64 {
        let (number, offset) = (address / LINE as u64, address as usize % LINE);
        let by = unit.name();
        self.line(space, number);
        self.deliver(space, number, |store| {
            store.by.0 == by.0 && store.new.mask & byte_mask(offset, len) != 0
        });
        let (value, mut old) = (operation(), Patch::EMPTY);
        old.set(offset, &value.to_le_bytes()[..len]);
        (self.lines.entry(number).or_default()).remember(by, old, &mut self.now);
        value
    }

    pub fn start_write_back(&mut self, unit: &mut Unit) {
        let by = unit.name();
        for number in mem::take(&mut unit.state().dirty) {
            let due = self.send(unit, number);
            let stores = self.lines.get_mut(&number).into_iter();
            for store in stores.flat_map(|line| &mut line.pending) {
                if store.by == by {
                    store.due.get_or_insert(due);
                }
            }
        }
    }

    pub fn wait(&mut self, space: &AddressSpace, unit: &mut Unit) {
        let by = unit.name();
        for number in unit.state().unwaited.drain(..) {
            self.deliver(space, number, |store| store.by == by && store.due.is_some());
        }
    }

    pub fn invalidate(&mut self, unit: &mut Unit, caches: Caches) {
        if caches.contains(Caches::SCALAR) {
            self.scalar = self.now;
        }
        if caches.contains(Caches::FAR) {
            unit.group.far = self.now;
        }
        if caches.contains(Caches::NEAR) {
            // It fills again from the far cache, however old that is.
            (unit.state().near, unit.state().far) = (self.now, unit.group.far);
        }
    }

    /// Delivers what is due. `clock` counts the instructions of all waves, and their sleep.
    pub fn advance(&mut self, space: &AddressSpace, clock: u64, running_waves: usize) {
        (self.clock, self.running_waves) = (clock, running_waves as u64);
        while let Some(&Reverse((due, number))) = self.due.peek()
            && due <= clock
        {
            self.due.pop();
            self.deliver(space, number, |store| store.due == Some(due));
        }
    }

    /// The dispatch is over. What is on its way arrives, and dirty lines stay behind.
    pub fn end(mut self, space: &AddressSpace, unwritten: &mut Unwritten) {
        self.advance(space, u64::MAX, 0);
        for (number, line) in self.lines {
            // Nothing orders two workgroups' dirty lines, so the older one comes out on top.
            let dirty = line.pending.into_iter().rev();
            unwritten.0.extend(dirty.map(|store| (number, store.new)));
        }
    }

    fn line(&mut self, space: &AddressSpace, number: u64) -> &mut Line {
        if self.lines.len() > MOST_LINES
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.deliver(space, oldest, |_| true);
            self.lines.remove(&oldest);
        }
        let entry = self.lines.entry(number);
        if let Entry::Vacant(_) = entry {
            self.oldest_first.push_back(number);
        }
        entry.or_default()
    }

    fn deliver(&mut self, space: &AddressSpace, number: u64, wanted: impl Fn(&Pending) -> bool) {
        let Some(line) = self.lines.get_mut(&number) else {
            return;
        };
        while let Some(at) = line.pending.iter().position(&wanted) {
            let Pending { by, new, .. } = line.pending.remove(at);
            line.remember(by, new.replaced(space, number), &mut self.now);
            new.write(space, number);
        }
    }
}
