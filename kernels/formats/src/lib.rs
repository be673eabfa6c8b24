//! Kernels that test formats. `tests/suite/formats` and `tests/llvm_offload` say what each must print.

#![no_std]
#![feature(abi_gpu_kernel, c_variadic)]
#![cfg_attr(feature = "rust", feature(f16))]

/// Declares a kernel whose body may make C calls.
macro_rules! kernel {
    ($name:ident($($parameter:ident: $type:ty),*) $body:block) => {
        #[unsafe(no_mangle)]
        extern "gpu-kernel" fn $name($($parameter: $type),*) {
            let _ = ($(&$parameter,)*);
            // SAFETY: each C call has the arguments that its format names, or a format that is refused.
            #[allow(unused_unsafe)]
            unsafe { $body }
        }
    };
}

mod offload;
#[cfg(not(feature = "rust"))]
mod offload_rust;
mod reports;
#[cfg(feature = "rust")]
mod rust;

#[allow(clippy::all, reason = "generated code")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}
