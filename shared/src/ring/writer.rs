//! The writing end. Every lane of a wave runs these functions with the same arguments.
//!
//! They are inlined so that all the wave operations of a call end up in one function.

use core::sync::atomic::Ordering::{self, Relaxed, Release};

use super::{CLOSED, HostMemory, Stamp, Word, distance};

/// A waiter takes one nap for each 2^10 bytes that the host must still read.
const BYTES_PER_NAP_LOG2: u32 = 10;
const MAX_NAPS: u32 = 1023;

/// A ticket 2 TiB ahead of the host is taken to come from a damaged head, and its call is dropped.
const ABSURD_DISTANCE_LOG2: u32 = 41;

/// The lanes that arrived at a call together.
pub trait Lanes: Copy {
    /// Whether this lane acts for all.
    fn is_leader(self) -> bool;
    /// The leader's `value`.
    fn broadcast(self, value: u64) -> u64;
    /// Waits for the other lanes.
    fn converge(self);
    /// A fence at system scope.
    fn fence(self, order: Ordering);
    /// A release fence that need not wait for earlier loads.
    #[inline(always)]
    fn order_stores(self) {
        self.fence(Release);
    }
    /// Sleeps for a few microseconds.
    fn nap(self);
}

/// A ring's words in device memory. All accesses are relaxed.
pub trait DeviceMemory {
    /// Adds to the head and returns its old value.
    fn advance_head(&self, bytes: u64) -> u64;
    /// The copy of the limit. It may be old, which is safe: the limit only grows.
    fn limit_copy(&self) -> u64;
    /// Replaces the copy of the limit.
    fn set_limit_copy(&self, limit: u64);
}

/// Reserves `bytes`, a multiple of the unit, and returns their position.
#[inline(always)]
pub fn take_ticket(lanes: impl Lanes, ring: &impl DeviceMemory, bytes: u64) -> u64 {
    // Any value will do for the other lanes, and this one is in a register already.
    let mut ticket = bytes;
    if lanes.is_leader() {
        ticket = ring.advance_head(bytes);
    }
    lanes.broadcast(ticket)
}

/// Waits until the limit reaches `position`. False if it never will.
///
/// There is no acquire: the wave reads nothing that the host wrote, and a GPU issues no store
/// before the branch that leads to it is resolved.
#[inline(always)]
#[must_use]
pub fn await_limit<R>(lanes: impl Lanes, ring: &R, position: u64) -> bool
where
    R: HostMemory + DeviceMemory,
{
    let last_byte = position.wrapping_sub(1);
    loop {
        let limit = lanes.broadcast(ring.limit_copy());
        let beyond = distance(limit, last_byte);
        // One test for all three reasons to leave keeps the loop small: there is room, the distance
        // is absurd, or the ring is closed.
        if (beyond as u64 >> ABSURD_DISTANCE_LOG2) as u32 | (limit & CLOSED) as u32 != 0 {
            return beyond < 0;
        }
        ring.set_limit_copy(ring.load(Word::Limit, Relaxed));
        back_off(lanes, beyond);
    }
}

/// Sleeps longer the further back the wave is, so that the one the host needs gets the bus.
#[inline(always)]
fn back_off(lanes: impl Lanes, missing: i64) {
    let mut left = ((missing >> BYTES_PER_NAP_LOG2) as u32).min(MAX_NAPS);
    loop {
        lanes.nap();
        if left < 2 {
            return;
        }
        left -= 1;
    }
}

/// Whether a record that ends at `end` is known never to fit, so that none of it is written.
#[inline(always)]
pub fn never_fits(lanes: impl Lanes, ring: &impl DeviceMemory, end: u64) -> bool {
    let limit = lanes.broadcast(ring.limit_copy());
    limit & CLOSED != 0 && distance(limit, end) > 0
}

/// Hands the piece from `start` to `end` to the host, once every lane has written its part.
#[inline(always)]
pub fn publish(lanes: impl Lanes, ring: &impl HostMemory, start: u64, end: u64, flags: Stamp) {
    // Where lanes run independently, the leader's fence must also come after the others' stores.
    lanes.converge();
    // Pairs with the acquire in `reader::inspect`.
    lanes.order_stores();
    lanes.converge();
    if lanes.is_leader() {
        let stamp = end | flags.union(Stamp::PUBLISHED).bits();
        ring.store(Word::Stamp(start), stamp, Relaxed);
    }
}

/// The limit that shows that the host has dealt with everything before `end`.
#[inline(always)]
pub fn limit_once_read(ring: &impl HostMemory, end: u64) -> u64 {
    end.wrapping_add(ring.capacity().0 as u64)
}
