//! `expm1`. The 1 is taken off before the scaling, as the power of two that it is there.

use super::constants::FINE_EXP;
use super::functions::arithmetic::{DIGITS, bounded};
use super::functions::exponential::{LIMIT, beyond_linear, reduce};
use super::functions::pair::Pair;
use super::hardware::{fma, ldexp};

/// `exp(x) - 1`, accurate near 0.
#[inline]
pub fn expm1(x: f64) -> f64 {
    let (
        Pair {
            high: near,
            low: rest,
        },
        twos,
    ) = reduce(Pair::of(bounded(x, LIMIT)));
    // Far below 0, all powers of two give -1 alike.
    let twos = twos.max(-DIGITS - 4);
    let lead = Pair::ordered_sum(1.0, ldexp(-1.0, twos.wrapping_neg()));
    let over_near = beyond_linear(near, FINE_EXP);
    // Added to the argument, the rest would be rounded away, which can cost a quarter of a unit.
    let low = fma(rest, fma(near, over_near, 1.0 + near), lead.low);
    let linear = Pair::ordered_sum(lead.high, near).nudged(low);
    ldexp(linear.nudged_by(near, over_near).rounded(), twos).copysign(x)
}
