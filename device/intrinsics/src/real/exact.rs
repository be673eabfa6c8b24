//! The functions that take numbers apart and put them together.

use super::Real;
use super::hardware::{exponent, fraction, ldexp, trunc};

/// The fraction, from a half to below 1, and the power of 2.
#[inline]
pub fn frexp(x: Real) -> (Real, i32) {
    (fraction(x), exponent(x))
}

/// What follows the point, and the integer.
#[inline]
pub fn modf(x: Real) -> (Real, Real) {
    let rest: Real = if x.is_infinite() { 0.0 } else { x - trunc(x) };
    (rest.copysign(x), trunc(x))
}

/// The exponent, with glibc's values for a number that has none.
#[inline]
pub fn ilogb(x: Real) -> i32 {
    match x.abs() {
        Real::INFINITY => i32::MAX,
        size if size > 0.0 => exponent(x) - 1,
        _ => i32::MIN,
    }
}

/// `x` times 2 to the power `twos`.
#[inline]
pub fn scalbn(x: Real, twos: i32) -> Real {
    ldexp(x, twos)
}

/// The same, with a wider exponent.
#[inline]
pub fn scalbln(x: Real, twos: i64) -> Real {
    ldexp(x, twos.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// `x - y`, or 0 if that is negative.
#[inline]
pub fn fdim(x: Real, y: Real) -> Real {
    if x <= y { 0.0 } else { x - y }
}

/// The next number after `x` towards `y`.
#[inline]
pub fn nextafter(x: Real, y: Real) -> Real {
    match x {
        _ if x < y => x.next_up(),
        _ if x > y => x.next_down(),
        _ if x.is_nan() => x,
        _ => y,
    }
}
