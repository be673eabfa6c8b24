//! The exponentials. Each is a power of two times the exponential of at most half of ln 2.

use super::Real;
use super::arithmetic::{bounded, choose, nearest, pick, polynomial};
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
    ldexp(completed(linear, fma(count, -LN_2[1], near)), twos)
}

/// 2 to the power `x`.
#[inline]
pub fn exp2(x: Real) -> Real {
    let x = bounded(x, LIMIT);
    let (count, twos) = nearest(x, 1.0);
    let near = x - count;
    let linear = Pair::fused(near, LN_2[0], 1.0).nudged_by(near, LN_2[1]);
    ldexp(completed(linear, near * LN_2[0]), twos)
}

/// 10 to the power `x`.
#[inline]
pub fn exp10(x: Real) -> Real {
    let x = bounded(x, LIMIT);
    let (count, twos) = nearest(x, 1.0 / LOG10_2[0]);
    let near = fma(count, -LOG10_2[0], x);
    let rest = fma(near, LN_10[1], count * (-LOG10_2[1] * LN_10[0]));
    let linear = Pair::fused(near, LN_10[0], 1.0).nudged(rest);
    ldexp(completed(linear, fma(near, LN_10[0], rest)), twos)
}

/// Adds the terms of exp(x) from the square on to those before.
#[inline(always)]
fn completed(linear: Pair, x: Real) -> Real {
    linear.nudged_by(x, beyond_linear(x, EXP)).rounded()
}

/// (exp(x) - 1 - x) / x.
#[inline(always)]
pub fn beyond_linear<const N: usize>(x: Real, coefficients: [Real; N]) -> Real {
    fma(x * x, polynomial(x, coefficients), 0.5 * x)
}

/// `(near, twos)` such that exp(x) is 2^twos exp(near). `x` is within [`LIMIT`], and `near` is not tight.
#[inline(always)]
pub fn reduce(x: Pair) -> (Pair, i32) {
    let (count, twos) = nearest(x.high, LOG2_E[0]);
    let near = [fma(count, -LN_2[0], x.high), fma(count, -LN_2[1], x.low)];
    (Pair::new(near), twos)
}

/// exp(near) - 1, to five more bits than a `Real` has. It is not tight.
#[inline(always)]
pub fn fine_excess(near: Pair) -> Pair {
    let (x, rest) = (near.high, near.low);
    let quadratic = Pair::fused(0.5 * x, x, x);
    let excess = quadratic.nudged(fma(rest, quadratic.high, rest));
    excess.nudged_by(x * x * x, polynomial(x, FINE_EXP))
}

/// `(near_one, twos)` such that exp(x) is 2^twos near_one, for any `x`. That is not tight.
#[inline(always)]
pub fn fine_exp(x: Pair) -> (Pair, i32) {
    let low = pick(x.high.abs() > LIMIT, 0.0, x.low);
    let (near, twos) = reduce(Pair::new([bounded(x.high, LIMIT), low]));
    (Pair::of(1.0).and(fine_excess(near.tight())), twos)
}
