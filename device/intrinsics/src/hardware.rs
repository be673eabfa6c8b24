//! What a GPU has instructions for. On the CPU, stable Rust's `core` has none of it.
//!
//! A `quick_` function is the hardware's on AMD. Elsewhere the builder makes it a call of the plain one.

macro_rules! functions {
    ($($name:ident = $on_gpu:ident or $on_cpu:ident),* $(,)?) => {
        #[cfg(any(target_arch = "amdgpu", target_arch = "nvptx64"))]
        pub use core::intrinsics::{$($on_gpu as $name),*};
        #[cfg(not(any(target_arch = "amdgpu", target_arch = "nvptx64")))]
        pub use libm::{$($on_cpu as $name),*};
    };
}

pub mod double {
    functions! {
        ceil = ceilf64 or ceil,
        floor = floorf64 or floor,
        fma = fmaf64 or fma,
        rint = round_ties_even_f64 or rint,
        round = roundf64 or round,
        sqrt = sqrtf64 or sqrt,
        trunc = truncf64 or trunc,
    }
}

pub mod single {
    functions! {
        ceil = ceilf32 or ceilf,
        floor = floorf32 or floorf,
        fma = fmaf32 or fmaf,
        quick_exp = expf32 or expf,
        quick_exp2 = exp2f32 or exp2f,
        quick_log = logf32 or logf,
        quick_log10 = log10f32 or log10f,
        quick_log2 = log2f32 or log2f,
        rint = round_ties_even_f32 or rintf,
        round = roundf32 or roundf,
        sqrt = sqrtf32 or sqrtf,
        trunc = truncf32 or truncf,
    }
}
