//! Numbers of twice the precision, as the sum of two.
//!
//! The exact sums and products are Dekker's and Knuth's. Nothing here guards against overflow.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::Real;
use super::arithmetic::{inverse_root, reciprocal};
use super::hardware::fma;

/// It is *tight* if `low` is no more than a few units in the last place of `high`.
#[derive(Clone, Copy)]
pub struct Pair {
    pub high: Real,
    pub low: Real,
}

impl Pair {
    #[inline(always)]
    pub const fn new([high, low]: [Real; 2]) -> Pair {
        Pair { high, low }
    }

    /// The compiler can drop the addition of -0, but not that of 0.
    #[inline(always)]
    pub const fn of(high: Real) -> Pair {
        Pair::new([high, -0.0])
    }

    #[inline(always)]
    pub fn sum(left: Real, right: Real) -> Pair {
        let high = left + right;
        let of_right = high - left;
        Pair::new([high, (left - (high - of_right)) + (right - of_right)])
    }

    /// `coarse` must be a multiple of the last place of `fine`, as any larger number is.
    #[inline(always)]
    pub fn ordered_sum(coarse: Real, fine: Real) -> Pair {
        let high = coarse + fine;
        Pair::new([high, coarse - high + fine])
    }

    #[inline(always)]
    pub fn product(left: Real, right: Real) -> Pair {
        let high = left * right;
        Pair::new([high, fma(left, right, -high)])
    }

    /// `left * right + base`, where the product is too small to take away half of `base`.
    #[inline(always)]
    pub fn fused(left: Real, right: Real, base: Real) -> Pair {
        let high = fma(left, right, base);
        Pair::new([high, fma(left, right, base - high)])
    }

    #[inline(always)]
    pub fn rounded(self) -> Real {
        self.high + self.low
    }

    #[inline(always)]
    pub fn tight(self) -> Pair {
        Pair::ordered_sum(self.high, self.low)
    }

    /// Adds what is so small that its rounding does not matter.
    #[inline(always)]
    pub fn nudged(self, by: Real) -> Pair {
        Pair::new([self.high, self.low + by])
    }

    /// The same for a product.
    #[inline(always)]
    pub fn nudged_by(self, left: Real, right: Real) -> Pair {
        Pair::new([self.high, fma(left, right, self.low)])
    }

    /// The sum with a smaller number.
    #[inline(always)]
    pub fn and(self, smaller: Pair) -> Pair {
        Pair::ordered_sum(self.high, smaller.high).nudged(self.low + smaller.low)
    }

    #[inline(always)]
    pub fn times(self, factor: Real) -> Pair {
        Pair::product(self.high, factor).nudged_by(self.low, factor)
    }

    /// The rounded quotient by a divisor that need not be tight.
    #[inline(always)]
    pub fn over(self, divisor: Pair) -> Real {
        let inverse = reciprocal(divisor.rounded());
        let (first, rest) = self.divide(divisor, inverse);
        fma(rest, inverse, first)
    }

    /// A first quotient, and its remainder.
    #[inline(always)]
    fn divide(self, divisor: Pair, inverse: Real) -> (Real, Real) {
        let first = self.high * inverse;
        let rest = fma(-first, divisor.high, self.high) + self.low;
        (first, fma(-first, divisor.low, rest))
    }

    /// The square root of a tight number that is 0 or far from subnormal.
    #[inline(always)]
    pub fn root(self) -> Pair {
        let inverse = inverse_root(self.high + Real::MIN_POSITIVE);
        let high = self.high * inverse;
        let rest = fma(-high, high, self.high) + self.low;
        Pair::new([high, rest * (0.5 * inverse)])
    }
}

impl Neg for Pair {
    type Output = Pair;

    #[inline(always)]
    fn neg(self) -> Pair {
        Pair::new([-self.high, -self.low])
    }
}

impl Add for Pair {
    type Output = Pair;

    #[inline(always)]
    fn add(self, other: Pair) -> Pair {
        Pair::sum(self.high, other.high).nudged(self.low + other.low)
    }
}

impl Sub for Pair {
    type Output = Pair;

    #[inline(always)]
    fn sub(self, other: Pair) -> Pair {
        self + -other
    }
}

/// One factor must be tight.
impl Mul for Pair {
    type Output = Pair;

    #[inline(always)]
    fn mul(self, other: Pair) -> Pair {
        self.times(other.high).nudged_by(self.high, other.low)
    }
}

/// The divisor must be tight.
impl Div for Pair {
    type Output = Pair;

    #[inline(always)]
    #[allow(
        clippy::suspicious_arithmetic_impl,
        reason = "it multiplies by a reciprocal"
    )]
    fn div(self, divisor: Pair) -> Pair {
        let inverse = reciprocal(divisor.high);
        let (first, rest) = self.divide(divisor, inverse);
        Pair::new([first, rest * inverse])
    }
}
