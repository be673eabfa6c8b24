//! Every thread says hello. Try `--grid 2 --block 4`.

#![no_std]

use wavelibc::gpu::{block_id, thread_id};

/// A kernel.
#[wavelibc::kernel]
pub fn hello() {
    let (block, thread) = place();
    wavelibc::printf!("Hello from block %u, thread %u\n", block, thread);
}

/// This thread's block, and its number in that block.
fn place() -> (u32, u32) {
    (block_id().x, thread_id().x)
}

/// `wavelibc test` runs this on the GPU, and `cargo test` on the CPU.
/// For more threads than one, write `#[wavelibc::test(grid = 2, block = 64)]`.
#[wavelibc::test]
fn a_lone_thread_is_the_first() {
    wavelibc::assert_eq!(place(), (0, 0));
}
