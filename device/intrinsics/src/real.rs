//! The same functions for `f32` and for `f64`, under one name. They set no `errno`.

/// The functions for `f64`.
pub mod double {
    pub use crate::hardware::double::*;
    pub use libm::{
        acos, asin, asinh, atan, atan2, atanh, cbrt, cos, cosh, erf, erfc, exp2, expm1, fdim, fmod,
        frexp, hypot, ilogb, lgamma, log, log1p, log2, log10, nextafter, pow, remainder, remquo,
        scalbn, sin, sincos, sinh, tan, tanh, tgamma,
    };
    pub use libm::{
        exp2 as quick_exp2, log as quick_log, log2 as quick_log2, log10 as quick_log10,
    };

    pub use crate::exp::{exp, exp as quick_exp};

    /// The integer of the same size.
    pub type Bits = u64;

    /// `libm`'s is up to three units off.
    pub fn exp10(x: f64) -> f64 {
        pow(10.0, x)
    }

    /// `libm`'s gives a number for some arguments below -1.
    pub fn acosh(x: f64) -> f64 {
        if x < 1.0 { f64::NAN } else { libm::acosh(x) }
    }

    /// `x` times 2 to the power `exponent`.
    pub fn scalbln(x: f64, exponent: i64) -> f64 {
        scalbn(x, super::clamped(exponent))
    }
}

/// The functions for `f32`.
pub mod single {
    pub use crate::hardware::single::*;
    pub use libm::{
        acosf as acos, asinf as asin, asinhf as asinh, atan2f as atan2, atanf as atan,
        atanhf as atanh, cbrtf as cbrt, cosf as cos, coshf as cosh, erff as erf, exp2f as exp2,
        expf as exp, expm1f as expm1, fdimf as fdim, fmodf as fmod, frexpf as frexp,
        hypotf as hypot, ilogbf as ilogb, log1pf as log1p, log2f as log2, log10f as log10,
        logf as log, nextafterf as nextafter, powf as pow, remainderf as remainder,
        remquof as remquo, scalbnf as scalbn, sincosf as sincos, sinf as sin, sinhf as sinh,
        tanf as tan, tanhf as tanh,
    };

    /// The integer of the same size.
    pub type Bits = u32;

    /// 10 to the power `x`.
    pub fn exp10(x: f32) -> f32 {
        super::double::exp2(f64::from(x) * core::f64::consts::LOG2_10) as f32
    }

    /// `libm`'s own versions of these are less accurate.
    macro_rules! through_double {
        ($($name:ident),*) => {$(
            /// The function for `f64`, rounded.
            pub fn $name(x: f32) -> f32 {
                super::double::$name(x.into()) as f32
            }
        )*};
    }

    through_double!(acosh, erfc, lgamma, tgamma);

    /// `x` times 2 to the power `exponent`.
    pub fn scalbln(x: f32, exponent: i64) -> f32 {
        scalbn(x, super::clamped(exponent))
    }
}

fn clamped(exponent: i64) -> i32 {
    exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
