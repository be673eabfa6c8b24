//! NVIDIA's own estimates are rougher than AMD's, so finer operations stand in for them.

pub mod single {
    pub use crate::real::single::plain::{exp2 as exp2_estimate, log2 as log2_estimate};
    use crate::real::single::{fma, sqrt};

    #[inline(always)]
    pub fn reciprocal_estimate(x: f32) -> f32 {
        x.recip()
    }

    /// Newton's step takes out most of the two roundings.
    #[inline(always)]
    pub fn inverse_root_estimate(x: f32) -> f32 {
        let first = sqrt(x).recip();
        fma(fma(-x * first, first, 1.0), 0.5 * first, first)
    }

    /// A NaN gives `low`.
    #[inline(always)]
    pub fn median(x: f32, low: f32, high: f32) -> f32 {
        x.max(low).min(high)
    }
}

pub mod double {
    use crate::real::double::sqrt;

    #[inline(always)]
    pub fn reciprocal_estimate(x: f64) -> f64 {
        x.recip()
    }

    #[inline(always)]
    pub fn inverse_root_estimate(x: f64) -> f64 {
        sqrt(x).recip()
    }
}
