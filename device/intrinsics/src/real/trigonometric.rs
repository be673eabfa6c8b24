//! The sine, the cosine and the tangent. Every lane takes both polynomials, and then chooses.

use core::f64::consts::FRAC_2_PI;

use super::arithmetic::{IS_SINGLE, SHIFTER, flipped, pick, polynomial};
use super::constants::{COSINE, COTANGENT, HALF_PI, SINE, THIRD};
use super::hardware::fma;
use super::pair::Pair;
use super::{Bits, Real, huge_angles};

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
    let (sine, cosine) = if IS_SINGLE {
        quick_sincos(angle)
    } else {
        let (sine, cosine) = fine_sincos(angle);
        (sine.rounded(), cosine.rounded())
    };
    let is_even = quarters & 1 == 0;
    let (sine, cosine) = (pick(is_even, sine, cosine), pick(is_even, cosine, sine));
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
    // The tangent and the cotangent are both quotients of x and x cot x, which converges quickly.
    let square = squared(angle);
    let product = Pair::fused(square, -THIRD, 1.0).nudged_by(square, polynomial(square, COTANGENT));
    let is_even = quarters & 1 == 0;
    let size = pick(is_even, angle, product).over(pick(is_even, product, angle));
    let is_odd = Bits::from(quarters) << (Bits::BITS - 1);
    flipped(size, is_odd ^ x.to_bits())
}

/// Of an angle up to π/4, to 0.9 units in the last place.
#[inline(always)]
fn quick_sincos(x: Pair) -> (Real, Real) {
    let square = squared(x);
    let sine = x.nudged_by(square * x.high, polynomial(square, SINE));
    let curve = fma(square, polynomial(square, COSINE), -0.5);
    (sine.rounded(), fma(square, curve, 1.0))
}

/// The same to a third of a unit, before they are rounded. They are not tight.
#[inline(always)]
pub fn fine_sincos(x: Pair) -> (Pair, Pair) {
    let square = x.high * x.high;
    let cosine = Pair::fused(-0.5 * x.high, x.high, 1.0).nudged_by(-x.high, x.low);
    let sine = Pair::new([x.high, x.low * cosine.high]);
    (
        sine.nudged_by(square * x.high, polynomial(square, SINE)),
        cosine.nudged_by(square * square, polynomial(square, COSINE)),
    )
}

#[inline(always)]
fn squared(x: Pair) -> Real {
    fma(x.high, x.high, 2.0 * x.high * x.low)
}

/// A word that ends with the nearest number of quarter turns, and the angle from there.
#[inline(always)]
fn reduce(size: Real) -> (u32, Pair) {
    let mut shifted = fma(size, FRAC_2_PI as Real, SHIFTER);
    // Cody and Waite's reduction, whose first step is exact.
    let count = shifted - SHIFTER;
    let first = fma(count, -HALF_PI[0], size);
    let high = first - count * HALF_PI[1];
    let low = fma(count, -HALF_PI[2], fma(count, -HALF_PI[1], first - high));
    let mut angle = Pair::new([high, low]);
    if size >= huge_angles::HUGE {
        core::hint::cold_path();
        // SAFETY: it has just been compared.
        let (quarters, of_huge) = unsafe { huge_angles::reduce(size) };
        // The product is NaN for an infinity. It also keeps the steps above out of a branch of their own.
        (shifted, angle) = (SHIFTER + quarters as Real, of_huge.nudged_by(low, 0.0));
    }
    (shifted.to_bits() as u32, angle)
}
