//! Kernels that fill the ring for the host's benchmarks.

#![no_std]
#![feature(abi_gpu_kernel)]
#![allow(improper_gpu_kernel_arg, reason = "a reference is passed as a pointer")]

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc::gpu::{block_dim, block_id, thread_id};
use wavelibc::printf;

#[inline(always)]
fn id() -> usize {
    (block_id().x * block_dim().x + thread_id().x) as usize
}

macro_rules! workloads {
    ($($name:ident: |$i:pat_param, $x:pat_param| $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "gpu-kernel" fn $name(integers: *const i32, floats: *const f64) {
            // SAFETY: both buffers have an element for each thread.
            let ($i, $x) = unsafe { (integers.add(id()).read(), floats.add(id()).read()) };
            $body
        }
    )*};
}

workloads! {
    reference: |i, x| printf!("i=%d x=%f\n", i, x as f32);
    literal: |_, _| printf!("hello from the kernel\n");
    two_strings: |_, _| printf!("%s and %s\n", "first", "the second string");
    sixteen_arguments: |i, x| {
        let x = x as f32;
        printf!("%d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f\n", i, x, i, x, i, x, i, x, i, x, i, x, i, x, i, x);
    };
    one_lane: |i, x| if thread_id().x.is_multiple_of(32) { printf!("i=%d x=%f\n", i, x as f32) };
    integers: |i, _| printf!("%d %8x %-12u|\n", i, i, i);
    fixed: |_, x| printf!("%f\n", x);
    exponent: |_, x| printf!("%e\n", x);
    general: |_, x| printf!("%g\n", x);
    round_trip: |_, x| printf!("%.17g\n", x);
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn flood() {
    printf!("i=%d x=%f\n", id() as i32, id() as f32 * 0.37);
}

/// Makes a round trip and then prints a line, each time that `ticks` changes, until it is `u32::MAX`.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn on_demand(ticks: &AtomicU32) {
    let mut seen = 0;
    loop {
        match ticks.load(Relaxed) {
            u32::MAX => return,
            tick if tick != seen => {
                wavelibc::fflush(wavelibc::stdout());
                printf!("%u\n", tick);
                seen = tick;
            }
            _ => {}
        }
    }
}
