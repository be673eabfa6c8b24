//! The kernels of the suite. One that has a `NAME.stdout` beside it runs on one thread and must
//! print exactly that; the expected text is what the same calls print under glibc.

#![no_std]
#![feature(abi_gpu_kernel, c_variadic, core_intrinsics)]
#![allow(improper_gpu_kernel_arg, reason = "a reference is passed as a pointer")]
#![allow(internal_features)]

mod crashes;
mod files;
mod floods;
mod functions;
mod hello;
mod hostile;
mod kinds;
mod stdio;
mod strings;
mod unanswered;

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Acquire;

use wavelibc::gpu::{block_dim, block_id, thread_id};

/// The thread's number in a one-dimensional launch.
#[inline(always)]
fn id() -> u32 {
    block_id().x * block_dim().x + thread_id().x
}

/// Spins until another wave, or the test, sets `flag` with a release.
#[inline(always)]
fn wait_for(flag: &AtomicU32) {
    while flag.load(Acquire) == 0 {}
}
