//! Every thread says hello. Try `--grid 2 --block 4`.

#![no_std]
#![feature(abi_gpu_kernel)]

use wavelibc::gpu::{block_id, thread_id};

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn hello() {
    let (block, thread) = (block_id().x, thread_id().x);
    wavelibc::printf!("Hello from block %u, thread %u\n", block, thread);
}
