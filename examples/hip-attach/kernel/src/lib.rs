//! The kernel of the `hip-attach` example.

#![no_std]
#![feature(abi_gpu_kernel)]

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn square(first: u32) {
    let n = first + wavelibc::gpu::thread_id().x;
    wavelibc::printf!("%u squared is %u\n", n, n * n);
}
