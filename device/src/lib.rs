//! The libc for GPU kernels written in Rust.
//!
//! The macros are the fast path: they check their format at compile time, send only the
//! arguments, and do not wait for the host. The C functions, which exist on GPU targets only, take
//! run-time formats and return what C's do. `wavelibc run` or the `wavelibc-host` crate completes
//! the calls. The rest of C's library is in [`libc`].

#![no_std]
#![cfg_attr(gpu, feature(c_variadic, core_intrinsics, link_llvm_intrinsics))]
#![cfg_attr(gpu, feature(const_type_name, f16, portable_simd, rustc_attrs))]
#![cfg_attr(gpu, feature(abi_unadjusted))]
#![cfg_attr(target_arch = "amdgpu", feature(gpu_intrinsics, stdarch_amdgpu))]
#![cfg_attr(
    gpu,
    feature(allow_internal_unstable, optimize_attribute, thread_local)
)]
#![cfg_attr(gpu, allow(internal_features))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(not(gpu), all(wavelibc_std, feature = "panic-handler")))]
extern crate std;

#[cfg(gpu)]
mod arch;
mod args;
mod entry;
mod errno;
pub mod gpu;
#[cfg(gpu)]
mod heap;
mod host_function;
#[cfg(target_arch = "amdgpu")]
mod large_locals;
pub mod libc;
#[cfg(llvm_rpc)]
mod llvm_rpc;
#[cfg(feature = "log")]
pub mod log;
mod macros;
pub mod math;
#[cfg(all(gpu, any(feature = "panic-handler", wavelibc_std)))]
mod panic;
#[cfg(gpu)]
mod parts;
mod payload;
mod per_thread;
#[cfg(all(gpu, not(wavelibc_link_step)))]
mod plain_cargo;
#[cfg(gpu)]
mod program;
#[cfg(gpu)]
mod read_ahead;
#[cfg(gpu)]
mod request;
#[cfg(all(gpu, not(llvm_rpc), not(feature = "no-print")))]
#[cfg_attr(
    all(target_arch = "nvptx64", feature = "cuda-vprintf"),
    expect(dead_code, reason = "`printf` does not use the ring")
)]
mod ring;
#[cfg(all(gpu, feature = "no-print"))]
mod silent;
#[cfg(target_arch = "amdgpu")]
mod stack;
mod stream;
mod testing;
#[cfg(gpu)]
mod transport;

pub use args::Format;
pub use host_function::HostError;
#[cfg(gpu)]
pub use libc::{
    __assert_fail, EOF, abort, clearerr, exit, fclose, ferror, fflush, fopen, fprintf, fputc,
    fputs, fwrite, printf, putc, putchar, puts, snprintf, sprintf, vfprintf, vprintf, vsnprintf,
    vsprintf,
};
pub use stream::{FILE, Stream, stderr, stdout};
pub use wavelibc_macros::{Format, kernel, test};
pub use wavelibc_wire::function::HostFunction;
pub use wavelibc_wire::kernel::Kernel;

// `std` calls the libc by these.
#[cfg(wavelibc_std)]
const _: () = {
    crate::__c_names!();
};

/// What the macros expand to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::args::exports::*;
    pub mod shared {
        pub use crate::gpu::shared::{type_key, variable};
    }
    /// For `#[wavelibc::test]`.
    pub mod testing {
        pub use crate::testing::*;
    }
    pub use crate::host_function::exports as function;
    pub use crate::payload::{Payload, Words};
}

#[cfg(feature = "source")]
wavelibc_wire::source!("src" = "$CARGO_MANIFEST_DIR/src"; "build.rs");

/// The files of the crate of macros. Not part of the API.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static MACROS_SOURCE: wavelibc_wire::source::Source = wavelibc_macros::source!();
