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

/// The first lane that has no block claims for itself and for others of its class. It alone runs
/// the search, whose values then fit in scalar registers.
#[inline(always)]
fn claim(size: u64, align: u64) -> *mut u8 {
    let wave = Wave::arrived();
    let (heap, class) = (Heap::<true>::new(wave), Shape::new(size, align).class);
    let (mut address, mut waiting) = (0, true);
    // All lanes leave the loop together, since they read each other's values.
    loop {
        let lanes = wave.ballot(waiting);
        if lanes == 0 {
            // On NVIDIA this passes the claimers' acquires on to the others.
            wave.converge();
            return with_exposed_provenance_mut(address as usize);
        }
        let first = |value: u32| wave.read_first(lanes, value);
        let wide = |value: u64| {
            u64::from(first((value >> 32) as u32)) << 32 | u64::from(first(value as u32))
        };
        let shape = Shape::new(wide(size), wide(align));
        let is_peer = waiting & (class == shape.class);
        let peers = Wave(wave.ballot(is_peer));
        let wanted = shape.per_claim().min(peers.count());
        let mut claim = Claim::default();
        // If this asked `is_peer`, LLVM would use the lane's own class for the scalar one.
        if arch::lane_id() == lanes.trailing_zeros() {
            claim = heap::claim(heap, shape, wanted);
        }
        let slots = first(claim.first | claim.count << 8);
        let claim = Claim {
            page: first(claim.page),
            first: slots & 0xff,
            count: slots >> 8,
        };
        if is_peer & (peers.rank() < claim.count) {
            address = claim.address(heap, shape, peers.rank());
        }
        let done = if claim.count == 0 {
            wanted
        } else {
            claim.count
        };
        waiting &= !is_peer | (peers.rank() >= done);
    }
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
    let heap = Heap::<false>::new(Wave::arrived());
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
    let Some(old) = Block::at(Heap::<false>::new(Wave::arrived()), block.addr() as u64) else {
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
