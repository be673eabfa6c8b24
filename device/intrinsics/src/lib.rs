//! The functions that LLVM and clang call on their own.
//!
//! They have no state, so the builder can add them after the optimiser has run. It compiles this
//! crate by itself for that, when a kernel lacks one. The libc calls the same code by its Rust names.

#![no_std]
#![cfg_attr(
    any(target_arch = "amdgpu", target_arch = "nvptx64"),
    feature(
        abi_unadjusted,
        core_intrinsics,
        f16,
        link_llvm_intrinsics,
        portable_simd
    ),
    allow(internal_features, unused_features)
)]

// A CPU's `core` has no roots, roundings or fused products.
#[cfg(not(any(target_arch = "amdgpu", target_arch = "nvptx64")))]
extern crate std;

pub mod bytes;
#[cfg(all(
    feature = "exports",
    any(target_arch = "amdgpu", target_arch = "nvptx64")
))]
mod exports;
pub mod real;

#[cfg(feature = "source")]
wavelibc_wire::source!("src" = "$CARGO_MANIFEST_DIR/src");
