//! The hyperbolic functions and their inverses: their definitions, in twice the precision.

use super::Real;
use super::arithmetic::{DIGITS, bounded, choose, pick, two_to};
use super::exponential::{LIMIT, fine_excess, reduce};
use super::hardware::ldexp;
use super::logarithm::{log_of_pair, unless_special};
use super::pair::Pair;

/// Below this an odd function is its argument, and a pair around 1 would hold too little of that.
const TINY: Real = two_to(-DIGITS / 2 - 1);
/// Above this, 1 is nothing beside the square.
const LARGE: Real = two_to(DIGITS / 2 + 4);

/// The hyperbolic sine.
#[inline]
pub fn sinh(x: Real) -> Real {
    let size = half_sum(x.abs(), -1.0);
    pick(x.abs() < TINY, x, size.copysign(x))
}

/// The hyperbolic cosine.
#[inline]
pub fn cosh(x: Real) -> Real {
    half_sum(x.abs(), 1.0)
}

/// (exp(size) + sign exp(-size)) / 2.
#[inline(always)]
fn half_sum(size: Real, sign: Real) -> Real {
    let (near, twos) = reduce(Pair::of(bounded(size, LIMIT)));
    let rising = Pair::of(1.0).and(fine_excess(near.tight())).tight();
    let falling = Pair::of(ldexp(sign, twos.wrapping_mul(-2))) / rising;
    ldexp(rising.and(falling).rounded(), twos.wrapping_sub(1))
}

/// The hyperbolic tangent.
#[inline]
pub fn tanh(x: Real) -> Real {
    // It is m / (m + 2), where m is exp(2x) - 1.
    let doubled = bounded(2.0 * x.abs(), choose(20.0, 40.0));
    // Where the reduced argument is far from tight, the result is nearly 1 in any case.
    let (near, twos) = reduce(Pair::of(doubled));
    let (excess, scale) = (fine_excess(near), ldexp(1.0, twos));
    let above = Pair::fused(scale, excess.high, scale - 1.0).nudged_by(scale, excess.low);
    let below = Pair::ordered_sum(above.high.max(2.0), above.high.min(2.0)).nudged(above.low);
    above.over(below).copysign(x)
}

/// The inverse of `sinh`.
#[inline]
pub fn asinh(x: Real) -> Real {
    let size = x.abs();
    let area = log_with_root(size, Pair::fused(size, size, 1.0));
    pick((size >= TINY) & size.is_finite(), area.copysign(x), x)
}

/// The inverse of `cosh`.
#[inline]
pub fn acosh(x: Real) -> Real {
    let square = Pair::product(x, x);
    let area = log_with_root(x, square.and(Pair::of(-1.0)).tight());
    pick(x >= 1.0, pick(x.is_finite(), area, x), Real::NAN)
}

/// log(x + sqrt(radicand)), where the radicand is within 1 of x².
#[inline(always)]
fn log_with_root(x: Real, radicand: Pair) -> Real {
    let sum = Pair::of(x) + radicand.root();
    log_of_pair(pick(x > LARGE, Pair::of(x), sum), (x > LARGE).into())
}

/// The inverse of `tanh`.
#[inline]
pub fn atanh(x: Real) -> Real {
    let size = x.abs();
    let below = Pair::ordered_sum(1.0, -size);
    let area = 0.5 * log_of_pair(Pair::ordered_sum(1.0, size) / below, 0);
    // The divisor decides whether the result is infinite or none.
    let area = unless_special(below.high, area);
    pick(size < TINY, x, area.copysign(x))
}
