//! Runs one dispatch: starts workgroups as room comes free, and acts on what their waves ask for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::bus::{Bus, Event, Link};
use crate::deadlock::Watch;
use crate::launch::Launch;
use crate::memory::{AddressSpace, GARBAGE};
use crate::program::{self, Program};
use crate::turns::{Slot, Turns};
use crate::wave::{M0, Wave};
use crate::weak::{GroupCaches, Weak};
use crate::{Fault, FaultKind, Gpu, Outcome, Position, Statistics};

/// While nothing gets further, the thread yields for this many rounds of polling, and then naps.
const YIELDING_ROUNDS: u32 = 16;
const NAP_STEP: Duration = Duration::from_micros(10);
const LONGEST_NAP: Duration = Duration::from_millis(1);
/// No GPU holds more.
const MAX_RESIDENT: usize = 1 << 16;
/// Of each instruction that waits at a barrier.
const BARRIER_LEN: u64 = 4;

struct Resident {
    wave: Wave,
    resume: program::Link,
    /// Its group's index in `Scheduler::groups`, and its number in the group.
    group: usize,
    number: u32,
    /// How many waves started before it.
    age: u64,
    live: bool,
    /// How many times its group's barrier must have opened for it to pass a wait.
    barrier_wanted: u64,
    /// A wait for stores that has yet to succeed.
    retry: Option<Event>,
    /// The most working instructions that it had executed at any sleep.
    furthest: u64,
}

#[derive(Default)]
struct Group {
    id: [u32; 3],
    lds: Vec<u8>,
    caches: GroupCaches,
    live: u32,
    arrived: u32,
    barrier_opened: u64,
    waiting: Vec<Slot>,
}

pub(crate) struct Scheduler<'a> {
    gpu: &'a Gpu,
    launch: &'a Launch<'a>,
    program: Program<'a>,
    link: Link,
    turns: Turns,
    waves: Vec<Resident>,
    free_waves: Vec<Slot>,
    groups: Vec<Group>,
    free_groups: Vec<usize>,
    started: u64,
    statistics: Statistics,
    stopped: Vec<Position>,
    /// Sleeps since the thread last gave way or a wave got further, and rounds of those.
    stuck_sleeps: usize,
    stuck_rounds: u32,
    polled_in_vain: bool,
    watch: Watch,
}

impl<'a> Scheduler<'a> {
    pub fn new(gpu: &'a Gpu, launch: &'a Launch<'a>, program: Program<'a>) -> Self {
        let config = &gpu.config;
        let link = Link {
            weak: config.weak_memory.then(|| Weak::new(!config.seed)),
            pcie_atomics: config.pcie_atomics,
            launch_data: launch.data(),
            powered_on: gpu.powered_on,
            changes: 0,
        };
        Self {
            gpu,
            launch,
            program,
            link,
            turns: Turns::new(config.schedule, config.seed),
            waves: Vec::new(),
            free_waves: Vec::new(),
            groups: Vec::new(),
            free_groups: Vec::new(),
            started: 0,
            statistics: Statistics::default(),
            stopped: Vec::new(),
            stuck_sleeps: 0,
            stuck_rounds: 0,
            polled_in_vain: false,
            watch: Watch::default(),
        }
    }

    pub fn run(mut self, cancel: &AtomicBool) -> Outcome {
        let result = self.run_waves(cancel).map_err(|fault| *fault);
        if result.is_ok() {
            while let Some(held_for) = self.flush_stores() {
                thread::sleep(held_for);
            }
        } else if let Some(weak) = &mut self.link.weak {
            weak.host.stores.abandon(&self.gpu.space());
        }
        if let Some(weak) = self.link.weak.take() {
            let space = self.gpu.space();
            weak.device.end(&space, &mut self.gpu.unwritten());
        }
        if result.is_ok() {
            self.gpu.write_back();
        }
        for resident in self.waves.iter().filter(|resident| resident.live) {
            self.statistics += resident.wave.counts.statistics();
        }
        Outcome {
            result,
            statistics: self.statistics,
            stopped: self.stopped,
        }
    }

