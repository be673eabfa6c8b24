//! Whose turn it is: the schedules, and the waves that sleep or are frozen.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use crate::Schedule;

/// A wave's place among the resident ones.
pub(crate) type Slot = usize;

const LONGEST_TURN: u32 = 1024;
/// Instructions that every other wave executes during one unit of `s_sleep`.
const SLEEP_UNIT: u64 = 32;
/// A frozen wave goes on after the others have executed this many instructions...
const FREEZE_INSTRUCTIONS: u64 = 1 << 19;
/// ...or have all been stuck for this many rounds of polling.
const FREEZE_ROUNDS: u32 = 48;

pub(crate) struct Turns {
    schedule: Schedule,
    rng: Rng,
    /// By a key that the schedule picks.
    ready: BinaryHeap<Reverse<(u64, Slot)>>,
    /// By the time of waking; with each wave's age.
    sleeping: BinaryHeap<Reverse<(u64, u64, Slot)>>,
    /// The instruction count that ends the freeze; with the wave's age.
    frozen: Option<(u64, u64, Slot)>,
    adds_until_freeze: u64,
    adds: u64,
    turn: u64,
    /// Instructions executed by all waves.
    pub executed: u64,
    /// Time that was skipped because every wave slept.
    skipped: u64,
}

impl Turns {
    pub fn new(schedule: Schedule, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            schedule,
            adds_until_freeze: rng.u64(0..2),
            rng,
            ready: BinaryHeap::new(),
            sleeping: BinaryHeap::new(),
            frozen: None,
            adds: 0,
            turn: 0,
            executed: 0,
            skipped: 0,
        }
    }

    /// Waves that will run again with no help from another wave.
    pub fn len(&self) -> usize {
        self.ready.len() + self.sleeping.len() + usize::from(self.frozen.is_some())
    }

    /// In instructions, with those that sleep has skipped.
    pub fn now(&self) -> u64 {
        self.executed + self.skipped
    }

    pub fn has_sleepers(&self) -> bool {
        !self.sleeping.is_empty()
    }

    pub fn make_ready(&mut self, slot: Slot, age: u64) {
        let key = match self.schedule {
            Schedule::OldestFirst => age,
            _ => self.turn + self.rng.u64(0..=2 * self.ready.len() as u64 + 2),
        };
        self.ready.push(Reverse((key, slot)));
    }

    /// On hardware the others all run meanwhile, so the more there are, the longer it takes here.
    pub fn sleep(&mut self, slot: Slot, age: u64, units: u8) {
        let duration = (u64::from(units) + 1) * SLEEP_UNIT * (self.len() as u64 + 1);
        self.sleeping
            .push(Reverse((self.now() + duration, age, slot)));
    }

    /// The wave has just got the result of an atomic add.
    pub fn after_add(&mut self, slot: Slot, age: u64) {
        self.adds += 1;
        if self.schedule != Schedule::FreezeAfterAdd || self.frozen.is_some() {
            self.make_ready(slot, age);
        } else if self.adds_until_freeze > 0 {
            self.adds_until_freeze -= 1;
            self.make_ready(slot, age);
        } else {
            // Freezes take real time, so they grow rarer as a dispatch goes on.
            self.adds_until_freeze = self.rng.u64(0..=2 * self.adds);
            self.frozen = Some((self.executed + FREEZE_INSTRUCTIONS, age, slot));
        }
    }

    /// The next wave that is awake, and how many instructions it may execute.
    pub fn next(&mut self, stuck_rounds: u32) -> Option<(Slot, u32)> {
        let thaws =
            |frozen: &mut (u64, _, _)| self.executed >= frozen.0 || stuck_rounds >= FREEZE_ROUNDS;
        if let Some((_, age, slot)) = self.frozen.take_if(thaws) {
            self.make_ready(slot, age);
        }
        while let Some(&Reverse((wake, age, slot))) = self.sleeping.peek()
            && wake <= self.now()
        {
            self.sleeping.pop();
            self.make_ready(slot, age);
        }
        let Reverse((_, slot)) = self.ready.pop()?;
        self.turn += 1;
        let uninterrupted = self.schedule == Schedule::OldestFirst || self.ready.is_empty();
        let budget = if uninterrupted {
            LONGEST_TURN
        } else {
            1 << self.rng.u32(0..10)
        };
        Some((slot, budget))
    }

    /// Moves time on to when the first sleeper wakes.
    pub fn skip_ahead(&mut self) {
        if let Some(Reverse((wake, ..))) = self.sleeping.peek() {
            self.skipped = wake.saturating_sub(self.executed);
        }
    }
}
