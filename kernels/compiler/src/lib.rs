//! Ordinary code that rustc or LLVM gets wrong, or cannot compile, without the builder's help.

#![no_std]
#![feature(abi_gpu_kernel, core_intrinsics, f16)]
#![allow(internal_features, clippy::missing_safety_doc)]

mod barriers;
mod math;
mod values;
mod workgroups;

fn thread() -> usize {
    wavelibc::gpu::thread_id().x as usize
}
