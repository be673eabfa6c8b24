//! The remainders, which are exact.

use super::Real;
use super::arithmetic::{DIGITS, flipped, pick, reciprocal};
use super::hardware::{exponent, fma, fraction, ldexp, rint};

/// A quotient of this many bits is never a whole one off, though it comes from a reciprocal.
const BITS_IN_A_STEP: i32 = DIGITS - 4;

/// The remainder of a division that rounds towards zero.
#[inline]
pub fn fmod(x: Real, y: Real) -> Real {
    let divisor = fraction(y.abs());
    let inverse = reciprocal(divisor);
    let reduced = |dividend: Real| fma(-rint(dividend * inverse), divisor, dividend);

    let (mut rest, mut twos) = (fraction(x.abs()), exponent(x) - exponent(y));
    while twos > BITS_IN_A_STEP {
        (rest, twos) = (reduced(ldexp(rest, BITS_IN_A_STEP)), twos - BITS_IN_A_STEP);
    }
    let rest = reduced(ldexp(rest, twos));
    let size = ldexp(pick(rest < 0.0, rest + divisor, rest), exponent(y));
    pick(x.abs() < y.abs(), x, size.copysign(x))
}

/// The remainder of a division that rounds to the nearest integer.
#[inline]
pub fn remainder(x: Real, y: Real) -> Real {
    remquo(x, y).0
}

/// As [`remainder`], with the sign and the low three bits of the quotient.
#[inline]
pub fn remquo(x: Real, y: Real) -> (Real, i32) {
    // A multiple that overflows is beyond `x`, and so changes nothing.
    let (divisor, mut quotient) = (y.abs(), 0);
    let mut rest = fmod(x.abs(), 8.0 * divisor);
    for times in [4, 2, 1] {
        let multiple = times as Real * divisor;
        if rest >= multiple {
            (rest, quotient) = (rest - multiple, quotient + times);
        }
    }
    if 2.0 * rest > divisor || 2.0 * rest == divisor && quotient % 2 == 1 {
        (rest, quotient) = (rest - divisor, quotient + 1);
    }
    let is_negative = x.is_sign_negative() != y.is_sign_negative();
    let quotient = if is_negative { -quotient } else { quotient };
    (flipped(rest, x.to_bits()), quotient)
}
