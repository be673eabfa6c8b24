//! The calls of the libc whose cost is measured. Each kernel replaces its thread's element.

#![no_std]
#![feature(abi_gpu_kernel)]

#[cfg(feature = "math")]
mod math;
#[cfg(feature = "strings")]
mod strings;

use wavelibc as _;

/// 32 for every value that is passed, but the compiler must be ready for any size in each lane.
#[allow(dead_code, reason = "only two kernels call it")]
fn size(x: f32) -> usize {
    32usize.rotate_left(x.to_bits().saturating_sub(1 << 31))
}

macro_rules! workloads {
    ($($feature:literal $name:ident: |$x:pat_param| $body:expr;)*) => {$(
        #[cfg(feature = $feature)]
        #[unsafe(no_mangle)]
        unsafe extern "gpu-kernel" fn $name(values: *mut f32) {
            use wavelibc::libc::*;
            // SAFETY: `values` has an element for each thread, and a block is freed once.
            unsafe {
                let value = values.add(wavelibc::gpu::thread_id().x as usize);
                let $x = *value;
                *value = $body;
            }
        }
    )*};
}

workloads! {
    "malloc" use_malloc: |x| f32::from_bits(malloc(size(x)).addr() as u32);
    "free" use_free: |x| {
        let block = malloc(size(x));
        free(block);
        f32::from_bits(block.addr() as u32)
    };
}
