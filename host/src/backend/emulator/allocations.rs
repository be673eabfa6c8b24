//! Remembers a GPU's buffers, to say which one a wild access was meant for.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

/// How many freed buffers are remembered.
const MOST_FREED: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Allocation {
    pub start: u64,
    pub len: u64,
    pub is_freed: bool,
}

impl Allocation {
    /// How many bytes lie between it and the address.
    pub fn distance(&self, address: u64) -> u64 {
        let past = address.saturating_sub(self.start + self.len);
        past.max(self.start.saturating_sub(address))
    }
}

/// Clones share the list.
#[derive(Clone, Default)]
pub(super) struct Allocations(Arc<Mutex<Lists>>);

#[derive(Default)]
struct Lists {
    live: BTreeMap<u64, Allocation>,
    freed: VecDeque<Allocation>,
}

impl Allocations {
    pub fn add(&self, start: u64, len: u64) {
        let allocation = Allocation {
            start,
            len,
            is_freed: false,
        };
        self.lists().live.insert(start, allocation);
    }

    pub fn free(&self, start: u64) {
        let lists = &mut *self.lists();
        lists.freed.truncate(MOST_FREED - 1);
        if let Some(mut allocation) = lists.live.remove(&start) {
            allocation.is_freed = true;
            lists.freed.push_front(allocation);
        }
    }

    /// The live ones, then the freed ones from the latest on.
    pub fn all(&self) -> Vec<Allocation> {
        let lists = self.lists();
        lists.live.values().chain(&lists.freed).copied().collect()
    }

    fn lists(&self) -> MutexGuard<'_, Lists> {
        self.0.lock()
    }
}
