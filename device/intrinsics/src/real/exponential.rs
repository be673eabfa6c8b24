//! The exponentials. Each is a power of two times the exponential of at most half of ln 2.

use super::Real;
use super::arithmetic::{DIGITS, IS_SINGLE, bounded, choose, nearest, polynomial};
use super::constants::{EXP, FINE_EXP, LN_2, LN_10, LOG2_E, LOG10_2};
use super::hardware::{fma, ldexp};
use super::pair::Pair;

/// Beyond this size every exponential is 0 or infinite.
pub const LIMIT: Real = choose(160.0, 1100.0);

/// e to the power `x`.
#[inline]
pub fn exp(x: Real) -> Real {
    let x = bounded(x, LIMIT);
    let (count, twos) = nearest(x, LOG2_E[0]);
    let near = fma(count, -LN_2[0], x);
    let linear = Pair::ordered_sum(1.0, near).nudged_by(count, -LN_2[1]);
    ldexp(completed(linear, fma(count, -LN_2[1], near), EXP), twos)
}

/// 2 to the power `x`.
#[inline]
pub fn exp2(x: Real) -> Real {
    let x = bounded(x, LIMIT);
    let (count, twos) = nearest(x, 1.0);
    let near = x - count;
    let linear = Pair::fused(near, LN_2[0], 1.0).nudged_by(near, LN_2[1]);
    ldexp(completed(linear, near * LN_2[0], EXP), twos)
}

/// 10 to the power `x`.
#[inline]
pub fn exp10(x: Real) -> Real {
    let x = bounded(x, LIMIT);
    let (count, twos) = nearest(x, 1.0 / LOG10_2[0]);
    let near = fma(count, -LOG10_2[0], x);
    let rest = fma(near, LN_10[1], count * (-LOG10_2[1] * LN_10[0]));
    let linear = Pair::fused(near, LN_10[0], 1.0).nudged(rest);
    ldexp(completed(linear, fma(near, LN_10[0], rest), EXP), twos)
}

/// `exp(x) - 1`, accurate near 0.
#[inline]
pub fn expm1(x: Real) -> Real {
    let within = bounded(x, LIMIT);
    let (count, twos) = nearest(within, LOG2_E[0]);
    let near = fma(count, -LN_2[0], within);
    // The 1 is taken off before the scaling. Far below 0, all powers of two give -1 alike.
    let twos = twos.max(-DIGITS - 4);
    let lead = Pair::ordered_sum(1.0, ldexp(-1.0, twos.wrapping_neg()));
    let linear = Pair::ordered_sum(lead.high, near);
    let scaled = if IS_SINGLE {
        let linear = linear.nudged(fma(count, -LN_2[1], lead.low));
        completed(linear, fma(count, -LN_2[1], near), FINE_EXP)
    } else {
        // This type's ln 2 lacks so much that a rounded argument would cost a quarter of a unit.
        let (rest, over_x) = (count * -LN_2[1], beyond_linear(near, FINE_EXP));
        let linear = linear.nudged(fma(rest, fma(near, over_x, 1.0 + near), lead.low));
        linear.nudged_by(near, over_x).rounded()
    };
    ldexp(scaled, twos).copysign(x)
}

/// Adds the terms of exp(x) from the square on to those before.
#[inline(always)]
fn completed<const N: usize>(linear: Pair, x: Real, coefficients: [Real; N]) -> Real {
    linear.nudged_by(x, beyond_linear(x, coefficients)).rounded()
}

/// (exp(x) - 1 - x) / x.
#[inline(always)]
fn beyond_linear<const N: usize>(x: Real, coefficients: [Real; N]) -> Real {
    fma(x * x, polynomial(x, coefficients), 0.5 * x)
}

/// `(excess, twos)` such that exp(x) is 2^twos (1 + excess), to five more bits than a `Real` has.
/// The excess is not tight. `x` is within [`LIMIT`].
#[inline(always)]
pub fn fine_excess(x: Pair) -> (Pair, i32) {
    let (count, twos) = nearest(x.high, LOG2_E[0]);
    let near = Pair::ordered_sum(fma(count, -LN_2[0], x.high), fma(count, -LN_2[1], x.low));
    let (x, rest) = (near.high, near.low);
    let quadratic = Pair::fused(0.5 * x, x, x);
    let excess = quadratic.nudged(fma(rest, quadratic.high, rest));
    (excess.nudged_by(x * x * x, polynomial(x, FINE_EXP)), twos)
}

/// `(near_one, twos)` such that exp(x) is 2^twos near_one, for any `x`. That is not tight.
#[inline(always)]
pub fn fine_exp(x: Pair) -> (Pair, i32) {
    let low = if x.high.abs() > LIMIT { 0.0 } else { x.low };
    let (excess, twos) = fine_excess(Pair::new([bounded(x.high, LIMIT), low]));
    (Pair::of(1.0).and(excess), twos)
}
