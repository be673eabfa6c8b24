//! One wave's statistics, with waiting left out.
//!
//! Waiting is a trip round a polling loop: the wave executes a load or an atomic operation,
//! sleeps, and comes back to that instruction or that address without having stored to host memory.
//! The counts then go back to what they were when the trip began. Matching addresses too covers a
//! first poll that the compiler has moved out of its loop.

use crate::Statistics;

/// A polling loop with more loads than this is recognised by its last ones.
const REMEMBERED_LOADS: usize = 8;

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub instructions: u64,
    pub doubles: u64,
    pub host_loads: u64,
    pub host_atomics: u64,
    pub write_backs: u64,
    pub invalidates: u64,
    sleeps: u64,
}

#[derive(Default)]
pub(crate) struct Counter {
    pub now: Counts,
    /// A ring of the latest distinct loads, and the counts when each was reached.
    load_pcs: [u64; REMEMBERED_LOADS],
    load_addresses: [u64; REMEMBERED_LOADS],
    load_counts: [Counts; REMEMBERED_LOADS],
    next_load: usize,
    waiting_instructions: u64,
    all_sleeps: u64,
    went_round: bool,
    host_stores: u64,
    host_bytes_stored: u64,
}

impl Counter {
    pub fn restart(&mut self) {
        *self = Self::default();
    }

    /// Notes a load or an atomic operation, before it is counted as an access.
    #[inline]
    pub fn poll(&mut self, pc: u64, address: u64) {
        if self.now.sleeps != 0
            && let Some(at) = self.start_of_trip(pc, address)
        {
            self.forget_trip(at);
        }
        let at = self
            .load_pcs
            .iter()
            .position(|&seen| seen == pc)
            .unwrap_or_else(|| {
                self.next_load = (self.next_load + 1) % REMEMBERED_LOADS;
                self.next_load
            });
        (
            self.load_pcs[at],
            self.load_addresses[at],
            self.load_counts[at],
        ) = (pc, address, self.now);
    }

    fn start_of_trip(&self, pc: u64, address: u64) -> Option<usize> {
        let same_address =
            |&at: &usize| self.load_pcs[at] != 0 && self.load_addresses[at] == address;
        let latest = || {
            (0..REMEMBERED_LOADS)
                .filter(same_address)
                .max_by_key(|&at| self.load_counts[at].instructions)
        };
        let at = self
            .load_pcs
            .iter()
            .position(|&seen| seen == pc)
            .or_else(latest)?;
        (self.load_counts[at].sleeps != self.now.sleeps).then_some(at)
    }

    fn forget_trip(&mut self, at: usize) {
        let start = self.load_counts[at];
        self.waiting_instructions += self.now.instructions - start.instructions;
        self.now = start;
        self.went_round = true;
        for (pc, counts) in self.load_pcs.iter_mut().zip(&self.load_counts) {
            if counts.instructions >= start.instructions {
                *pc = 0;
            }
        }
    }

    /// Returns whether a trip has ended since the previous sleep.
    pub fn slept(&mut self) -> bool {
        self.now.sleeps += 1;
        self.all_sleeps += 1;
        std::mem::take(&mut self.went_round)
    }

    pub fn stored_to_host(&mut self, bytes: u64) {
        self.host_stores += 1;
        self.host_bytes_stored += bytes;
        self.load_pcs.fill(0);
    }

    /// Every instruction, waiting or not.
    pub fn executed(&self) -> u64 {
        self.now.instructions + self.waiting_instructions
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            waves: 1,
            wave_instructions: self.executed(),
            working_instructions: self.now.instructions,
            double_instructions: self.now.doubles,
            sleeps: self.all_sleeps,
            host_loads: self.now.host_loads,
            host_stores: self.host_stores,
            host_atomics: self.now.host_atomics,
            host_bytes_stored: self.host_bytes_stored,
            write_backs: self.now.write_backs,
            invalidates: self.now.invalidates,
        }
    }
}
