//! The complement of the error function, with Shepherd and Laframboise's change of variable (1981).

use super::constants::{ERFC, NEAR_ERF};
use super::functions::arithmetic::{bounded, polynomial};
use super::functions::exponential::fine_exp;
use super::functions::pair::Pair;
use super::hardware::ldexp;

/// `1 - erf(x)`, accurate for a large `x`.
#[inline]
pub fn erfc(x: f64) -> f64 {
    // From here on the result is 0.
    let size = bounded(x.abs(), 28.0);
    if size < 0.5 {
        let excess = polynomial(x * x, NEAR_ERF);
        return Pair::ordered_sum(1.0, -x).nudged_by(-x, excess).rounded();
    }
    let place = Pair::sum(size, -4.0).over(Pair::sum(size, 4.0));
    let slow = Pair::ordered_sum(1.0, polynomial(place, ERFC));
    let (fast, twos) = fine_exp(-Pair::product(size, size));
    let tail = ldexp((fast * slow).over(Pair::ordered_sum(2.0 * size, 1.0)), twos);
    if x < 0.0 { 2.0 - tail } else { tail }
}