    fn run_waves(&mut self, cancel: &AtomicBool) -> Result<(), Box<Fault>> {
        let limit = self.gpu.config.resident_waves.min(MAX_RESIDENT);
        let mut groups = self
            .launch
            .groups()
            .map(|id| (id, self.launch.waves_in(id)))
            .peekable();
        while !cancel.load(Ordering::Relaxed) {
            let resident = self.waves.len() - self.free_waves.len();
            if let Some((id, waves)) =
                groups.next_if(|&(_, waves)| resident == 0 || resident + waves as usize <= limit)
            {
                self.start_group(id, waves);
            } else if resident == 0 {
                return Ok(());
            } else if let Some((slot, budget)) = self.turns.next(self.stuck_rounds) {
                self.take_turn(slot, budget)
                    .map_err(|fault| self.blame(slot, fault))?;
            } else {
                self.flush_stores();
                self.turns.skip_ahead();
                self.note_stuck();
            }
        }
        let mut live = Vec::from_iter((0..self.waves.len()).filter(|&slot| self.waves[slot].live));
        live.sort_by_key(|&slot| self.waves[slot].age);
        self.stopped = live.into_iter().map(|slot| self.position(slot)).collect();
        Err(Box::new(FaultKind::Cancelled.into()))
    }

    fn position(&self, slot: Slot) -> Position {
        let Resident {
            wave,
            group,
            number,
            ..
        } = &self.waves[slot];
        let group = &self.groups[*group];
        let at_barrier = group.waiting.contains(&slot);
        Position {
            workgroup: group.id,
            item: self.launch.item_id(group.id, *number, wave.reported_lane()),
            pc: wave.pc - if at_barrier { BARRIER_LEN } else { 0 },
            callers: wave.calls.sites(),
            at_barrier,
        }
    }

    /// Completes the report of a wave's fault.
    #[cold]
    fn blame(&mut self, slot: Slot, mut fault: Box<Fault>) -> Box<Fault> {
        let position = Position {
            pc: fault.pc,
            ..self.position(slot)
        };
        (fault.workgroup, fault.wave) = (position.workgroup, self.waves[slot].number);
        self.stopped.push(position);
        fault
    }

    fn flush_stores(&mut self) -> Option<Duration> {
        (self.link.weak.as_mut()?.host.stores).flush(&self.gpu.space())
    }

    /// Gives the CPU to the host, or to another dispatch, after a round in which polling was in
    /// vain. Sleeps with no poll between them wait for nothing, and cost no real time.
    fn note_stuck(&mut self) {
        self.stuck_sleeps += 1;
        if self.stuck_sleeps > self.turns.len()
            && !self.watch.is_suspicious()
            && (self.polled_in_vain || !self.turns.has_sleepers())
        {
            (self.stuck_sleeps, self.polled_in_vain) = (0, false);
            self.stuck_rounds = self.stuck_rounds.saturating_add(1);
            match self.stuck_rounds.saturating_sub(YIELDING_ROUNDS) {
                0 => thread::yield_now(),
                naps => thread::sleep(LONGEST_NAP.min(NAP_STEP * naps)),
            }
        }
    }

    fn note_progress(&mut self) {
        (self.stuck_sleeps, self.stuck_rounds) = (0, 0);
    }

    fn start_group(&mut self, id: [u32; 3], waves: u32) {
        let index = self.free_groups.pop().unwrap_or_else(|| {
            self.groups.push(Group {
                lds: vec![0; self.launch.lds_size()],
                ..Group::default()
            });
            self.groups.len() - 1
        });
        let group = &mut self.groups[index];
        (group.id, group.live, group.arrived, group.barrier_opened) = (id, waves, 0, 0);
        group.lds.fill(GARBAGE);
        let units = if self.launch.spreads_groups() {
            waves
        } else {
            1
        };
        group.caches = GroupCaches::new(self.started, units);
        for number in 0..waves {
            let slot = self.free_waves.pop().unwrap_or_else(|| self.add_slot());
            let resident = &mut self.waves[slot];
            resident.wave.restart(self.started, self.gpu.config.seed);
            self.launch.start(&mut resident.wave, id, number);
            (resident.group, resident.number, resident.age) = (index, number, self.started);
            (
                resident.resume,
                resident.live,
                resident.barrier_wanted,
                resident.furthest,
            ) = (program::UNLINKED, true, 0, 0);
            self.turns.make_ready(slot, self.started);
            self.started += 1;
        }
    }

    fn add_slot(&mut self) -> Slot {
        self.waves.push(Resident {
            wave: Wave::new(self.launch.dialect.lanes, self.launch.scratch_size()),
            resume: program::UNLINKED,
            group: 0,
            number: 0,
            age: 0,
            live: false,
            barrier_wanted: 0,
            retry: None,
            furthest: 0,
        });
        self.waves.len() - 1
    }

