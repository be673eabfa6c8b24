//! The error function.

use super::Real;
use super::arithmetic::{IS_SINGLE, polynomial};
use super::constants::{ERF_BREAK, ERF_END, ERFC_AT_BREAK, FAR_ERF, NEAR_ERF};
use super::exponential::exp2;
use super::hardware::fma;
use crate::real::hardware::single::exp2_estimate;

/// The error function.
#[inline]
pub fn erf(x: Real) -> Real {
    if x.abs() >= ERF_BREAK {
        // The power starts from 0, so its rounding is least where the result depends on it most.
        let power = polynomial((x.abs() - ERF_BREAK).min(ERF_END - ERF_BREAK), FAR_ERF);
        let share = match IS_SINGLE {
            true => exp2_estimate(power as f32).into(),
            false => exp2(power),
        };
        fma(-ERFC_AT_BREAK, share, 1.0).copysign(x)
    } else {
        fma(x, polynomial(x * x, NEAR_ERF), x)
    }
}
