//! Every float operation of `core` and of `Float`, and 128-bit integers. Each line has a thread's
//! number, an operation's name and the bits of its result.

use core::intrinsics::*;

use wavelibc::math::Float;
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

macro_rules! method_kernel {
    ($kernel:ident $ty:ident) => {
        method_kernel! {
            $kernel $ty: floor ceil round round_ties_even trunc fract sqrt cbrt exp exp2 exp_m1 ln ln_1p
            log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh;
            div_euclid rem_euclid powf hypot log atan2
        }
    };
    ($kernel:ident $ty:ident: $($unary:ident)*; $($binary:ident)*) => {
        #[unsafe(no_mangle)]
        unsafe extern "gpu-kernel" fn $kernel(pairs: *const [$ty; 2]) {
            // SAFETY: there is a pair for each thread.
            let [x, y] = unsafe { *pairs.add(thread()) };
            let float = |name: &str, value: $ty| show(name, value.to_bits().into());
            $(float(stringify!($unary), x.$unary());)*
            $(float(stringify!($binary), x.$binary(y));)*
            float("powi", x.powi(y as i32));
            float("fma", x.mul_add(y, x));
            float("sin", x.sin_cos().0);
            float("cos", x.sin_cos().1);
        }
    };
}

method_kernel!(methods_f32 f32);
method_kernel!(methods_f64 f64);

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn methods_f16(pairs: *const [f32; 2]) {
    // SAFETY: there is a pair for each thread.
    let [x, y] = unsafe { *pairs.add(thread()) }.map(|wide| wide as f16);
    let float = |name: &str, value: f16| show(name, (value as f32).to_bits().into());
    float("floor", Float::floor(x));
    float("sqrt", Float::sqrt(x));
    float("exp", Float::exp(x));
    float("tanh", Float::tanh(x));
    float("powf", Float::powf(x, y));
}
