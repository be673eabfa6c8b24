//! Notices when every wave spins for ever, and one of them keeps a lane that holds a lock from running.

use std::collections::HashMap;

use crate::turns::Slot;
use crate::wave::{Snapshot, Wave};

/// For each wave, the instructions' worth of time in which no memory may change. Every late store arrives sooner.
const QUIET: u64 = 1 << 18;
/// A wave that counts its tries never repeats a state. So this many swaps in all that change nothing count as that too,
/// in each wave that has made some.
const VAIN_SWAPS: u64 = 1 << 21;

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
        let holds = wave.claimants & !wave.exec() != 0;
        self.has_masked_holder |= holds;
        if !self.has_masked_holder || now - self.since < QUIET * running as u64 {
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
