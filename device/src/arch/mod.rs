//! What differs between GPUs. Everything is inlined, so that a call's wave operations end up in
//! one function: Rust 1.95 does not mark functions as convergent.

// Under some features no transport uses the wave operations.
#![cfg_attr(any(llvm_rpc, feature = "no-print"), allow(dead_code))]

#[cfg_attr(target_arch = "amdgpu", path = "amdgcn.rs")]
#[cfg_attr(target_arch = "nvptx64", path = "nvptx.rs")]
mod target;

use core::sync::atomic::Ordering;

pub use target::*;
use wavelibc_wire::ring::writer::Lanes;

/// A pointer to memory that the host has allocated. The builder tells LLVM that it is not the stack's.
#[inline(always)]
pub fn global_pointer<T>(address: u64) -> *mut T {
    // SAFETY: the builder replaces each call with a cast.
    #[cfg(target_arch = "amdgpu")]
    unsafe extern "C" {
        safe fn __wavelibc_global_pointer(address: u64) -> *mut u8;
    }
    #[cfg(target_arch = "amdgpu")]
    return __wavelibc_global_pointer(address).cast();
    #[cfg(not(target_arch = "amdgpu"))]
    core::ptr::with_exposed_provenance_mut(address as usize)
}

/// The same pointer, for reading what nothing writes while a kernel runs. AMD's scalar unit does that.
#[inline(always)]
pub fn constant_pointer<T>(pointer: *const T) -> *const T {
    // SAFETY: the builder replaces each call with a cast.
    #[cfg(target_arch = "amdgpu")]
    unsafe extern "C" {
        safe fn __wavelibc_constant_pointer(address: u64) -> *const u8;
    }
    #[cfg(target_arch = "amdgpu")]
    return __wavelibc_constant_pointer(pointer.expose_provenance() as u64).cast();
    #[cfg(not(target_arch = "amdgpu"))]
    pointer
}

/// Some lanes of one wave, one bit each. All of them, and no others, must call its methods.
#[derive(Clone, Copy)]
pub struct Wave(pub u64);

impl Wave {
    /// The lanes that are here now, whichever they are.
    #[inline(always)]
    pub fn arrived() -> Self {
        Self(active_lanes())
    }

    /// The number of lanes.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The lanes for which `condition` holds.
    #[inline(always)]
    pub fn ballot(self, condition: bool) -> u64 {
        ballot(self.0, condition)
    }

    /// A `value` that is the same in all lanes, marked so that it needs no vector register.
    #[inline(always)]
    pub fn uniform(self, value: u64) -> u64 {
        if cfg!(target_arch = "amdgpu") {
            self.broadcast(value)
        } else {
            value
        }
    }

    /// The number of lanes below this one.
    #[inline(always)]
    pub fn rank(self) -> u32 {
        lanes_below(self.0)
    }

    /// The `value` of the lowest lane in `lanes`, which is not empty.
    #[inline(always)]
    pub fn read_first(self, lanes: u64, value: u32) -> u32 {
        read_lane(self.0, lanes.trailing_zeros(), value)
    }

    /// The sums of `value` over the lanes below this one, and over all lanes.
    #[inline(always)]
    pub fn prefix_sum(self, value: u32) -> (u32, u32) {
        // Usually all lanes have the same length.
        let first = self.read_first(self.0, value);
        if self.ballot(value != first) == 0 {
            return (self.rank() * first, self.count() * first);
        }
        let (mut below, mut total) = (0, 0u32);
        let mut lanes = self.0;
        loop {
            if lanes.trailing_zeros() == lane_id() {
                below = total;
            }
            total = total.wrapping_add(self.read_first(lanes, value));
            lanes &= lanes.wrapping_sub(1);
            if lanes == 0 {
                return (below, total);
            }
        }
    }
}

impl Lanes for Wave {
    #[inline(always)]
    fn is_leader(self) -> bool {
        self.rank() == 0
    }

    #[inline(always)]
    fn broadcast(self, value: u64) -> u64 {
        read_leader(self.0, value)
    }

    #[inline(always)]
    fn converge(self) {
        converge(self.0);
    }

    #[inline(always)]
    fn fence(self, order: Ordering) {
        fence(order);
    }

    #[cfg(target_arch = "amdgpu")]
    #[inline(always)]
    fn order_stores(self) {
        order_stores();
    }

    #[inline(always)]
    fn nap(self) {
        nap();
    }
}
