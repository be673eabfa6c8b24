//! `<math.h>`.

use core::ffi::{c_char, c_int, c_long, c_longlong};
use core::ptr::null_mut;

use wavelibc_wire::call::errno::{EDOM, ERANGE};

use super::stdlib::strtoul;
use crate::errno::{fail, report};
use crate::libc::types::LongDouble;

/// Defines C's functions for `float`, `double` and `long double`, which is `double` here. `Real` is
/// the type, and `real` the module with its functions.
macro_rules! reals {
    ($($(#[$doc:meta])* pub $($word:ident)+ ($($parameter:tt)*) $(-> $result:ty)? $body:block)*) => {
        reals!(@all float32 f32 single; $({ $(#[$doc])* $($word)+ ($($parameter)*) $(-> $result)? $body })*);
        reals!(@all float64 f64 double; $({ $(#[$doc])* $($word)+ ($($parameter)*) $(-> $result)? $body })*);
    };
    (@all $module:ident $type:ident $real:ident; $($row:tt)*) => {
        pub use self::$module::*;
        #[allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "one type needs it")]
        mod $module {
            use wavelibc_intrinsics::real::$real as real;

            use super::*;

            type Real = $type;
            $(reals!(@one $type $row);)*
        }
    };
    (@one $type:ident { $(#[$doc:meta])* unsafe fn $($rest:tt)* }) => {
        reals!(@form $type { $(#[$doc])* pub unsafe extern "C" fn } $($rest)*);
    };
    (@one $type:ident { $(#[$doc:meta])* fn $($rest:tt)* }) => {
        reals!(@form $type { $(#[$doc])* pub extern "C" fn } $($rest)*);
    };
    (@form f32 { $($head:tt)* } $single:ident $double:ident $long:ident $($rest:tt)*) => {
        $($head)* $single $($rest)*
    };
    (@form f64 { $($head:tt)* } $single:ident $double:ident $long:ident $($rest:tt)*) => {
        $($head)* $double $($rest)*
        #[doc(hidden)]
        $($head)* $long $($rest)*
    };
}

/// Sets `errno` for a NaN or an infinity that no argument explains.
fn checked<T: Copy + Into<f64>, const N: usize>(result: T, arguments: [T; N]) -> T {
    let all = |holds: fn(f64) -> bool| arguments.iter().all(|&each| holds(each.into()));
    if result.into().is_nan() && all(|each| !each.is_nan()) {
        report(EDOM);
    } else if result.into().is_infinite() && all(f64::is_finite) {
        report(ERANGE);
    }
    result
}

/// As [`checked`], for a function that is 0 only if an argument is 0 or infinite, or by underflow.
fn never_zero<T: Copy + Into<f64>, const N: usize>(result: T, arguments: [T; N]) -> T {
    let is_plain = |each: f64| each.is_finite() && each != 0.0;
    if result.into() == 0.0 && arguments.iter().all(|&each| is_plain(each.into())) {
        report(ERANGE);
    }
    checked(result, arguments)
}

reals! {
    /// The arc cosine.
    pub fn acosf acos acosl(x: Real) -> Real { checked(real::acos(x), [x]) }
    /// The arc sine.
    pub fn asinf asin asinl(x: Real) -> Real { checked(real::asin(x), [x]) }
    /// The arc tangent.
    pub fn atanf atan atanl(x: Real) -> Real { real::atan(x) }
    /// The angle of the point (`x`, `y`).
    pub fn atan2f atan2 atan2l(y: Real, x: Real) -> Real { never_zero(real::atan2(y, x), [y, x]) }
    /// The cosine.
    pub fn cosf cos cosl(x: Real) -> Real { checked(real::cos(x), [x]) }
    /// The sine.
    pub fn sinf sin sinl(x: Real) -> Real { checked(real::sin(x), [x]) }
    /// The tangent.
    pub fn tanf tan tanl(x: Real) -> Real { checked(real::tan(x), [x]) }
    /// The inverse of `cosh`.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn acoshf acosh acoshl(x: Real) -> Real { checked(real::acosh(x), [x]) }
    /// The inverse of `sinh`.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn asinhf asinh asinhl(x: Real) -> Real { real::asinh(x) }
    /// The inverse of `tanh`.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn atanhf atanh atanhl(x: Real) -> Real { checked(real::atanh(x), [x]) }
    /// The hyperbolic cosine.
    pub fn coshf cosh coshl(x: Real) -> Real { checked(real::cosh(x), [x]) }
    /// The hyperbolic sine.
    pub fn sinhf sinh sinhl(x: Real) -> Real { checked(real::sinh(x), [x]) }
    /// The hyperbolic tangent.
    pub fn tanhf tanh tanhl(x: Real) -> Real { real::tanh(x) }
    /// The sine and the cosine.
    /// Declared if `GNU`.
    pub unsafe fn sincosf sincos sincosl(x: Real, sine: *mut Real, cosine: *mut Real) {
        let both = real::sincos(x);
        // SAFETY: the caller passes a place for each.
        unsafe { (*sine, *cosine) = (checked(both.0, [x]), both.1) };
    }

    /// e to the power `x`.
    pub fn expf exp expl(x: Real) -> Real { never_zero(real::exp(x), [x]) }
    /// 2 to the power `x`.
    /// Declared if `C >= 1999`.
    pub fn exp2f exp2 exp2l(x: Real) -> Real { never_zero(real::exp2(x), [x]) }
    /// 10 to the power `x`.
    /// Declared if `C >= 2023`.
    pub fn exp10f exp10 exp10l(x: Real) -> Real { never_zero(real::exp10(x), [x]) }
    /// `exp(x) - 1`, accurate near 0.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn expm1f expm1 expm1l(x: Real) -> Real { checked(real::expm1(x), [x]) }
    /// The natural logarithm.
    pub fn logf log logl(x: Real) -> Real { checked(real::log(x), [x]) }
    /// The logarithm to base 2.
    /// Declared if `C >= 1999`.
    pub fn log2f log2 log2l(x: Real) -> Real { checked(real::log2(x), [x]) }
    /// The logarithm to base 10.
    pub fn log10f log10 log10l(x: Real) -> Real { checked(real::log10(x), [x]) }
    /// `log(1 + x)`, accurate near 0.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn log1pf log1p log1pl(x: Real) -> Real { checked(real::log1p(x), [x]) }
    /// `x` to the power `y`.
    pub fn powf pow powl(x: Real, y: Real) -> Real { never_zero(real::pow(x, y), [x, y]) }
    /// The square root.
    pub fn sqrtf sqrt sqrtl(x: Real) -> Real { checked(real::sqrt(x), [x]) }
    /// The cube root.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn cbrtf cbrt cbrtl(x: Real) -> Real { real::cbrt(x) }
    /// The length of (`x`, `y`).
    /// Declared if `C >= 1999 || XOPEN`.
    pub fn hypotf hypot hypotl(x: Real, y: Real) -> Real { checked(real::hypot(x, y), [x, y]) }
    /// The error function.
    /// Declared if `C >= 1999 || XOPEN`.
    pub fn erff erf erfl(x: Real) -> Real { real::erf(x) }
    /// `1 - erf(x)`, accurate for a large `x`.
    /// Declared if `C >= 1999 || XOPEN`.
    pub fn erfcf erfc erfcl(x: Real) -> Real { never_zero(real::erfc(x), [x]) }
    /// The logarithm of the gamma function's size.
    /// Declared if `C >= 1999 || XOPEN`.
    pub fn lgammaf lgamma lgammal(x: Real) -> Real { checked(real::lgamma(x), [x]) }
    /// The gamma function.
    /// Declared if `C >= 1999`.
    pub fn tgammaf tgamma tgammal(x: Real) -> Real { never_zero(real::tgamma(x), [x]) }

    /// Rounds up.
    pub fn ceilf ceil ceill(x: Real) -> Real { real::ceil(x) }
    /// Rounds down.
    pub fn floorf floor floorl(x: Real) -> Real { real::floor(x) }
    /// Rounds towards zero.
    /// Declared if `C >= 1999`.
    pub fn truncf trunc truncl(x: Real) -> Real { real::trunc(x) }
    /// Rounds to the nearest integer, and halves away from zero.
    /// Declared if `C >= 1999`.
    pub fn roundf round roundl(x: Real) -> Real { real::round(x) }
    /// Rounds to the nearest integer, and halves to the even one.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn rintf rint rintl(x: Real) -> Real { real::rint(x) }
    /// The same as `rint`.
    /// Declared if `C >= 1999`.
    pub fn nearbyintf nearbyint nearbyintl(x: Real) -> Real { real::rint(x) }
    /// As `rint`, with an integer as its result.
    /// Declared if `C >= 1999`.
    pub fn lrintf lrint lrintl(x: Real) -> c_long { real::rint(x) as c_long }
    /// As `rint`, with an integer as its result.
    /// Declared if `C >= 1999`.
    pub fn llrintf llrint llrintl(x: Real) -> c_longlong { real::rint(x) as c_longlong }
    /// As `round`, with an integer as its result.
    /// Declared if `C >= 1999`.
    pub fn lroundf lround lroundl(x: Real) -> c_long { real::round(x) as c_long }
    /// As `round`, with an integer as its result.
    /// Declared if `C >= 1999`.
    pub fn llroundf llround llroundl(x: Real) -> c_longlong { real::round(x) as c_longlong }
    /// The remainder of a division that rounds towards zero.
    pub fn fmodf fmod fmodl(x: Real, y: Real) -> Real { checked(real::fmod(x, y), [x, y]) }
    /// The remainder of a division that rounds to the nearest integer.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn remainderf remainder remainderl(x: Real, y: Real) -> Real { checked(real::remainder(x, y), [x, y]) }
    /// As `remainder`, with the sign and the low three bits of the quotient.
    /// Declared if `C >= 1999`.
    pub unsafe fn remquof remquo remquol(x: Real, y: Real, quotient: *mut c_int) -> Real {
        let (remainder, bits) = real::remquo(x, y);
        // SAFETY: the caller passes a place for it.
        unsafe { *quotient = bits % 8 };
        remainder
    }
    /// The fraction. It stores the integer.
    pub unsafe fn modff modf modfl(x: Real, integer: *mut Real) -> Real {
        let (fraction, whole) = real::modf(x);
        // SAFETY: the caller passes a place for it.
        unsafe { *integer = whole };
        fraction
    }

    /// The fraction, from a half to below 1. It stores the power of 2.
    pub unsafe fn frexpf frexp frexpl(x: Real, exponent: *mut c_int) -> Real {
        let (fraction, power) = real::frexp(x);
        // SAFETY: the caller passes a place for it.
        unsafe { *exponent = power };
        fraction
    }
    /// `x` times 2 to the power `n`.
    pub fn ldexpf ldexp ldexpl(x: Real, n: c_int) -> Real { never_zero(real::scalbn(x, n), [x]) }
    /// The same as `ldexp`.
    /// Declared if `C >= 1999`.
    pub fn scalbnf scalbn scalbnl(x: Real, n: c_int) -> Real { never_zero(real::scalbn(x, n), [x]) }
    /// As `ldexp`, with a wider exponent.
    /// Declared if `C >= 1999`.
    pub fn scalblnf scalbln scalblnl(x: Real, n: c_long) -> Real { never_zero(real::scalbln(x, n), [x]) }
    /// The exponent, as an integer.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn ilogbf ilogb ilogbl(x: Real) -> c_int {
        match real::ilogb(x) {
            exponent @ (c_int::MIN | c_int::MAX) => fail(EDOM, exponent),
            exponent => exponent,
        }
    }
    /// The exponent.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn logbf logb logbl(x: Real) -> Real {
        match x {
            0.0 => Real::NEG_INFINITY,
            _ if x.is_finite() => real::ilogb(x) as Real,
            _ => x.abs(),
        }
    }
    /// The next number after `x` towards `y`.
    /// Declared if `C >= 1999 || XOPEN >= 420`.
    pub fn nextafterf nextafter nextafterl(x: Real, y: Real) -> Real {
        let next = real::nextafter(x, y);
        stepped(x.into(), y.into(), next.is_normal());
        next
    }
    /// As `nextafter`, with a `long double` as its goal.
    /// Declared if `C >= 1999`.
    pub fn nexttowardf nexttoward nexttowardl(x: Real, y: LongDouble) -> Real {
        let next = match f64::from(x) {
            from if from < y => x.next_up(),
            from if from > y => x.next_down(),
            _ if x.is_nan() => x,
            _ => y as Real,
        };
        stepped(x.into(), y, next.is_normal());
        next
    }

    /// The absolute value.
    pub fn fabsf fabs fabsl(x: Real) -> Real { x.abs() }
    /// `x` with the sign of `y`.
    /// Declared if `C >= 1999`.
    pub fn copysignf copysign copysignl(x: Real, y: Real) -> Real { x.copysign(y) }
    /// `x - y`, or 0 if that is negative.
    /// Declared if `C >= 1999`.
    pub fn fdimf fdim fdiml(x: Real, y: Real) -> Real { checked(real::fdim(x, y), [x, y]) }
    /// The greater one that is a number.
    /// Declared if `C >= 1999`.
    pub fn fmaxf fmax fmaxl(x: Real, y: Real) -> Real { x.max(y) }
    /// The lesser one that is a number.
    /// Declared if `C >= 1999`.
    pub fn fminf fmin fminl(x: Real, y: Real) -> Real { x.min(y) }
    /// `x * y + z`, rounded once.
    /// Declared if `C >= 1999`.
    pub fn fmaf fma fmal(x: Real, y: Real, z: Real) -> Real { real::fma(x, y, z) }
    /// A quiet NaN. If the text is a number, that is its payload.
    /// Declared if `C >= 1999`.
    pub unsafe fn nanf nan nanl(payload: *const c_char) -> Real {
        // SAFETY: the caller passes a C string.
        let payload = unsafe { payload_of(payload) } & ((1 << (Real::MANTISSA_DIGITS - 2)) - 1);
        Real::from_bits(Real::NAN.to_bits() | payload as real::Bits)
    }
}

/// As in glibc, a step that ends beyond the normal numbers is an error, unless it starts from 0.
fn stepped(from: f64, goal: f64, is_normal: bool) {
    if !is_normal && from != 0.0 && (from - goal).abs() > 0.0 {
        report(ERANGE);
    }
}

/// # Safety
/// `text` is a C string.
unsafe fn payload_of(text: *const c_char) -> u64 {
    let mut end = null_mut();
    // SAFETY: the caller's promise, and the end lies within the string.
    unsafe {
        let number = strtoul(text, &raw mut end, 0);
        if (*text as u8).is_ascii_digit() && *end == 0 {
            number
        } else {
            0
        }
    }
}
