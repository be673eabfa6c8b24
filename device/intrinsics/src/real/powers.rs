//! Powers and roots.

use core::hint::cold_path;

use super::arithmetic::{DIGITS, IS_SINGLE, inverse_root, pick, two_to};
use super::exponential::fine_exp;
use super::hardware::{exponent, fma, ldexp, trunc};
use super::logarithm::fine_log;
use super::pair::Pair;
use super::{Bits, Real};
use crate::real::hardware::single::{exp2_estimate, log2_estimate, reciprocal_estimate};

/// `x` to the power `y`.
#[inline]
pub fn pow(x: Real, y: Real) -> Real {
    let (near_one, twos) = fine_exp(fine_log(x.abs()).times(y));
    let of_size = ldexp(near_one.rounded(), twos);
    if (x > 0.0) & (x < Real::INFINITY) & y.is_finite() {
        return of_size;
    }
    cold_path();
    unusual_power(x, y, of_size)
}

/// For a negative `x`, and for the cases of C's annex F. `of_size` is right if both are finite and `x` is not 0.
#[inline(always)]
fn unusual_power(x: Real, y: Real, of_size: Real) -> Real {
    let is_whole = |y: Real| trunc(y) == y;
    let size = x.abs();
    let of_size = if y == 0.0 || x == 1.0 || size == 1.0 && y.is_infinite() {
        return 1.0;
    } else if x.is_nan() || y.is_nan() {
        return x + y;
    } else if size == 0.0 || size.is_infinite() || y.is_infinite() {
        if (size > 1.0) == (y > 0.0) {
            Real::INFINITY
        } else {
            0.0
        }
    } else if is_whole(y) {
        of_size
    } else {
        Real::NAN
    };
    match is_whole(y) && !is_whole(0.5 * y) {
        true => of_size.copysign(x),
        false => of_size,
    }
}

/// The cube root.
#[inline]
pub fn cbrt(x: Real) -> Real {
    // About a third of the exponent, which leaves a cube from a half to 8.
    let twos = (exponent(x) * 0x5555) >> 16;
    let cube = ldexp(x.abs(), -3 * twos);
    let estimate = exp2_estimate(log2_estimate(cube as f32) * (1.0 / 3.0));
    let inverse_slope = Real::from(reciprocal_estimate(estimate * estimate) * (1.0 / 3.0));

    // Newton's steps. In `f64` the first square is exact.
    let mut root = Real::from(estimate);
    if !IS_SINGLE {
        root = fma(fma(-root * root, root, cube), inverse_slope, root);
    }
    let square = Pair::product(root, root);
    let missed = fma(-square.low, root, fma(-square.high, root, cube));
    let root = ldexp(fma(missed, inverse_slope, root), twos);
    pick((x == 0.0) | x.is_infinite(), x, root.copysign(x))
}

/// The length of (`x`, `y`).
#[inline]
pub fn hypot(x: Real, y: Real) -> Real {
    // Between these ends no square overflows, and none that matters loses a bit.
    const LEAST: Real = two_to(Real::MIN_EXP + 2 * DIGITS);
    const MOST: Real = two_to(Real::MAX_EXP - 2);
    let top = |x: Real| (x.to_bits() >> (Bits::BITS - 32)) as u32;
    let mut length = plain_length(x, y);
    if top(fma(x, x, y * y)).wrapping_sub(top(LEAST)) > top(MOST) - top(LEAST) {
        cold_path();
        let (longer, sum) = (x.abs().max(y.abs()), x.abs() + y.abs());
        let twos = exponent(longer);
        let scaled = ldexp(plain_length(ldexp(x, -twos), ldexp(y, -twos)), twos);
        length = pick(longer.is_infinite(), longer, pick(sum == 0.0, sum, scaled));
    }
    length
}

#[inline(always)]
fn plain_length(x: Real, y: Real) -> Real {
    let sum = fma(x, x, y * y);
    let inverse = inverse_root(sum);
    let root = sum * inverse;
    // The remainder comes from the sides themselves, since their sum has been rounded.
    let square = Pair::product(root, root);
    let missed = fma(x, x, fma(y, y, -square.high)) - square.low;
    fma(missed, 0.5 * inverse, root)
}
