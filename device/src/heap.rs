//! Allocating for the lanes of a wave. [`wavelibc_wire::heap`] has the layout and the protocol.

#[cfg(feature = "global-allocator")]
mod allocator;
mod memory;

use core::ptr::with_exposed_provenance_mut;

use wavelibc_wire::call::Op;
use wavelibc_wire::heap::{self, Block, Claim, Shape};
use wavelibc_wire::ring::writer::Lanes;

use self::memory::Heap;
use crate::arch::{self, Wave};
use crate::transport::{Chosen, Transport};

/// A block, or null if there is no room. `align` is a power of two.
#[inline(always)]
pub fn allocate(size: usize, align: usize) -> *mut u8 {
    let block = claim(size as u64, align as u64);
    if block.is_null() {
        tell_full(size);
    }
    block
}

/// Serves one shape at a time, which then takes no vector registers. Its lanes form teams of as many
/// as a page holds, and each team's first lane claims.
#[inline(always)]
fn claim(size: u64, align: u64) -> *mut u8 {
    let wave = Wave::arrived();
    let heap = Heap::new(wave);
    // A lane's shape while it waits, and then its address.
    let mut own = Shape::new(size, align).to_bits();
    let mut lanes = wave.0;
    // All lanes leave the loop together, since they read each other's values.
    while lanes != 0 {
        let first = u64::from(wave.read_first(lanes, (own >> 32) as u32)) << 32
            | u64::from(wave.read_first(lanes, own as u32));
        let (shape, peers) = (
            Shape::from_bits(first),
            Wave(wave.ballot(own == first) & lanes),
        );
        let index = peers.rank() & (shape.per_claim() - 1);
        let claimers = wave.ballot(index == 0) & peers.0;
        let mut claim = Claim::default();
        if arch::is_among(claimers) {
            claim = heap::claim(
                heap,
                shape,
                shape.per_claim().min(peers.count() - peers.rank()),
            );
        }
        let lane = arch::lane_id();
        let claimer = match arch::is_among(peers.0) {
            true => lane - (claimers << (63 - lane)).leading_zeros(),
            false => lane,
        };
        let slots = arch::read_any_lane(wave.0, claimer, claim.first | claim.count << 8);
        let claim = Claim {
            page: arch::read_any_lane(wave.0, claimer, claim.page),
            first: slots & 0xff,
            count: slots >> 8,
        };
        let done = wave.ballot((index < claim.count) | (claim.count == 0)) & peers.0;
        if arch::is_among(done) {
            own = match claim.count {
                0 => 0,
                _ => claim.address(heap, shape, index),
            };
        }
        lanes &= !done;
    }
    // On NVIDIA this passes the claimers' acquires on to their teams.
    wave.converge();
    with_exposed_provenance_mut(own as usize)
}

#[inline(always)]
fn tell_full(size: usize) {
    core::hint::cold_path();
    if memory::is_first_to_tell() {
        Chosen::tell(Op::HeapFull, size as u64);
    }
}

/// Frees a block. Anything else but null is reported, and ends the kernel.
///
/// # Safety
/// Nothing uses the block afterwards.
#[inline(always)]
pub unsafe fn release(block: *mut u8) {
    let heap = Heap::new(Wave::arrived());
    let freed = || Block::at(heap, block.addr() as u64).is_some_and(|block| block.free(heap));
    if !block.is_null() && !freed() {
        bad_free(block);
    }
}

/// Moves a block into one of `size` bytes, unless it suits already. If that fails it gives null and
/// leaves the block alone.
///
/// # Safety
/// As for [`release`], unless the result is null. The block has the alignment, and is not null.
#[inline(always)]
pub unsafe fn resize(block: *mut u8, size: usize, align: usize) -> *mut u8 {
    let Some(old) = Block::at(Heap::new(Wave::arrived()), block.addr() as u64) else {
        bad_free(block)
    };
    let room = old.size() as usize;
    if size <= room && size.max(align) >= room / 2 {
        return block;
    }
    let new = claim(size as u64, align as u64);
    if new.is_null() && size <= room {
        return block;
    }
    if new.is_null() {
        tell_full(size);
        return new;
    }
    // SAFETY: they are two blocks, each a multiple of 16 bytes and aligned so; the caller's promise.
    unsafe {
        let count = size.min(room).div_ceil(16);
        (new.cast::<u128>()).copy_from_nonoverlapping(block.cast(), count);
        release(block);
    }
    new
}

#[inline(always)]
fn bad_free(block: *mut u8) -> ! {
    core::hint::cold_path();
    Chosen::tell(Op::BadFree, block.addr() as u64);
    arch::trap()
}
