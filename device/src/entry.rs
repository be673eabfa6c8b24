//! What `#[wavelibc::kernel]` expands to.

/// The function, with the ABI that would otherwise need a feature gate.
#[cfg(gpu)]
#[doc(hidden)]
#[macro_export]
#[allow_internal_unstable(abi_gpu_kernel)]
macro_rules! __kernel {
    (on_gpu: { $($before:tt)* } { $($after:tt)* } on_cpu: $on_cpu:tt) => {
        #[allow(unknown_lints, improper_ctypes_definitions, improper_gpu_kernel_arg)]
        $($before)* extern "gpu-kernel" $($after)*
    };
}

/// A constant in the function's place.
#[cfg(not(gpu))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    (on_gpu: $before:tt $after:tt on_cpu: { $($constant:tt)* }) => {
        $($constant)*
    };
}
