//! Payne and Hanek's reduction of a huge angle, in registers.
//!
//! The angle is an integer times a power of two. Of its product with 2/π, only two bits before the
//! point and those just after it matter, and those come from a short window of the bits of 2/π.

use super::arithmetic::{DIGITS, IS_SINGLE, two_to};
use super::constants::HALF_PI;
use super::pair::Pair;
use super::{Bits, Real};
use crate::real::coefficients::{PLACES, TWO_OVER_PI};

/// The window has 192 bits, and so has the product.
const PLACES_OF_PRODUCT: i32 = 190;

/// Below this, three parts of π/2 leave enough bits of the angle nearest to any of its multiples.
pub const HUGE: Real = two_to(if IS_SINGLE { 17 } else { 30 });

/// The nearest number of quarter turns, and the angle from there.
///
/// # Safety
/// `size` is at least [`HUGE`].
#[inline(always)]
pub unsafe fn reduce(size: Real) -> (u32, Pair) {
    const LEADING_BIT: Bits = 1 << (DIGITS - 1);
    let integer = size.to_bits() & (LEADING_BIT - 1) | LEADING_BIT;
    let twos = (size.to_bits() >> (DIGITS - 1)) as i32 + 2 - Real::MAX_EXP - DIGITS;

    let unused_bits = (PLACES - PLACES_OF_PRODUCT - twos) as u32;
    let start = (unused_bits + 7) as usize / 8;
    let factor = u128::from(integer << (unused_bits.wrapping_neg() % 8));
    // SAFETY: the least size starts at byte 125, and an infinity at byte 1.
    let window = unsafe {
        TWO_OVER_PI
            .as_ptr()
            .add(start)
            .cast::<[u64; 3]>()
            .read_unaligned()
    };
    let [low, middle, high] = window.map(|word| u128::from(u64::from_le(word)));
    let carried = match IS_SINGLE {
        true => 0,
        false => (factor * low) >> 64,
    };
    let turns = (factor.wrapping_mul(middle | high << 64)).wrapping_add(carried);

    let quarters = ((turns >> 96) as u32).wrapping_add(1 << 29) >> 30;
    let angle = as_fraction((turns << 2) as i128) * Pair::new([HALF_PI[0], HALF_PI[1]]);
    (quarters, angle)
}

/// A number from -1/2 to 1/2, whose bits all follow the point. Many of them may be leading zeros or ones.
#[inline(always)]
fn as_fraction(bits: i128) -> Pair {
    const WIDTH: i32 = if IS_SINGLE { 24 } else { 32 };
    let piece = |count: i32| {
        let word = (bits >> (128 - count * WIDTH)) as u32 & (u32::MAX >> (32 - WIDTH));
        word as Real * two_to(-count * WIDTH)
    };
    let first = (bits >> (128 - WIDTH)) as i32 as Real * two_to(-WIDTH);
    let sum = Pair::ordered_sum(first, piece(2)).and(Pair::of(piece(3)));
    if IS_SINGLE { sum } else { sum.nudged(piece(4)) }.tight()
}
