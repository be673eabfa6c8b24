//! Exponentials and logarithms from the hardware's estimates.
//!
//! Those to base 2 are the estimates. For another base that error would grow beyond one unit, so the
//! estimate only enters a small correction.

use core::f32::consts::FRAC_1_SQRT_2;

use super::constants::{CENTRED_LOG10_E, LN_2, LN_10, LOG_RATIO, LOG10_2, LOG10_RATIO};
use super::functions::arithmetic::{pick, polynomial};
use super::functions::exponential::LIMIT;
use super::hardware::{exp2_estimate, exponent, fma, ldexp, log2_estimate, rint};

/// 2 to the power `x`.
#[inline]
pub fn exp2(x: f32) -> f32 {
    let (lift, scale) = match x < -126.0 {
        true => (64.0, -64),
        false => (0.0, 0),
    };
    ldexp(exp2_estimate(x + lift), scale)
}

/// The logarithm to base 2.
#[inline]
pub fn log2(x: f32) -> f32 {
    let (scale, lift) = match x < f32::MIN_POSITIVE {
        true => (32, 32.0),
        false => (0, 0.0),
    };
    log2_estimate(ldexp(x, scale)) - lift
}

/// e to the power `x`.
#[inline]
pub fn exp(x: f32) -> f32 {
    power(x, LN_2, 1.0)
}

/// 10 to the power `x`.
#[inline]
pub fn exp10(x: f32) -> f32 {
    power(x, LOG10_2, LN_10[0])
}

/// The power of a base in which 2 has the logarithm `step`.
#[inline(always)]
fn power(x: f32, step: [f32; 2], ln_base: f32) -> f32 {
    // A NaN or a huge number goes on to the correction, and from there to the result.
    let x = pick(x < -LIMIT, -LIMIT, x);
    let in_twos = (x * step[0].recip()).min(LIMIT);
    let count = rint(in_twos);
    let estimate = exp2_estimate(in_twos - count);
    // Near 1 the logarithm is small, and its error with it. So it shows what the estimate missed.
    let near = fma(count, -step[0], x);
    let found = log2_estimate(estimate);
    let missed = fma(in_twos, -step[1], fma(found, -step[0], near));
    // SAFETY: the count has both its bounds, and a minimum is no NaN.
    let twos = unsafe { count.to_int_unchecked() };
    ldexp(fma(estimate * ln_base, missed, estimate), twos)
}

/// The natural logarithm.
#[inline]
pub fn log(x: f32) -> f32 {
    let (count, offset, estimate) = split(x);
    let excess = ratio(estimate, LOG_RATIO) * estimate;
    fma(count, LN_2[0], fma(offset, excess, offset))
}

/// The logarithm to base 10.
#[inline]
pub fn log10(x: f32) -> f32 {
    let (count, offset, estimate) = split(x);
    let excess = fma(ratio(estimate, LOG10_RATIO), estimate, CENTRED_LOG10_E[1]);
    let near = fma(
        offset,
        CENTRED_LOG10_E[0],
        fma(offset, excess, count * LOG10_2[1]),
    );
    fma(count, LOG10_2[0], near)
}

/// For x = 2^count m with m near 1: the count, m - 1, and an estimate of log2(m).
#[inline(always)]
fn split(x: f32) -> (f32, f32, f32) {
    let twos = exponent(x * FRAC_1_SQRT_2);
    let near_one = ldexp(x, -twos);
    (twos as f32, near_one - 1.0, log2_estimate(near_one))
}

/// log(m) / (m - 1) changes slowly with log2(m). This is its change from m = 1, over log2(m).
#[inline(always)]
fn ratio(estimate: f32, [first, rest @ ..]: [f32; 4]) -> f32 {
    // Only for 0 and infinity is the polynomial negative. Its size gives those their logarithms.
    fma(polynomial(estimate, rest).abs(), estimate, first)
}
