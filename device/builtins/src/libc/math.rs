//! `<math.h>`.

use core::ffi::{c_char, c_int, c_long, c_longlong};
use core::ptr::null_mut;

use super::stdlib::strtoul;
use crate::bridge::{fail, set_errno};
use crate::real::{LongDouble, reals};
use crate::wire::call::errno::{EDOM, ERANGE};

/// Sets `errno` for a NaN or an infinity that no argument explains.
fn checked<T: Copy + Into<f64>, const N: usize>(result: T, arguments: [T; N]) -> T {
    let all = |holds: fn(f64) -> bool| arguments.iter().all(|&each| holds(each.into()));
    if result.into().is_nan() && all(|each| !each.is_nan()) {
        set_errno(EDOM);
    } else if result.into().is_infinite() && all(f64::is_finite) {
        set_errno(ERANGE);
    }
    result
}

/// As [`checked`], for a function that is 0 only if an argument is 0 or infinite, or by underflow.
fn never_zero<T: Copy + Into<f64>, const N: usize>(result: T, arguments: [T; N]) -> T {
    let is_plain = |each: f64| each.is_finite() && each != 0.0;
    if result.into() == 0.0 && arguments.iter().all(|&each| is_plain(each.into())) {
        set_errno(ERANGE);
    }
    checked(result, arguments)
}

