//! `exp` for `f64`. `libm`'s is within one unit in the last place, but misses so often that even
//! `exp(1)` is not `E`. This one keeps the leading terms exact.

use core::f64::consts::{LN_2, LOG2_E};

use crate::hardware::double::{fma, rint};

/// What `LN_2` lacks of the logarithm of 2.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;

/// Taylor's coefficients, from that of the 15th power down to that of the third.
const COEFFICIENTS: [f64; 13] = {
    let (mut all, mut factorial, mut power) = ([0.0; 13], 2.0, 3);
    while power <= 15 {
        factorial *= power as f64;
        all[15 - power] = 1.0 / factorial;
        power += 1;
    }
    all
};

/// e to the power `x`.
pub fn exp(x: f64) -> f64 {
    // Beyond these the result is zero or infinite in any case.
    let x = x.clamp(-750.0, 750.0);
    // x = twos * ln 2 + near + rest, where `near` is exact and at most 0.35.
    let twos = rint(x * LOG2_E);
    let (near, rest) = (fma(-twos, LN_2, x), -twos * LN_2_REST);

    let square = near * near;
    let series = (COEFFICIENTS.iter()).fold(0.0, |sum, &term| fma(sum, near, term));
    let (linear, first_error) = exact_sum(1.0, near);
    let (high, second_error) = exact_sum(linear, square / 2.0);
    let errors = first_error + second_error + fma(near, near, -square) / 2.0;
    let low = fma(near * square, series, errors);
    libm::scalbn(high + fma(rest, high + low, low), twos as i32)
}

/// The rounded sum, and what the rounding lost.
fn exact_sum(larger: f64, smaller: f64) -> (f64, f64) {
    let sum = larger + smaller;
    (sum, larger - sum + smaller)
}
