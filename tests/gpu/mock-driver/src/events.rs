//! The driver's events: how a GPU interrupt wakes a thread.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::config::gpu_id;

const KIND_MEMORY: u32 = 8;
const SLOTS: u32 = 4096;

#[derive(Default)]
pub struct Events {
    table: Mutex<HashMap<u32, Event>>,
    changed: Condvar,
}

struct Event {
    kind: u32,
    auto_reset: bool,
    signalled: bool,
    /// One more than the number of times it was set.
    age: u64,
    fault: [u64; 4],
}

/// `struct kfd_event_data`.
#[repr(C)]
pub struct Waited {
    /// The last age seen of a signal event; the description of a memory fault.
    data: [u64; 4],
    extension: u64,
    id: u32,
    padding: u32,
}

impl Events {
    pub fn create(&self, kind: u32, auto_reset: bool) -> Option<u32> {
        let mut table = self.table.lock().unwrap();
        let id = (1..SLOTS).find(|id| !table.contains_key(id))?;
        table.insert(
            id,
            Event {
                kind,
                auto_reset,
                signalled: false,
                age: 1,
                fault: [0; 4],
            },
        );
        Some(id)
    }

    pub fn destroy(&self, id: u32) {
        self.table.lock().unwrap().remove(&id);
        self.changed.notify_all();
    }

    pub fn set(&self, id: u32) {
        if let Some(event) = self.table.lock().unwrap().get_mut(&id) {
            event.signalled = true;
            event.age += 1;
        }
        self.changed.notify_all();
    }

    pub fn reset(&self, id: u32) {
        if let Some(event) = self.table.lock().unwrap().get_mut(&id) {
            event.signalled = false;
        }
    }

    /// Reports an access to an unmapped page through every memory event.
    pub fn page_fault(&self, gpu: usize, address: u64) {
        const NOT_PRESENT: u64 = 1;
        for event in self.table.lock().unwrap().values_mut() {
            if event.kind == KIND_MEMORY {
                event.signalled = true;
                event.fault = [NOT_PRESENT, 0, address & !0xfff, gpu_id(gpu).into()];
            }
        }
        self.changed.notify_all();
    }

    /// Waits for any or all of the events. `Some(false)` is a time-out, `None` an unknown event.
    pub fn wait(&self, waited: &mut [Waited], all: bool, timeout: Duration) -> Option<bool> {
        let deadline = Instant::now() + timeout;
        let mut table = self.table.lock().unwrap();
        let ages_seen = waited.iter().map(|entry| match entry.data[0] {
            0 => Some(table.get(&entry.id)?.age),
            age => Some(age),
        });
        let ages_seen: Vec<u64> = ages_seen.collect::<Option<_>>()?;
        let mut fired = vec![false; waited.len()];
        loop {
            for ((entry, fired), &age) in waited.iter_mut().zip(&mut fired).zip(&ages_seen) {
                let event = table.get_mut(&entry.id)?;
                if event.signalled || event.age != age {
                    *fired = true;
                    event.signalled &= !event.auto_reset;
                    if event.kind == KIND_MEMORY {
                        entry.data = event.fault;
                    } else if entry.data[0] != 0 {
                        entry.data[0] = event.age;
                    }
                }
            }
            if if all {
                !fired.contains(&false)
            } else {
                fired.contains(&true)
            } {
                return Some(true);
            }
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return Some(false);
            };
            table = self.changed.wait_timeout(table, left).unwrap().0;
        }
    }
}
