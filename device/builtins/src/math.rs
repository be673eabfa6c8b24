//! `<math.h>`, and the parts of LLVM's intrinsics that have two results.

use core::f64::consts::PI;

use libm::*;

use crate::exp::exp;

/// Exports `libm`'s functions for `float`, `double` and `long double`, which is `double` here.
macro_rules! from_libm {
    ($parameters:tt: $($single:ident $double:ident $long:ident),* $(,)?) => {$(
        from_libm!(@one $parameters $single $single f32);
        from_libm!(@one $parameters $double $double f64);
        from_libm!(@one $parameters $long $double f64);
    )*};
    (@one ($($x:ident),*) $name:ident $function:ident $ty:ty) => {
        builtins! { fn $name($($x: $ty),*) -> $ty { $function($($x),*) } }
    };
}

from_libm! { (x):
    acosf acos acosl, acoshf acosh acoshl, asinf asin asinl, asinhf asinh asinhl,
    atanf atan atanl, atanhf atanh atanhl, cbrtf cbrt cbrtl, cosf cos cosl, coshf cosh coshl,
    erff erf erfl, erfcf erfc erfcl, expf exp expl, exp10f exp10 exp10l, exp2f exp2 exp2l,
    expm1f expm1 expm1l, lgammaf lgamma lgammal, logf log logl, log10f log10 log10l,
    log1pf log1p log1pl, log2f log2 log2l, sinf sin sinl, sinhf sinh sinhl, tanf tan tanl,
    tanhf tanh tanhl, tgammaf tgamma tgammal, truncf trunc truncl,
}

from_libm! { (x, y):
    atan2f atan2 atan2l, fdimf fdim fdiml, fmodf fmod fmodl, hypotf hypot hypotl,
    nextafterf nextafter nextafterl, powf pow powl, remainderf remainder remainderl,
}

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

builtins! {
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

    fn ilogbf(x: f32) -> i32 { ilogbf(x) }
    fn ilogb(x: f64) -> i32 { ilogb(x) }
    fn ilogbl(x: f64) -> i32 { ilogb(x) }
    fn logbf(x: f32) -> f32 { logb(x.into()) as f32 }
    fn logb(x: f64) -> f64 { logb(x) }
    fn logbl(x: f64) -> f64 { logb(x) }
    fn scalblnf(x: f32, n: i64) -> f32 { scalbnf(x, clamped(n)) }
    fn scalbln(x: f64, n: i64) -> f64 { scalbn(x, clamped(n)) }
    fn scalblnl(x: f64, n: i64) -> f64 { scalbn(x, clamped(n)) }
    fn scalbnl(x: f64, n: i32) -> f64 { scalbn(x, n) }

    fn nexttowardf(x: f32, y: f64) -> f32 {
        match y - f64::from(x) {
            step if step > 0.0 => x.next_up(),
            step if step < 0.0 => x.next_down(),
            _ if x.is_nan() => x,
            _ => y as f32,
        }
    }
    fn nexttoward(x: f64, y: f64) -> f64 { nextafter(x, y) }
    fn nexttowardl(x: f64, y: f64) -> f64 { nextafter(x, y) }

    fn remquof(x: f32, y: f32, quotient: &mut i32) -> f32 { split(remquof(x, y), quotient) }
    fn remquo(x: f64, y: f64, quotient: &mut i32) -> f64 { split(remquo(x, y), quotient) }
    fn remquol(x: f64, y: f64, quotient: &mut i32) -> f64 { split(remquo(x, y), quotient) }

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

/// `libm`'s gives a number for some arguments below -1.
fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

fn acoshf(x: f32) -> f32 {
    acosh(x.into()) as f32
}

fn clamped(exponent: i64) -> i32 {
    exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn split<T>((result, second): (T, i32), place: &mut i32) -> T {
    *place = second;
    result
}

fn logb(x: f64) -> f64 {
    match x {
        0.0 => f64::NEG_INFINITY,
        _ if x.is_finite() => ilogb(x).into(),
        _ => x.abs(),
    }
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
