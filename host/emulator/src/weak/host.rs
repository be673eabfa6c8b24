//! Weakly ordered host memory: stores arrive late and out of order, and cached loads are stale.

mod cache;
mod stores;

pub(crate) use stores::{Route, Writer};

use super::{Caches, Path, Scope};
use crate::memory::{AddressSpace, Region};
use crate::shared;
use cache::Cache;
use stores::Stores;

const PAGE: usize = 4096;
const PREFETCHED_PAGES: usize = 4;

pub(crate) struct HostMemory {
    pub stores: Stores,
    /// Whole pages, so that polling a flag makes the data around it stale.
    vector: Cache<PAGE>,
    scalar: Cache<64>,
    /// An address in each of the pages that cached loads read last.
    wanted: [u64; PREFETCHED_PAGES],
    next_wanted: usize,
    /// Whether those pages have been fetched again since the last invalidate.
    prefetched: bool,
}

/// What memory holds, with the stores that are still on their way.
fn read_fresh(stores: &Stores, region: &Region, address: u64, bytes: &mut [u8]) {
    assert!(address >= region.start && address + bytes.len() as u64 <= region.start + region.len);
    // SAFETY: the region holds the range, and stays mapped while it is borrowed.
    unsafe { shared::read(region.pointer_to(address), bytes) };
    stores.overlay(address, bytes);
}

impl HostMemory {
    pub fn new(seed: u64) -> Self {
        Self {
            stores: Stores::new(seed),
            vector: Cache::default(),
            scalar: Cache::default(),
            wanted: [0; PREFETCHED_PAGES],
            next_wanted: 0,
            prefetched: true,
        }
    }

    /// The range must lie inside `region`.
    #[inline(never)]
    pub fn load(
        &mut self,
        space: &AddressSpace,
        region: &Region,
        address: u64,
        bytes: &mut [u8],
        path: Path,
    ) {
        let fresh = |address, bytes: &mut [u8]| read_fresh(&self.stores, region, address, bytes);
        match path {
            Path::Scalar => self.scalar.read(region, address, bytes, fresh),
            Path::Vector(Scope::System) => {
                self.vector.read(region, address, bytes, fresh);
                fresh(address, bytes);
                // A later load of the same bytes may not see an older value.
                self.vector.write(address, bytes);
                self.prefetch(space);
            }
            Path::Vector(_) => {
                self.vector.read(region, address, bytes, fresh);
                if self
                    .wanted
                    .iter()
                    .all(|wanted| wanted ^ address >= PAGE as u64)
                {
                    self.wanted[self.next_wanted] = address;
                    self.next_wanted = (self.next_wanted + 1) % PREFETCHED_PAGES;
                }
            }
        }
    }

    /// A cache may fill at any time. Filling it when a wave starts to poll shows an invalidate
    /// that comes before the wait instead of after it.
    fn prefetch(&mut self, space: &AddressSpace) {
        if std::mem::replace(&mut self.prefetched, true) {
            return;
        }
        for address in self.wanted {
            if let Some(region) = space.find(address) {
                let fresh =
                    |address, bytes: &mut [u8]| read_fresh(&self.stores, region, address, bytes);
                self.vector.read(region, address, &mut [0], fresh);
            }
        }
    }

    #[inline(never)]
    pub fn store(
        &mut self,
        space: &AddressSpace,
        address: u64,
        bytes: &[u8],
        writer: &Writer,
        route: Route,
    ) {
        self.stores.add(space, address, bytes, writer, route);
        self.vector.write(address, bytes);
    }

    /// An atomic operation happens in memory itself, after earlier stores to the same place.
    pub fn before_update(&mut self, space: &AddressSpace, address: u64) {
        self.stores.deliver_line(space, address);
        self.vector.evict(address);
    }

    pub fn invalidate(&mut self, caches: Caches, so_far: &mut Caches) {
        if caches.contains(Caches::SCALAR) {
            return self.scalar.clear();
        }
        *so_far = so_far.and(caches);
        if so_far.contains(Caches::up_to(Scope::System)) {
            *so_far = Caches::NONE;
            self.vector.clear();
            self.prefetched = false;
        }
    }
}
