//! The small steps that all the functions take.

/// Both values are computed, so the lanes of a wave stay together. An `if` would become a branch.
pub use core::hint::select_unpredictable as pick;

use super::hardware::{fma, inverse_root_estimate, reciprocal_estimate};
use super::{Bits, Real};

pub const DIGITS: i32 = Real::MANTISSA_DIGITS as i32;
pub const IS_SINGLE: bool = size_of::<Real>() == 4;
pub const SIGN: Bits = 1 << (Bits::BITS - 1);

/// The value for this type.
pub const fn choose(single: f32, double: f64) -> Real {
    if IS_SINGLE {
        single as Real
    } else {
        double as Real
    }
}

pub const fn two_to(power: i32) -> Real {
    Real::from_bits(((power + Real::MAX_EXP - 1) as Bits) << (DIGITS - 1))
}

/// Horner's rule. The constant term comes first.
#[inline(always)]
pub fn polynomial<const N: usize>(x: Real, coefficients: [Real; N]) -> Real {
    let (mut sum, mut at) = (coefficients[N - 1], N - 1);
    while at > 0 {
        at -= 1;
        sum = fma(sum, x, coefficients[at]);
    }
    sum
}

/// To about one unit in the last place, if both it and `x` are normal.
#[inline(always)]
pub fn reciprocal(x: Real) -> Real {
    let estimate = reciprocal_estimate(x);
    if IS_SINGLE {
        return estimate;
    }
    let error = fma(-x, estimate, 1.0);
    fma(fma(error, error, error), estimate, estimate)
}

/// To about one unit in the last place, if `x` is normal.
#[inline(always)]
pub fn inverse_root(x: Real) -> Real {
    let estimate = inverse_root_estimate(x);
    if IS_SINGLE {
        return estimate;
    }
    let error = fma(-x * estimate, estimate, 1.0);
    fma(error * estimate, fma(error, 0.375, 0.5), estimate)
}

/// A sum with this has no bits after the point, so its lowest bits are an integer's.
pub const SHIFTER: Real = 1.5 * two_to(DIGITS - 1);

/// The integer nearest to `x * y` in both types, if it is below 2^22, or for `f64` 2^31.
#[inline(always)]
pub fn nearest(x: Real, y: Real) -> (Real, i32) {
    let shifted = fma(x, y, SHIFTER);
    let integer = (shifted.to_bits() as i32).wrapping_sub(SHIFTER.to_bits() as i32);
    (shifted - SHIFTER, integer)
}

/// Cuts the size of `x` down to `limit`. A NaN stays.
#[inline(always)]
pub fn bounded(x: Real, limit: Real) -> Real {
    pick(x.abs() > limit, limit.copysign(x), x)
}

/// Changes the sign of `x` if the top bit of `bits` is set.
#[inline(always)]
pub fn flipped(x: Real, bits: Bits) -> Real {
    Real::from_bits(x.to_bits() ^ (bits & SIGN))
}
