//! The inverses of the trigonometric functions.

use super::Real;
use super::arithmetic::{flipped, inverse_root, pick, polynomial, reciprocal, two_to};
use super::constants::{ARC_SINE, ARC_TANGENT, HALF_PI, HALF_PI_FACTORS, QUARTER_PI};
use super::hardware::{exponent, fma, ldexp, rint};
use super::pair::Pair;

/// The arc sine.
#[inline]
pub fn asin(x: Real) -> Real {
    let size = x.abs();
    let (square, excess) = folded_arc_sine(size);
    // π/4 less the root. The root is then taken back from that, so that the difference is exact.
    let inverse = inverse_root(square + Real::MIN_POSITIVE);
    let high = fma(-square, inverse, HALF_PI[0] / 2.0);
    let root = HALF_PI[0] / 2.0 - high;
    let low = fma(-2.0 * root, excess, HALF_PI[1]);
    let far = fma(high, 2.0, fma(fma(root, root, -square), inverse, low));
    pick(size < 0.5, fma(size, excess, size), far).copysign(x)
}

/// The arc cosine.
#[inline]
pub fn acos(x: Real) -> Real {
    // The result is the nearest of 0, π/2 and π, less asin(x) or twice that of a signed root.
    // Products with the side, which is -1, 0 or 1, take fewer instructions than choices would.
    let side = rint(x);
    let (square, excess) = folded_arc_sine(x.abs());
    let inverse = side * inverse_root(square + Real::MIN_POSITIVE);
    let root = square * inverse;
    let linear = fma(root, -2.0, fma(-side, x.abs(), x));
    let low = fma(linear, excess, fma(root, root, -square) * inverse);
    let [first, second] = HALF_PI_FACTORS;
    fma(first, fma(-side, second, second), -(linear + low))
}

/// s² and asin(s)/s - 1. Up to a half, s is `size`. Beyond, asin(size) is π/2 - 2 asin(s).
#[inline(always)]
fn folded_arc_sine(size: Real) -> (Real, Real) {
    let square = (size * size).min(fma(size, -0.5, 0.5));
    (square, square * polynomial(square, ARC_SINE))
}

/// The arc tangent.
#[inline]
pub fn atan(x: Real) -> Real {
    // The point (1, size) is turned back by none, one or two eighths of a turn.
    let size = x.abs();
    let sine = if size <= 0.55 { 0.0 } else { 1.0 };
    let (cosine, eighths, rise) = match size > 2.0 {
        true => (0.0, 2.0, -1.0),
        false => (1.0, sine, size - sine),
    };
    let run = fma(size, sine, cosine).min(two_to(64));
    turned(eighths, rise, run, None).copysign(x)
}

/// The angle of the point (`x`, `y`).
#[inline]
pub fn atan2(y: Real, x: Real) -> Real {
    let is_steep = y.abs() > x.abs();
    let (short, long) = if is_steep { (x, y) } else { (y, x) };
    let (short, long) = match (short.abs(), long.abs()) {
        (Real::INFINITY, Real::INFINITY) => (1.0, 1.0),
        (short, 0.0 | Real::INFINITY) => (0.0 * short, 1.0),
        sizes => sizes,
    };
    // Near 2^8 nothing overflows, and the short side loses only bits that its quotient has no room for.
    let twos = 8 - exponent(long);
    let (short, long) = (ldexp(short, twos), ldexp(long, twos));

    // Beyond a slope of a half, the point is turned back by an eighth of a turn.
    let turn = if short + short > long { 1.0 } else { 0.0 };
    let (rise, run) = (fma(-turn, long, short), Pair::fused(turn, short, long));
    let (axis, mirror) = match (is_steep, x.is_sign_negative()) {
        (true, _) => (2.0, !x.to_bits()),
        (false, true) => (4.0, x.to_bits()),
        (false, false) => (0.0, x.to_bits()),
    };
    let eighths = axis + flipped(turn, mirror);
    turned(eighths, flipped(rise, mirror), run.high, Some(run.low)).copysign(y)
}

/// Eighths of a turn, and the arc tangent of a slope up to 0.55.
#[inline(always)]
fn turned(eighths: Real, rise: Real, run: Real, rest_of_run: Option<Real>) -> Real {
    let (base, inverse) = (eighths * QUARTER_PI[0], reciprocal(run));
    // The slope is taken back from the sum, so that one remainder holds every rounding so far.
    let high = fma(rise, inverse, base);
    let slope = high - base;
    let remainder = fma(-slope, run, rise);
    let missed = rest_of_run.map_or(remainder, |rest| fma(-slope, rest, remainder)) * inverse;
    let square = slope * slope;
    let curve = fma(slope, polynomial(square, ARC_TANGENT), -missed);
    high + fma(square, curve, fma(eighths, QUARTER_PI[1], missed))
}
