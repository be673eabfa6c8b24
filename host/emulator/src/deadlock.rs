//! Notices when every wave spins for ever, and one of them keeps a lane that holds a lock from running.

use std::collections::HashMap;

use crate::tables::lanes_of;
use crate::turns::Slot;
use crate::wave::{Snapshot, Wave};

/// For each wave, the instructions' worth of time in which no memory may change. Every late store arrives sooner.
const QUIET: u64 = 1 << 18;
/// A wave that counts its tries never repeats a state. So this many swaps in all that change nothing count as that too,
/// in each wave that has made some.
const VAIN_SWAPS: u64 = 1 << 21;

/// The words of a ticket lock lie within this many bytes.
const LOCK_SIZE: u64 = 64;
/// A node of a queue lock, with its padding.
const NODE_SIZE: u64 = 256;

/// The locks that a wave's lanes may hold, and what it has read last.
pub(crate) struct Claims {
    /// Those that have changed memory with an atomic operation.
    pub lanes: u64,
    /// Where each did so last.
    addresses: [u64; 64],
    /// What each left there. In a queue lock, that is the address of its node.
    values: [u64; 64],
    reads: [u64; 16],
    count: usize,
}

impl Default for Claims {
    fn default() -> Self {
        Self {
            lanes: 0,
            addresses: [0; _],
            values: [0; _],
            reads: [u64::MAX; _],
            count: 0,
        }
    }
}

impl Claims {
    pub fn add(&mut self, lane: usize, address: u64, value: u64) {
        self.lanes |= 1 << lane;
        (self.addresses[lane], self.values[lane]) = (address, value);
    }

    #[inline]
    pub fn note_read(&mut self, address: u64) {
        self.count = (self.count + 1) % self.reads.len();
        self.reads[self.count] = address;
    }

    /// Whether the wave reads what a lane that is not active has claimed, or waits behind that lane in a queue.
    fn is_awaited(&self, exec: u64) -> bool {
        let reads = |address, size| self.reads.iter().any(|read| read.abs_diff(address) < size);
        let waiter = lanes_of(self.lanes & exec).next();
        lanes_of(self.lanes & !exec).any(|holder| {
            let lock = self.addresses[holder];
            let is_behind = |waiter: usize| {
                let nodes = [self.values[waiter], self.values[holder]];
                self.addresses[waiter] == lock && nodes.iter().any(|&node| reads(node, NODE_SIZE))
            };
            reads(lock, LOCK_SIZE) || waiter.is_some_and(is_behind)
        })
    }
}

#[derive(Default)]
pub(crate) struct Watch {
    changes: u64,
    /// The time of the last change.
    since: u64,
    waves: HashMap<Slot, Seen>,
    spinning: usize,
    has_masked_holder: bool,
}

struct Seen {
    state: Snapshot,
    turns: u64,
    vain_swaps: u64,
    spins: bool,
}

impl Watch {
    /// After a wave's turn. `running` counts the waves that are not at a barrier, and `changes` the
    /// writes to memory and reads of the host's. Says whether this wave is to blame.
    pub fn is_stuck(
        &mut self,
        slot: Slot,
        wave: &Wave,
        changes: u64,
        now: u64,
        running: usize,
    ) -> bool {
        if changes != self.changes {
            self.restart(changes, now);
        }
        if now - self.since < QUIET * running as u64 {
            return false;
        }
        let holds = wave.claims.is_awaited(wave.exec());
        self.has_masked_holder |= holds;
        if !self.has_masked_holder {
            return false;
        }
        let seen = self.waves.entry(slot).or_insert_with(|| Seen {
            state: wave.snapshot(),
            turns: 0,
            vain_swaps: wave.vain_swaps,
            spins: false,
        });
        if !seen.spins && seen.turns > 0 {
            seen.spins = wave.is_as(&seen.state)
                || (wave.vain_swaps - seen.vain_swaps) * running as u64 > VAIN_SWAPS;
            self.spinning += usize::from(seen.spins);
            // The gaps grow until one holds a whole cycle.
            if seen.turns.is_power_of_two() {
                seen.state = wave.snapshot();
            }
        }
        seen.turns += 1;
        holds && self.spinning >= running
    }

    /// Whether the wave has been seen to swap in vain, which then says best where it is.
    pub fn swaps(&self, slot: Slot, wave: &Wave) -> bool {
        self.waves
            .get(&slot)
            .is_some_and(|seen| wave.vain_swaps > seen.vain_swaps)
    }

    /// Whether a deadlock is likely. Nothing then waits for the host, so the emulator need not give way to it.
    pub fn is_suspicious(&self) -> bool {
        !self.waves.is_empty()
    }

    fn restart(&mut self, changes: u64, now: u64) {
        (
            self.changes,
            self.since,
            self.spinning,
            self.has_masked_holder,
        ) = (changes, now, 0, false);
        if !self.waves.is_empty() {
            self.waves.clear();
        }
    }
}