    fn take_turn(&mut self, slot: Slot, budget: u32) -> Result<(), Box<Fault>> {
        let space = self.gpu.space();
        let resident = &mut self.waves[slot];
        let mut event = resident.retry.take();
        if event.is_none() {
            let group = &mut self.groups[resident.group];
            let before = resident.wave.counts.executed();
            let unit = group.caches.unit_of(resident.number);
            let mut bus = Bus::new(&space, &mut self.link, &mut group.lds, unit);
            event = self
                .program
                .run(&mut resident.wave, &mut resident.resume, &mut bus, budget)?;
            self.turns.executed += resident.wave.counts.executed() - before;
        }
        let settled = self.order_stores(slot, event, &space);
        // The interrupt handler may map and unmap.
        drop(space);

        let resident = &mut self.waves[slot];
        let (age, wave) = (resident.age, &mut resident.wave);
        // Another wave may start, or pass a barrier.
        self.link.changes += u64::from(matches!(event, Some(Event::End | Event::Barrier { .. })));
        if (self.watch).is_stuck(
            slot,
            wave,
            self.link.changes,
            self.turns.now(),
            self.turns.len() + 1,
        ) {
            wave.is_stuck = true;
            if !self.watch.swaps(slot, wave) {
                return Err(Box::new(Fault {
                    pc: wave.pc,
                    ..FaultKind::Deadlock.into()
                }));
            }
        }
        match event {
            _ if !settled => {
                resident.retry = event;
                self.polled_in_vain = true;
                self.turns.sleep(slot, age, 64);
            }
            None | Some(Event::WaitForStores) => self.turns.make_ready(slot, age),
            Some(Event::Added) => self.turns.after_add(slot, age),
            Some(Event::Overtook) => self.turns.sleep(slot, age, 4),
            Some(Event::Interrupt) => {
                self.gpu.interrupt(resident.wave.scalar(M0));
                self.turns.make_ready(slot, age);
            }
            Some(Event::Sleep(units)) => {
                self.polled_in_vain |= resident.wave.counts.slept();
                if resident.wave.counts.now.instructions > resident.furthest {
                    resident.furthest = resident.wave.counts.now.instructions;
                    self.note_progress();
                }
                self.turns.sleep(slot, age, units);
            }
            Some(Event::Barrier { signal, wait }) => self.barrier(slot, signal, wait),
            Some(Event::End) => self.end(slot),
        }
        Ok(())
    }

    /// Tells the weak-memory model what a wave did. Returns false if the wave must wait longer.
    fn order_stores(&mut self, slot: Slot, event: Option<Event>, space: &AddressSpace) -> bool {
        let Some(Weak { host, device }) = &mut self.link.weak else {
            return true;
        };
        let Resident { wave, group, .. } = &mut self.waves[slot];
        let (stores, writer) = (&mut host.stores, &mut wave.writer);
        let lds = &mut self.groups[*group].lds;
        wave.lds_stores.advance(lds, wave.counts.executed());
        device.advance(space, self.turns.now(), self.turns.len() + 1);
        if let Some(Event::Sleep(_) | Event::End) = event {
            stores.hold_overtaken(writer);
            wave.lds_stores.deliver(lds);
        }
        stores.advance(space, self.turns.executed);
        !matches!(event, Some(Event::WaitForStores | Event::Interrupt))
            || stores.wait(space, writer)
    }

    fn barrier(&mut self, slot: Slot, signal: bool, wait: bool) {
        let resident = &mut self.waves[slot];
        let index = resident.group;
        let group = &mut self.groups[index];
        if signal {
            resident.barrier_wanted = group.barrier_opened + 1;
            group.arrived += 1;
        }
        if wait && group.barrier_opened < resident.barrier_wanted {
            group.waiting.push(slot);
        } else {
            self.turns.make_ready(slot, resident.age);
        }
        self.open_barrier_if_full(index);
    }

    /// Waves that have ended count as having arrived.
    fn open_barrier_if_full(&mut self, index: usize) {
        let group = &mut self.groups[index];
        if group.arrived >= group.live {
            group.arrived = 0;
            group.barrier_opened += 1;
            for slot in group.waiting.drain(..) {
                self.turns.make_ready(slot, self.waves[slot].age);
            }
        }
    }

    fn end(&mut self, slot: Slot) {
        let resident = &mut self.waves[slot];
        resident.live = false;
        self.statistics += resident.wave.counts.statistics();
        self.free_waves.push(slot);
        let index = resident.group;
        self.groups[index].live -= 1;
        if self.groups[index].live == 0 {
            self.free_groups.push(index);
        }
        self.open_barrier_if_full(index);
        self.note_progress();
    }
}
