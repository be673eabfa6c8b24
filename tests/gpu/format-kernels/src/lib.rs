//! Kernels that test formats. `tests/gpu/tests/formats` says what each must print.

#![no_std]
#![feature(abi_gpu_kernel)]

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

macro_rules! case {
    ($format:expr $(, $argument:expr)*) => {
        wavelibc::println!($format $(, $argument)*)
    };
}

#[path = "../../../../device/tests/macros/cases.rs"]
mod cases;
mod reports;
mod rust;
#[path = "../../../../device/tests/macros/values.rs"]
mod values;

#[allow(clippy::manual_c_str_literals)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}
