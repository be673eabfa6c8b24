//! A tree reduction that gives the wrong sum, and the prints that show why.
//!
//! ```text
//! wavelibc run examples/reduction --kernel sum_with_bug --block 6 --arg buf:4K
//! wavelibc run examples/reduction --kernel sum --block 6 --arg buf:4K
//! ```
//!
//! Six threads add up 1 to 6. With the bug, the line for stride 1 shows that only slots 0 and 1 are
//! added: halving 3 rounded down, and slot 2 was left behind.

#![no_std]
#![feature(abi_gpu_kernel)]

use wavelibc::gpu::{barrier, block_dim, thread_id};
use wavelibc::{eprintln, println};

/// Right only if the block size is a power of two.
///
/// # Safety
/// There is one workgroup, and `slots` has a word for each of its threads.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn sum_with_bug(slots: *mut u32) {
    // SAFETY: the caller's promise is the same.
    unsafe { reduce(slots, |live| live / 2) }
}

/// Right for any block size.
///
/// # Safety
/// There is one workgroup, and `slots` has a word for each of its threads.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn sum(slots: *mut u32) {
    // SAFETY: the caller's promise is the same.
    unsafe { reduce(slots, |live| live.div_ceil(2)) }
}

unsafe fn reduce(slots: *mut u32, halve: impl Fn(usize) -> usize) {
    let (me, threads) = (thread_id().x as usize, block_dim().x as usize);
    let mut mine = me as u32 + 1;
    let mut live = threads;
    while live > 1 {
        // SAFETY: a thread writes only its own slot, and a barrier follows each round of reads.
        unsafe { *slots.add(me) = mine };
        barrier();
        let stride = halve(live);
        let partner = me + stride;
        if me < stride && partner < live {
            // SAFETY: `partner` is a thread of this workgroup, which wrote before the barrier.
            let theirs = unsafe { *slots.add(partner) };
            println!("stride {stride}: slot {me} ({mine}) += slot {partner} ({theirs})");
            mine += theirs;
        }
        barrier();
        live = stride;
    }
    if me == 0 {
        let expected = (threads * (threads + 1) / 2) as u32;
        println!("sum = {mine}");
        if mine != expected {
            eprintln!("wrong: expected {expected}");
        }
    }
}
