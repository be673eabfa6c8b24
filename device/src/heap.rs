//! Allocating for the lanes of a wave. [`wavelibc_wire::heap`] has the layout and the protocol.

#[cfg(feature = "global-allocator")]
mod allocator;
mod memory;

use core::ptr::with_exposed_provenance_mut;

use wavelibc_wire::call::Op;
use wavelibc_wire::heap::{self, Block, Memory, Shape, Team};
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

/// Serves the waiting lanes side by side from one claim, which all lanes search for. Where the gaps are too
/// small for that, it serves fewer at a time.
#[inline(always)]
fn claim(size: u64, align: u64) -> *mut u8 {
    let wave = Wave::arrived();
    let heap = Heap::new(wave);
    let (own, mut address) = (Shape::new(size, align), 0);
    let (mut waiting, mut most) = (if heap.pages() == 0 { 0 } else { wave.0 }, u64::BITS);
    // All lanes leave the loop together, since they read each other's values.
    while waiting != 0 {
        let first = Shape {
            last: wave.read_first(waiting, own.last),
            alignment: wave.read_first(waiting, own.alignment),
        };
        let (is_waiting, rank) = (arch::is_among(waiting), Wave(waiting).rank());
        let follows =
            is_waiting & (rank.wrapping_sub(1) < most - 1) & own.can_follow() & first.can_follow();
        let (before, more) = sums(wave, if follows { own.last + 1 } else { 0 });
        let claim = heap::claim(
            heap,
            wave,
            Shape {
                last: first.last + more,
                ..first
            },
            more > 0,
        );
        let is_done = claim.is_some() | (more == 0);
        let is_served = (follows | is_waiting & (rank == 0)) & is_done;
        if let Some(claim) = claim.filter(|_| is_served) {
            address = claim.block(heap, if follows { first.last + 1 + before } else { 0 }, own);
        }
        waiting &= !wave.ballot(is_served);
        most = if is_done { most } else { most / 4 };
    }
    // On NVIDIA this passes each lane's work on the words on to the others.
    wave.converge();
    with_exposed_provenance_mut(address as usize)
}

/// The sums of `value` over the lanes below this one and over all, a bit at a time. For small values
/// that is quicker than [`Wave::prefix_sum`].
#[inline(always)]
fn sums(wave: Wave, value: u32) -> (u32, u32) {
    let (mut below, mut total, mut bit) = (0, 0, 0);
    loop {
        let plane = Wave(wave.ballot(value >> bit & 1 != 0));
        (below, total, bit) = (
            below + (plane.rank() << bit),
            total + (plane.count() << bit),
            bit + 1,
        );
        if wave.ballot(value >> bit != 0) == 0 {
            return (below, total);
        }
    }
}

impl Team for Wave {
    #[inline(always)]
    fn rank(self) -> u32 {
        Wave::rank(self)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        Wave::count(self)
    }

    #[inline(always)]
    fn ballot(self, condition: bool) -> u64 {
        Wave::ballot(self, condition)
    }

    #[inline(always)]
    fn read_first(self, lanes: u64, value: u32) -> u32 {
        Wave::read_first(self, lanes, value)
    }

    #[inline(always)]
    fn leaders(self, value: u64) -> u64 {
        self.broadcast(value)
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
    let heap = Heap::new(Wave::arrived());
    let freed = || Block::at(heap, block.addr() as u64).is_some_and(|block| block.free(heap));
    if !block.is_null() && !freed() {
        bad_free(block);
    }
}

/// Gives a block `size` bytes, where it is or else in another place. If that fails it gives null and
/// leaves the block alone.
///
/// # Safety
/// As for [`release`], unless the result is null. The block has the alignment, and is not null.
#[inline(always)]
pub unsafe fn resize(block: *mut u8, size: usize, align: usize) -> *mut u8 {
    let heap = Heap::new(Wave::arrived());
    let Some(old) = Block::at(heap, block.addr() as u64) else {
        bad_free(block)
    };
    if old.resize(heap, size as u64) {
        return block;
    }
    let (room, mut wanted) = (old.size() as usize, old.room_to_move(size as u64));
    let new = loop {
        let new = claim_apart(wanted, align as u64);
        if wanted == size as u64 {
            break new;
        }
        if let Some(roomy) = Block::at(heap, new.addr() as u64) {
            roomy.keep_room(heap);
            break new;
        }
        wanted = size as u64;
    };
    if new.is_null() {
        tell_full(size);
        return new;
    }
    // SAFETY: they are two blocks, each a multiple of 16 bytes and aligned so; the caller's promise.
    unsafe {
        (new.cast::<u128>()).copy_from_nonoverlapping(block.cast(), room / 16);
        release(block);
    }
    new
}

/// [`claim`] in a function of its own. Inlined into [`resize`], it makes that spill scalar registers.
#[cold]
#[optimize(size)]
fn claim_apart(size: u64, align: u64) -> *mut u8 {
    claim(size, align)
}

#[inline(always)]
fn bad_free(block: *mut u8) -> ! {
    core::hint::cold_path();
    Chosen::tell(Op::BadFree, block.addr() as u64);
    arch::trap()
}
