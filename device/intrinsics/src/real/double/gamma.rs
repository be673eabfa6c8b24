//! The gamma function, as the exponential of its logarithm in twice the precision.

use super::constants::{
    GAMMA_LINEAR, GAMMA_SQUARE, HALF_PI, LN_PI, NEAR_GAMMA, STIRLING, STIRLING_CONSTANT,
};
use super::functions::arithmetic::polynomial;
use super::functions::exponential::fine_exp;
use super::functions::logarithm::fine_log;
use super::functions::pair::Pair;
use super::functions::trigonometric::fine_sincos;
use super::hardware::{floor, ldexp, rint};

const PI: Pair = Pair::new([2.0 * HALF_PI[0], 2.0 * HALF_PI[1]]);

/// The logarithm of the gamma function's size.
#[inline]
pub fn lgamma(x: f64) -> f64 {
    if is_pole(x) || x.is_infinite() {
        return f64::INFINITY;
    }
    match log_gamma(x) {
        Pair { high, .. } if high.is_infinite() => high,
        logarithm => logarithm.rounded(),
    }
}

/// The gamma function.
#[inline]
pub fn tgamma(x: f64) -> f64 {
    match x {
        0.0 | f64::INFINITY => return f64::INFINITY.copysign(x),
        _ if is_pole(x) => return f64::NAN,
        _ => {}
    }
    let (near_one, twos) = fine_exp(log_gamma(x));
    let size = ldexp(near_one.rounded(), twos);
    let is_negative = x < 0.0 && floor(0.5 * floor(x)) != 0.5 * floor(x);
    if is_negative { -size } else { size }
}

#[inline(always)]
fn is_pole(x: f64) -> bool {
    x <= 0.0 && floor(x) == x
}

#[inline(always)]
fn log_gamma(x: f64) -> Pair {
    let is_mirrored = x < -0.5;
    let direct = beyond_poles(if is_mirrored { -x } else { x });
    if !is_mirrored {
        return direct;
    }
    // Euler's reflection: Γ(x) Γ(-x) = -π / (x sin πx).
    let half_turns = (x - rint(x)).abs();
    let (sine, cosine) = fine_sincos(PI.times(half_turns.min(0.5 - half_turns)));
    let sine = if half_turns < 0.25 { sine } else { cosine }.tight();
    (Pair::new(LN_PI) - log_of(sine.times(-x)) - direct).tight()
}

/// For `x` from -1/2 on.
#[inline(always)]
fn beyond_poles(x: f64) -> Pair {
    let whole = rint(x);
    let (offset, is_large) = (x - whole, x >= 10.0);
    // Γ(x) is Γ(2 + offset) times this, or below 2 over it. Stirling's formula needs log x instead.
    let mut factor = Pair::of(1.0);
    if whole < 1.0 {
        factor = Pair::ordered_sum(1.0, x).times(x.abs());
    } else if whole < 2.0 || is_large {
        factor = Pair::of(x);
    } else {
        for step in 2..whole as i32 {
            factor = factor.times(offset + f64::from(step));
        }
    }
    let logarithm = log_of(factor);

    if is_large {
        let inverse = x.recip();
        let rest = Pair::new(STIRLING_CONSTANT)
            .nudged_by(inverse, polynomial(inverse * inverse, STIRLING));
        let leading = logarithm.and(Pair::of(-1.0)).times(x);
        return match leading.high {
            f64::INFINITY => leading,
            _ => leading.and(rest - logarithm.times(0.5)).tight(),
        };
    }
    let cubic = Pair::product(offset, polynomial(offset, NEAR_GAMMA));
    let square = Pair::new(GAMMA_SQUARE).and(cubic).times(offset);
    let near_two = Pair::new(GAMMA_LINEAR).and(square).times(offset);
    (near_two + if whole < 2.0 { -logarithm } else { logarithm }).tight()
}

#[inline(always)]
fn log_of(x: Pair) -> Pair {
    fine_log(x.high).nudged(x.low / x.high)
}