reals! {
    /// The arc cosine.
    fn acosf acos acosl(x: Real) -> Real { checked(real::acos(x), [x]) }
    /// The arc sine.
    fn asinf asin asinl(x: Real) -> Real { checked(real::asin(x), [x]) }
    /// The arc tangent.
    fn atanf atan atanl(x: Real) -> Real { real::atan(x) }
    /// The angle of the point (`x`, `y`).
    fn atan2f atan2 atan2l(y: Real, x: Real) -> Real { never_zero(real::atan2(y, x), [y, x]) }
    /// The cosine.
    fn cosf cos cosl(x: Real) -> Real { checked(real::cos(x), [x]) }
    /// The sine.
    fn sinf sin sinl(x: Real) -> Real { checked(real::sin(x), [x]) }
    /// The tangent.
    fn tanf tan tanl(x: Real) -> Real { checked(real::tan(x), [x]) }
    /// The inverse of `cosh`.
    fn acoshf acosh acoshl(x: Real) -> Real { checked(real::acosh(x), [x]) }
    /// The inverse of `sinh`.
    fn asinhf asinh asinhl(x: Real) -> Real { real::asinh(x) }
    /// The inverse of `tanh`.
    fn atanhf atanh atanhl(x: Real) -> Real { checked(real::atanh(x), [x]) }
    /// The hyperbolic cosine.
    fn coshf cosh coshl(x: Real) -> Real { checked(real::cosh(x), [x]) }
    /// The hyperbolic sine.
    fn sinhf sinh sinhl(x: Real) -> Real { checked(real::sinh(x), [x]) }
    /// The hyperbolic tangent.
    fn tanhf tanh tanhl(x: Real) -> Real { real::tanh(x) }
    /// The sine and the cosine.
    fn sincosf sincos sincosl(x: Real, sine: &mut Real, cosine: &mut Real) {
        (*sine, *cosine) = real::sincos(x);
        checked(*sine, [x]);
    }

    /// e to the power `x`.
    fn expf exp expl(x: Real) -> Real { never_zero(real::quick_exp(x), [x]) }
    /// 2 to the power `x`.
    fn exp2f exp2 exp2l(x: Real) -> Real { never_zero(real::quick_exp2(x), [x]) }
    /// 10 to the power `x`.
    fn exp10f exp10 exp10l(x: Real) -> Real { never_zero(real::exp10(x), [x]) }
    /// `exp(x) - 1`, accurate near 0.
    fn expm1f expm1 expm1l(x: Real) -> Real { checked(real::expm1(x), [x]) }
    /// The natural logarithm.
    fn logf log logl(x: Real) -> Real { checked(real::quick_log(x), [x]) }
    /// The logarithm to base 2.
    fn log2f log2 log2l(x: Real) -> Real { checked(real::quick_log2(x), [x]) }
    /// The logarithm to base 10.
    fn log10f log10 log10l(x: Real) -> Real { checked(real::quick_log10(x), [x]) }
    /// `log(1 + x)`, accurate near 0.
    fn log1pf log1p log1pl(x: Real) -> Real { checked(real::log1p(x), [x]) }
    /// `x` to the power `y`.
    fn powf pow powl(x: Real, y: Real) -> Real { never_zero(real::pow(x, y), [x, y]) }
    /// The square root.
    fn sqrtf sqrt sqrtl(x: Real) -> Real { checked(real::sqrt(x), [x]) }
    /// The cube root.
    fn cbrtf cbrt cbrtl(x: Real) -> Real { real::cbrt(x) }
    /// The length of (`x`, `y`).
    fn hypotf hypot hypotl(x: Real, y: Real) -> Real { checked(real::hypot(x, y), [x, y]) }
    /// The error function.
    fn erff erf erfl(x: Real) -> Real { real::erf(x) }
    /// `1 - erf(x)`, accurate for a large `x`.
    fn erfcf erfc erfcl(x: Real) -> Real { never_zero(real::erfc(x), [x]) }
    /// The logarithm of the gamma function's size.
    fn lgammaf lgamma lgammal(x: Real) -> Real { checked(real::lgamma(x), [x]) }
    /// The gamma function.
    fn tgammaf tgamma tgammal(x: Real) -> Real { never_zero(real::tgamma(x), [x]) }

    /// Rounds up.
    fn ceilf ceil ceill(x: Real) -> Real { real::ceil(x) }
    /// Rounds down.
    fn floorf floor floorl(x: Real) -> Real { real::floor(x) }
    /// Rounds towards zero.
    fn truncf trunc truncl(x: Real) -> Real { real::trunc(x) }
    /// Rounds to the nearest integer, and halves away from zero.
    fn roundf round roundl(x: Real) -> Real { real::round(x) }
    /// Rounds to the nearest integer, and halves to the even one.
    fn rintf rint rintl(x: Real) -> Real { real::rint(x) }
    /// The same as `rint`.
    fn nearbyintf nearbyint nearbyintl(x: Real) -> Real { real::rint(x) }
    /// As `rint`, with an integer as its result.
    fn lrintf lrint lrintl(x: Real) -> c_long { real::rint(x) as c_long }
    /// As `rint`, with an integer as its result.
    fn llrintf llrint llrintl(x: Real) -> c_longlong { real::rint(x) as c_longlong }
    /// As `round`, with an integer as its result.
    fn lroundf lround lroundl(x: Real) -> c_long { real::round(x) as c_long }
    /// As `round`, with an integer as its result.
    fn llroundf llround llroundl(x: Real) -> c_longlong { real::round(x) as c_longlong }
    /// The remainder of a division that rounds towards zero.
    fn fmodf fmod fmodl(x: Real, y: Real) -> Real { checked(real::fmod(x, y), [x, y]) }
    /// The remainder of a division that rounds to the nearest integer.
    fn remainderf remainder remainderl(x: Real, y: Real) -> Real { checked(real::remainder(x, y), [x, y]) }
    /// As `remainder`, with the sign and the low three bits of the quotient.
    fn remquof remquo remquol(x: Real, y: Real, quotient: &mut c_int) -> Real {
        let (remainder, bits) = real::remquo(x, y);
        *quotient = bits % 8;
        remainder
    }
    /// The fraction. It stores the integer.
    fn modff modf modfl(x: Real, integer: &mut Real) -> Real {
        *integer = real::trunc(x);
        (if x.is_infinite() { 0.0 } else { x - *integer } as Real).copysign(x)
    }

    /// The fraction, from a half to below 1. It stores the power of 2.
    fn frexpf frexp frexpl(x: Real, exponent: &mut c_int) -> Real {
        let (fraction, power) = real::frexp(x);
        *exponent = power;
        fraction
    }
    /// `x` times 2 to the power `n`.
    fn ldexpf ldexp ldexpl(x: Real, n: c_int) -> Real { never_zero(real::scalbn(x, n), [x]) }
    /// The same as `ldexp`.
    fn scalbnf scalbn scalbnl(x: Real, n: c_int) -> Real { never_zero(real::scalbn(x, n), [x]) }
    /// As `ldexp`, with a wider exponent.
    fn scalblnf scalbln scalblnl(x: Real, n: c_long) -> Real { never_zero(real::scalbln(x, n), [x]) }
    /// The exponent, as an integer.
    fn ilogbf ilogb ilogbl(x: Real) -> c_int {
        match real::ilogb(x) {
            exponent @ (c_int::MIN | c_int::MAX) => fail(EDOM, exponent),
            exponent => exponent,
        }
    }
    /// The exponent.
    fn logbf logb logbl(x: Real) -> Real {
        match x {
            0.0 => Real::NEG_INFINITY,
            _ if x.is_finite() => real::ilogb(x) as Real,
            _ => x.abs(),
        }
    }
    /// The next number after `x` towards `y`.
    fn nextafterf nextafter nextafterl(x: Real, y: Real) -> Real {
        let next = real::nextafter(x, y);
        stepped(x.into(), y.into(), next.is_normal());
        next
    }
    /// As `nextafter`, with a `long double` as its goal.
    fn nexttowardf nexttoward nexttowardl(x: Real, y: LongDouble) -> Real {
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
    fn fabsf fabs fabsl(x: Real) -> Real { x.abs() }
    /// `x` with the sign of `y`.
    fn copysignf copysign copysignl(x: Real, y: Real) -> Real { x.copysign(y) }
    /// `x - y`, or 0 if that is negative.
    fn fdimf fdim fdiml(x: Real, y: Real) -> Real { checked(real::fdim(x, y), [x, y]) }
    /// The greater one that is a number.
    fn fmaxf fmax fmaxl(x: Real, y: Real) -> Real { x.max(y) }
    /// The lesser one that is a number.
    fn fminf fmin fminl(x: Real, y: Real) -> Real { x.min(y) }
    /// `x * y + z`, rounded once.
    fn fmaf fma fmal(x: Real, y: Real, z: Real) -> Real { real::fma(x, y, z) }
    /// A quiet NaN. If the text is a number, that is its payload.
    fn nanf nan nanl(payload: *const c_char) -> Real {
        // SAFETY: the caller passes a C string.
        let payload = unsafe { payload_of(payload) } & ((1 << (Real::MANTISSA_DIGITS - 2)) - 1);
        Real::from_bits(Real::NAN.to_bits() | payload as real::Bits)
    }
}

/// As in glibc, a step that ends beyond the normal numbers is an error, unless it starts from 0.
fn stepped(from: f64, goal: f64, is_normal: bool) {
    if !is_normal && from != 0.0 && (from - goal).abs() > 0.0 {
        set_errno(ERANGE);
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
