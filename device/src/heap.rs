//! Allocating for the lanes of a wave. [`wavelibc_wire::heap`] has the layout and the protocol.

#[cfg(feature = "global-allocator")]
mod allocator;
mod memory;

use core::ptr::{null_mut, with_exposed_provenance_mut};

use wavelibc_wire::call::Op;
use wavelibc_wire::heap::{self, Block, Claim, Shape};
use wavelibc_wire::ring::writer::Lanes;

use self::memory::Heap;
use crate::arch::{self, Wave};
use crate::transport::{Chosen, Transport};

/// A block, or null if there is no room. `align` is a power of two.
#[inline(always)]
pub fn allocate(size: usize, align: usize) -> *mut u8 {
    let address = claim(Shape::new(size as u64, align as u64));
    if address == 0 {
        core::hint::cold_path();
        if Heap::is_first_to_tell() {
            Chosen::tell(Op::HeapFull, size as u64);
        }
    }
    with_exposed_provenance_mut(address as usize)
}

/// The lanes of one class form teams of as many as a page holds, and each team's first lane claims.
#[inline(always)]
fn claim(shape: Shape) -> u64 {
    let wave = Wave::arrived();
    let heap = Heap::new(wave);
    let (mut address, mut waiting) = (0, true);
    // All lanes leave the loop together, since they read each other's values.
    loop {
        let mut peers = wave.ballot(waiting);
        if peers == 0 {
            // On NVIDIA this passes the claimer's acquire on to its team.
            wave.converge();
            return address;
        }
        for bit in [1, 2, 4] {
            let with_bit = wave.ballot(shape.class & bit != 0);
            peers &= match shape.class & bit {
                0 => !with_bit,
                _ => with_bit,
            };
        }
        let rank = arch::lanes_below(peers);
        let index = rank & (shape.per_claim() - 1);
        let claims = waiting && index == 0;
        // The nearest claimer at or below this lane. One that has its block reads itself.
        let candidates = wave.ballot(claims) & peers & u64::MAX >> (63 - arch::lane_id());
        let claimer = match waiting {
            true => 63 - candidates.leading_zeros(),
            false => arch::lane_id(),
        };
        let mut claim = Claim::default();
        if claims {
            let wanted = shape.per_claim().min(peers.count_ones() - rank);
            claim = heap::claim(heap, shape, wanted);
        }
        let slots = arch::read_any_lane(wave.0, claimer, claim.first | claim.count << 8);
        let claim = Claim {
            page: arch::read_any_lane(wave.0, claimer, claim.page),
            first: slots & 0xff,
            count: slots >> 8,
        };
        if index < claim.count {
            address = claim.address(heap, shape, index);
        }
        waiting &= claim.count != 0 && index >= claim.count;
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
    let address = claim(Shape::new(size as u64, align as u64));
    if address == 0 && size <= room {
        return block;
    }
    if address == 0 {
        if Heap::is_first_to_tell() {
            Chosen::tell(Op::HeapFull, size as u64);
        }
        return null_mut();
    }
    let new = with_exposed_provenance_mut::<u8>(address as usize);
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
