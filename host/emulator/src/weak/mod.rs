//! Weakly ordered host memory: stores arrive late and out of order, and cached loads are stale.

mod cache;
mod stores;

use std::ops::Range;

pub(crate) use stores::{Route, Writer};

use crate::memory::{AddressSpace, Region};
use crate::shared;
use cache::Cache;
use stores::Stores;

const PAGE: usize = 4096;
const PREFETCHED_PAGES: usize = 4;

/// Which cache a load from host memory may be answered by.
#[derive(Clone, Copy)]
pub(crate) enum Path {
    Coherent,
    VectorCache,
    ScalarCache,
}

/// A set of cache levels.
#[derive(Clone, Copy)]
pub(crate) struct Caches(u8);

impl Caches {
    pub const NONE: Self = Self(0);
    pub const VECTOR_NEAR: Self = Self(1);
    pub const VECTOR_FAR: Self = Self(2);
    pub const VECTOR: Self = Self(3);
    pub const SCALAR: Self = Self(4);
}

pub(crate) struct Weak {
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

/// Cuts a range of memory at the multiples of `size`: each piece's address, and its part of the
/// range.
fn pieces(address: u64, len: usize, size: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (start, at) = (done, address + done as u64);
        done = len.min(done + size - at as usize % size);
        (start < len).then_some((at, start..done))
    })
}

/// What memory holds, with the stores that are still on their way.
fn read_fresh(stores: &Stores, region: &Region, address: u64, bytes: &mut [u8]) {
    assert!(address >= region.start && address + bytes.len() as u64 <= region.start + region.len);
    // SAFETY: the region holds the range, and stays mapped while it is borrowed.
    unsafe { shared::read(region.pointer_to(address), bytes) };
    stores.overlay(address, bytes);
}

impl Weak {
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
            Path::ScalarCache => self.scalar.read(region, address, bytes, fresh),
            Path::VectorCache => {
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
            Path::Coherent => {
                self.vector.read(region, address, bytes, fresh);
                fresh(address, bytes);
                // A later load of the same bytes may not see an older value.
                self.vector.write(address, bytes);
                self.prefetch(space);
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
        if caches.0 == Caches::SCALAR.0 {
            return self.scalar.clear();
        }
        so_far.0 |= caches.0;
        if so_far.0 == Caches::VECTOR.0 {
            *so_far = Caches::NONE;
            self.vector.clear();
            self.prefetched = false;
        }
    }
}
