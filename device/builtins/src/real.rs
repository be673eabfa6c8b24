//! The same functions for `f32` and for `f64`, under one name. They set no `errno`.

/// C's `long double`, on a GPU.
pub type LongDouble = f64;

/// Defines C's functions for `float`, `double` and `long double`, which is `double` here. In a body,
/// `Real` is the type, and `real` the module with its functions.
macro_rules! reals {
    ($($(#[$doc:meta])* fn $single:ident $double:ident $long:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {$(
        reals!(@one $single f32 single $parameters $(-> $result)? $body);
        reals!(@one $double f64 double $parameters $(-> $result)? $body);
        reals!(@one $long f64 double $parameters $(-> $result)? $body);
    )*};
    (@one $name:ident $type:ident $module:ident $parameters:tt $(-> $result:ty)? $body:block) => {
        #[allow(dead_code, unused_imports, reason = "not every body needs both")]
        #[allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "one type needs it")]
        const _: () = {
            type Real = $type;
            use $crate::real::$module as real;
            #[unsafe(no_mangle)]
            extern "C" fn $name $parameters $(-> $result)? $body
        };
    };
}

pub(crate) use reals;

pub mod double {
    pub use core::intrinsics::{
        ceilf64 as ceil, floorf64 as floor, fmaf64 as fma, round_ties_even_f64 as rint,
        roundf64 as round, sqrtf64 as sqrt, truncf64 as trunc,
    };

    pub use libm::{
        acos, asin, asinh, atan, atan2, atanh, cbrt, cos, cosh, erf, erfc, exp2, expm1, fdim, fmod,
        frexp, hypot, ilogb, lgamma, log, log1p, log2, log10, nextafter, pow, remainder, remquo,
        scalbn, sin, sincos, sinh, tan, tanh, tgamma,
    };
    pub use libm::{
        exp2 as quick_exp2, log as quick_log, log2 as quick_log2, log10 as quick_log10,
    };

    pub use crate::exp::{exp, exp as quick_exp};

    pub type Bits = u64;

    /// `libm`'s is up to three units off.
    pub fn exp10(x: f64) -> f64 {
        pow(10.0, x)
    }

    /// `libm`'s gives a number for some arguments below -1.
    pub fn acosh(x: f64) -> f64 {
        if x < 1.0 { f64::NAN } else { libm::acosh(x) }
    }

    pub fn scalbln(x: f64, exponent: i64) -> f64 {
        scalbn(x, super::clamped(exponent))
    }
}

/// A `quick_` function is the hardware's on AMD. Elsewhere the builder makes it a call of the plain one.
pub mod single {
    pub use core::intrinsics::{
        ceilf32 as ceil, exp2f32 as quick_exp2, expf32 as quick_exp, floorf32 as floor,
        fmaf32 as fma, log2f32 as quick_log2, log10f32 as quick_log10, logf32 as quick_log,
        round_ties_even_f32 as rint, roundf32 as round, sqrtf32 as sqrt, truncf32 as trunc,
    };

    pub use libm::{
        acosf as acos, asinf as asin, asinhf as asinh, atan2f as atan2, atanf as atan,
        atanhf as atanh, cbrtf as cbrt, cosf as cos, coshf as cosh, erff as erf, exp2f as exp2,
        expf as exp, expm1f as expm1, fdimf as fdim, fmodf as fmod, frexpf as frexp,
        hypotf as hypot, ilogbf as ilogb, log1pf as log1p, log2f as log2, log10f as log10,
        logf as log, nextafterf as nextafter, powf as pow, remainderf as remainder,
        remquof as remquo, scalbnf as scalbn, sincosf as sincos, sinf as sin, sinhf as sinh,
        tanf as tan, tanhf as tanh,
    };

    pub type Bits = u32;

    pub fn exp10(x: f32) -> f32 {
        super::double::exp2(f64::from(x) * core::f64::consts::LOG2_10) as f32
    }

    /// `libm`'s own versions of these are less accurate.
    macro_rules! through_double {
        ($($name:ident),*) => {$(
            pub fn $name(x: f32) -> f32 {
                super::double::$name(x.into()) as f32
            }
        )*};
    }

    through_double!(acosh, erfc, lgamma, tgamma);

    pub fn scalbln(x: f32, exponent: i64) -> f32 {
        scalbn(x, super::clamped(exponent))
    }
}

fn clamped(exponent: i64) -> i32 {
    exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
