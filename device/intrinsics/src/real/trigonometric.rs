//! The sine, the cosine and the tangent. Every lane takes both polynomials, and then chooses.

use core::f64::consts::FRAC_2_PI;

use super::arithmetic::{IS_SINGLE, flipped, nearest, polynomial, two_to};
use super::constants::{COSINE, HALF_PI, SINE};
use super::hardware::fma;
use super::pair::Pair;
use super::{Bits, Real, huge_angles};

/// Below this, three parts of π/2 leave enough bits of the angle nearest to any of its multiples.
const HUGE: Real = two_to(if IS_SINGLE { 17 } else { 30 });

/// The sine.
#[inline]
pub fn sin(x: Real) -> Real {
    sincos(x).0
}

/// The cosine.
#[inline]
pub fn cos(x: Real) -> Real {
    sincos(x).1
}

/// The sine and the cosine.
#[inline(always)]
pub fn sincos(x: Real) -> (Real, Real) {
    let (quarters, angle) = reduce(x.abs());
    let (square, cube, cosine) = first_terms(angle);
    let rest_of_sine = fma(cube, polynomial(square, SINE), angle.low * cosine.high);
    let sine = angle.high + rest_of_sine;
    let cosine = cosine.nudged_by(square * square, polynomial(square, COSINE));
    let (sine, cosine) = match quarters & 1 {
        0 => (sine, cosine.rounded()),
        _ => (cosine.rounded(), sine),
    };
    let halves = |quarters: u32| Bits::from(quarters) << (Bits::BITS - 2);
    (
        flipped(sine, halves(quarters) ^ x.to_bits()),
        flipped(cosine, halves(quarters.wrapping_add(1))),
    )
}

/// The tangent.
#[inline]
pub fn tan(x: Real) -> Real {
    let (quarters, angle) = reduce(x.abs());
    let (sine, cosine) = fine_sincos(angle);
    let (above, below) = match quarters & 1 {
        0 => (sine, cosine),
        _ => (cosine, sine),
    };
    let is_odd = Bits::from(quarters) << (Bits::BITS - 1);
    flipped(above.over(below), is_odd ^ x.to_bits())
}

/// Of an angle up to π/4, to two more bits than a `Real` has.
#[inline(always)]
pub fn fine_sincos(angle: Pair) -> (Pair, Pair) {
    let (square, cube, cosine) = first_terms(angle);
    (
        Pair::fused(cube, polynomial(square, SINE), angle.high).nudged_by(angle.low, cosine.high),
        Pair::fused(square * square, polynomial(square, COSINE), cosine.high).nudged(cosine.low),
    )
}

/// x², x³ and 1 - x²/2.
#[inline(always)]
fn first_terms(x: Pair) -> (Real, Real, Pair) {
    let square = x.high * x.high;
    let cosine = Pair::fused(-0.5 * x.high, x.high, 1.0).nudged_by(-x.high, x.low);
    (square, square * x.high, cosine)
}

/// The nearest number of quarter turns, and the angle from there.
#[inline(always)]
fn reduce(size: Real) -> (u32, Pair) {
    let (count, quarters) = nearest(size, FRAC_2_PI as Real);
    // Cody and Waite's reduction, whose first step is exact.
    let first = fma(count, -HALF_PI[0], size);
    let high = first - count * HALF_PI[1];
    let low = fma(count, -HALF_PI[2], fma(count, -HALF_PI[1], first - high));
    if size >= HUGE {
        return huge_angles::reduce(size);
    }
    (quarters as u32, Pair::new([high, low]))
}
