//! The kernels of the hardware run's flood and timings.

#![no_std]
#![feature(abi_gpu_kernel)]

#[cfg(feature = "frames")]
mod frames;

use wavelibc::gpu::{block_dim, block_id, thread_id};
use wavelibc_test_functions::line_checksum as checksum;

fn thread() -> u32 {
    block_id().x * block_dim().x + thread_id().x
}

/// Odd and even lanes print from different sites, so that records of two sizes mix.
#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn flood(lines: u32) {
    let thread = thread();
    for line in 0..lines {
        let sum = checksum(thread, line);
        if (thread + line).is_multiple_of(2) {
            wavelibc::printf!("%u %u %u\n", thread, line, sum);
        } else {
            wavelibc::printf!("%u %llu %u\n", thread, u64::from(line), sum);
        }
    }
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn reference_macro() {
    wavelibc::printf!("i=%d x=%f\n", thread(), thread() as f32 * 0.25);
}

/// With the `cuda-vprintf` feature this is CUDA's own printf.
#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn reference_function() {
    // SAFETY: the format fits its arguments.
    unsafe {
        wavelibc::printf(
            c"i=%d x=%f\n".as_ptr(),
            thread(),
            f64::from(thread() as f32 * 0.25),
        )
    };
}
