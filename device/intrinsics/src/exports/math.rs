//! LLVM's float intrinsics that a GPU lacks, and the parts of those that have two results.

use core::f64::consts::PI;

use crate::real::double::{cos, frexp, modf, remainder, rint, round, sin};
use crate::real::single::{frexp as frexpf, modf as modff, rint as rintf, round as roundf};
use crate::real::{double, single};

/// Exports functions of [`crate::real`] for `f32` and `f64`.
macro_rules! from_real {
    ($parameters:tt: $($single:ident $double:ident),* $(,)?) => {$(
        from_real!(@one $parameters $single single $double f32);
        from_real!(@one $parameters $double double $double f64);
    )*};
    (@one ($($x:ident),*) $name:ident $module:ident $function:ident $ty:ty) => {
        intrinsics! { fn $name($($x: $ty),*) -> $ty { $module::$function($($x),*) } }
    };
}

from_real! { (x):
    acosf acos, acoshf acosh, asinf asin, asinhf asinh, atanf atan, atanhf atanh, cbrtf cbrt,
    cosf cos, coshf cosh, expf exp, exp10f exp10, exp2f exp2, expm1f expm1, logf log, log10f log10,
    log1pf log1p, log2f log2, sinf sin, sinhf sinh, tanf tan, tanhf tanh, truncf trunc,
}

from_real! { (x, y): atan2f atan2, fmodf fmod, hypotf hypot, powf pow }

/// Repeated squaring, in the order that gives a CPU's result.
macro_rules! powi {
    ($base:ident, $exponent:ident) => {{
        let (mut square, mut left, mut result) = ($base, $exponent.unsigned_abs(), 1.0);
        while left != 0 {
            if left & 1 != 0 {
                result *= square;
            }
            square *= square;
            left >>= 1;
        }
        if $exponent < 0 { 1.0 / result } else { result }
    }};
}

intrinsics! {
    fn powif(x: f32, n: i64) -> f32 { powi!(x, n) }
    fn powi(x: f64, n: i64) -> f64 { powi!(x, n) }

    fn lrintf(x: f32) -> i64 { rintf(x) as i64 }
    fn lrint(x: f64) -> i64 { rint(x) as i64 }
    fn llrintf(x: f32) -> i64 { rintf(x) as i64 }
    fn llrint(x: f64) -> i64 { rint(x) as i64 }
    fn lroundf(x: f32) -> i64 { roundf(x) as i64 }
    fn lround(x: f64) -> i64 { round(x) as i64 }
    fn llroundf(x: f32) -> i64 { roundf(x) as i64 }
    fn llround(x: f64) -> i64 { round(x) as i64 }

    fn scalblnf(x: f32, n: i64) -> f32 { single::scalbln(x, n) }
    fn scalbln(x: f64, n: i64) -> f64 { double::scalbln(x, n) }

    fn frexp_fractionf(x: f32) -> f32 { frexpf(x).0 }
    fn frexp_fraction(x: f64) -> f64 { frexp(x).0 }
    fn frexp_exponentf(x: f32) -> i64 { frexpf(x).1.into() }
    fn frexp_exponent(x: f64) -> i64 { frexp(x).1.into() }
    fn modf_fractionf(x: f32) -> f32 { modff(x).0 }
    fn modf_fraction(x: f64) -> f64 { modf(x).0 }

    fn sinpif(x: f32) -> f32 { sinpi(x.into()) as f32 }
    fn sinpi(x: f64) -> f64 { sinpi(x) }
    fn cospif(x: f32) -> f32 { cospi(x.into()) as f32 }
    fn cospi(x: f64) -> f64 { cospi(x) }
}

/// The sine of `x` half turns. The reduction to a quarter turn is exact.
fn sinpi(x: f64) -> f64 {
    let near = remainder(x, 2.0);
    match near.abs().min(1.0 - near.abs()) {
        0.0 => 0.0f64.copysign(x),
        angle => sin(PI * angle).copysign(near),
    }
}

fn cospi(x: f64) -> f64 {
    match remainder(x, 2.0).abs() {
        angle if angle < 0.25 => cos(PI * angle),
        angle => sin(PI * (0.5 - angle)),
    }
}
