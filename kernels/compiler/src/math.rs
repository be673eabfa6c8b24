//! Every float operation of `core`, and its 128-bit integers. Each line has a thread's number, an
//! operation's name and the bits of its result.

use core::intrinsics::*;

use wavelibc::println;

use crate::thread;

/// Out of line, to keep the kernels small.
#[cold]
fn show(name: &str, bits: u128) {
    println!("{} {name} {bits}", thread());
}

macro_rules! float_kernel {
    ($kernel:ident $ty:ident: $($unary:ident),*; $($binary:ident),*; $powi:ident $fma:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "gpu-kernel" fn $kernel(pairs: *const [$ty; 2]) {
            // SAFETY: there is a pair for each thread.
            let [x, y] = unsafe { *pairs.add(thread()) };
            let float = |name: &str, value: $ty| show(name, value.to_bits().into());
            $(float(stringify!($unary), $unary(x));)*
            $(float(stringify!($binary), $binary(x, y));)*
            float("powi", $powi(x, y as i32));
            float("fma", $fma(x, y, x));
            float("divide", x / y);
            float("remainder", x % y);
            float("min", x.min(y));
            float("max", x.max(y));
            show("to_i128", x as i128 as u128);
            show("to_u128", x as u128);
            show("to_i64", x as i64 as u128);
            show("to_u64", x as u64 as u128);
        }
    };
}

float_kernel! {
    math_f32 f32: sinf32, cosf32, expf32, exp2f32, logf32, log2f32, log10f32, sqrtf32, floorf32,
    ceilf32, truncf32, roundf32, round_ties_even_f32; powf32, copysignf32; powif32 fmaf32
}

float_kernel! {
    math_f64 f64: sinf64, cosf64, expf64, exp2f64, logf64, log2f64, log10f64, sqrtf64, floorf64,
    ceilf64, truncf64, roundf64, round_ties_even_f64; powf64, copysignf64; powif64 fmaf64
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn math_128(pairs: *const [u128; 2]) {
    // SAFETY: there is a pair for each thread.
    let [x, y] = unsafe { *pairs.add(thread()) };
    let (signed_x, signed_y) = (x as i128, y as i128);
    show("multiply", x.wrapping_mul(y));
    show("overflows", signed_x.overflowing_mul(signed_y).1.into());
    show("divide", x / (y | 1));
    show("remainder", x % (y | 1));
    show("signed_divide", signed_x.wrapping_div(signed_y | 1) as u128);
    show(
        "signed_remainder",
        signed_x.wrapping_rem(signed_y | 1) as u128,
    );
    show("shift", signed_x.wrapping_shr(y as u32) as u128);
    show("rotate", x.rotate_left(y as u32));
    show("to_f32", (x as f32).to_bits().into());
    show("to_f64", (x as f64).to_bits().into());
    show("signed_to_f32", (signed_x as f32).to_bits().into());
    show("signed_to_f64", (signed_x as f64).to_bits().into());
}
