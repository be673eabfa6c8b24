//! Weakly ordered memory: stores arrive late, cached loads are stale, and loads need their wait.

mod counters;
mod device;
mod host;
mod lds;
mod line;

use std::ops::Range;

pub(crate) use counters::{Counter, Counters, Limits, Registers, Timing};
pub(crate) use device::{DeviceMemory, GroupCaches, Unit, Unwritten};
pub(crate) use host::{HostMemory, Route, Writer};
pub(crate) use lds::LdsStores;

/// The waves that an access, a write-back or an invalidate is meant to be coherent with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(crate) enum Scope {
    Wave,
    Group,
    Device,
    System,
}

/// Which caches a load may be answered by.
#[derive(Clone, Copy)]
pub(crate) enum Path {
    /// Those that the whole scope shares.
    Vector(Scope),
    Scalar,
}

/// A set of cache levels.
#[derive(Clone, Copy)]
pub(crate) struct Caches(u8);

impl Caches {
    pub const NONE: Self = Self(0);
    /// A compute unit's own.
    pub const NEAR: Self = Self(1);
    /// One that a workgroup shares, and other workgroups may not.
    pub const FAR: Self = Self(2);
    /// Whatever else holds host memory.
    pub const OUTER: Self = Self(4);
    pub const SCALAR: Self = Self(8);

    /// The vector caches that lie between a wave and the rest of the scope.
    pub fn up_to(scope: Scope) -> Self {
        Self((1 << scope as u8) - 1)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// The state of one dispatch.
pub(crate) struct Weak {
    pub host: HostMemory,
    pub device: DeviceMemory,
}

impl Weak {
    pub fn new(seed: u64) -> Self {
        Self {
            host: HostMemory::new(seed),
            device: DeviceMemory::new(seed),
        }
    }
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
