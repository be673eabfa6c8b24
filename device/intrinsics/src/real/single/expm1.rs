//! `expm1`. The 1 is taken off before the scaling, as the power of two that it is there.

use super::constants::{FINE_EXP, LN_2, LOG2_E};
use super::functions::arithmetic::pick;
use super::functions::exponential::beyond_linear;
use super::functions::pair::Pair;
use super::hardware::{fma, ldexp, median, rint};

/// `exp(x) - 1`, accurate near 0.
#[inline]
pub fn expm1(x: f32) -> f32 {
    // Beyond these the result is -1 or infinite.
    let within = median(x, -20.0, 89.0);
    let count = rint(within * LOG2_E[0]);
    // SAFETY: the median is a small number, even for a NaN.
    let twos: i32 = unsafe { count.to_int_unchecked() };
    let near = fma(count, -LN_2[0], within);
    let lead = Pair::ordered_sum(1.0, ldexp(-1.0, -twos));
    let linear = Pair::ordered_sum(lead.high, near).nudged(fma(count, -LN_2[1], lead.low));
    let whole = fma(count, -LN_2[1], near);
    let scaled = linear.nudged_by(whole, beyond_linear(whole, FINE_EXP));
    pick(x.abs() > 0.0, ldexp(scaled.rounded(), twos), x)
}
