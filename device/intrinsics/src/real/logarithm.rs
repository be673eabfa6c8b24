//! The logarithms. An argument is a power of two times a number m near 1, and the logarithm of that is
//! 2 atanh(s/2), where s is 2(m - 1) / (m + 1).

use core::f64::consts::FRAC_1_SQRT_2;

use super::Real;
use super::arithmetic::{pick, polynomial, reciprocal};
use super::constants::{FINE_LOG, LN_2, LOG, LOG2_E, LOG10_2, LOG10_E, TWELFTH};
use super::hardware::{exponent, fma, fraction, ldexp};
use super::pair::Pair;

/// The natural logarithm.
#[inline]
pub fn log(x: Real) -> Real {
    let (twos, offset) = split(x);
    let near = series(quotient(offset).0);
    unless_special(x, joined(twos, LN_2, near).rounded())
}

/// The logarithm to base 2.
#[inline]
pub fn log2(x: Real) -> Real {
    let (twos, offset) = split(x);
    let near = series(quotient(offset).0) * Pair::new(LOG2_E);
    unless_special(x, Pair::of(twos as Real).and(near).rounded())
}

/// The logarithm to base 10.
#[inline]
pub fn log10(x: Real) -> Real {
    let (twos, offset) = split(x);
    let near = series(quotient(offset).0) * Pair::new(LOG10_E);
    unless_special(x, joined(twos, LOG10_2, near).rounded())
}

/// `log(1 + x)`, accurate near 0.
#[inline]
pub fn log1p(x: Real) -> Real {
    let sum = Pair::sum(1.0, x);
    unless_special(sum.high, log_of_pair(sum, 0)).copysign(x)
}

/// The logarithm of 2^more_twos x, for a tight `x` that is positive and finite.
#[inline(always)]
pub fn log_of_pair(x: Pair, more_twos: i32) -> Real {
    let (twos, offset) = split(x.high);
    let offset = Pair::ordered_sum(offset, ldexp(x.low, -twos));
    let (s, inverse) = quotient(offset.high);
    let near = series(s.nudged_by(offset.low, inverse * inverse));
    joined(twos + more_twos, LN_2, near).rounded()
}

/// The tight logarithm of a positive, finite number, to 10 more bits than a `Real` has, and for `f64` 12.
#[inline(always)]
pub fn fine_log(x: Real) -> Pair {
    let (twos, offset) = split(x);
    let s = quotient(offset).0;
    let square = Pair::product(s.high, s.high).nudged_by(s.high + s.high, s.low);
    let rest = polynomial(square.high, FINE_LOG);
    let factor =
        Pair::fused(square.high, rest, TWELFTH[0]).nudged(fma(square.low, rest, TWELFTH[1]));
    joined(twos, LN_2, s.and(square * s * factor))
}

/// `usual` if `x` is positive and finite, and otherwise the logarithm of `x`.
#[inline(always)]
pub fn unless_special(x: Real, usual: Real) -> Real {
    let special = pick(x == 0.0, Real::NEG_INFINITY, pick(x < 0.0, Real::NAN, x));
    pick((x > 0.0) & (x < Real::INFINITY), usual, special)
}

/// The power of two, and m - 1.
#[inline(always)]
fn split(x: Real) -> (i32, Real) {
    let twos = exponent(x) - i32::from(fraction(x) < FRAC_1_SQRT_2 as Real);
    (twos, ldexp(x, -twos) - 1.0)
}

/// s, and 2 / (m + 1).
#[inline(always)]
fn quotient(offset: Real) -> (Pair, Real) {
    let inverse = reciprocal(fma(offset, 0.5, 1.0));
    let high = offset * inverse;
    let remainder = fma(-0.5 * offset, high, offset - high);
    (Pair::new([high, remainder * inverse]), inverse)
}

#[inline(always)]
fn series(s: Pair) -> Pair {
    let square = s.high * s.high;
    s.nudged_by(square * s.high, polynomial(square, LOG))
}

/// `twos * step + near`, where `near` is at most half a step.
#[inline(always)]
fn joined(twos: i32, step: [Real; 2], near: Pair) -> Pair {
    let count = twos as Real;
    let high = fma(count, step[0], near.high);
    let lost = fma(count, step[0], -high) + near.high;
    Pair::new([high, lost + fma(count, step[1], near.low)])
}
