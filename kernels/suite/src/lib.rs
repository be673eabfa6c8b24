//! The kernels of the suite. One that has a `NAME.stdout` beside it runs on one thread and must
//! print exactly that; the expected text is what the same calls print under glibc.

#![no_std]
#![feature(abi_gpu_kernel, c_variadic, core_intrinsics)]
#![allow(improper_gpu_kernel_arg, reason = "a reference is passed as a pointer")]
#![allow(internal_features)]

mod crashes;
#[cfg(not(feature = "few"))]
mod files;
#[cfg(not(feature = "few"))]
mod floods;
#[cfg(not(feature = "few"))]
mod functions;
#[cfg(not(feature = "few"))]
mod hello;
#[cfg(not(feature = "few"))]
mod hostile;
mod kinds;
#[cfg(not(feature = "few"))]
mod stdio;
#[cfg(not(feature = "few"))]
mod strings;
#[cfg(not(feature = "few"))]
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
