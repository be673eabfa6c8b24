//! Estimates that are as far off as AMD's manuals allow, so that a bound which is checked on the CPU
//! holds on the GPU. The operand decides on which side of the truth one lies.

/// The top bits depend on all of the operand's.
#[inline(always)]
fn scrambled(bits: u64) -> u64 {
    let once = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (once ^ once >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub mod single {
    /// One of the two numbers around the truth.
    #[inline(always)]
    fn estimate(x: f32, function: impl Fn(f64) -> f64) -> f32 {
        const CUT: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)) - 1;
        let flushed = |x: f32| if x.is_subnormal() { 0.0 * x } else { x };
        let push = CUT * (super::scrambled(x.to_bits().into()) >> 63);
        let truth = function(flushed(x).into());
        flushed(f64::from_bits((truth.to_bits() + push) & !CUT) as f32)
    }

    #[inline(always)]
    pub fn reciprocal_estimate(x: f32) -> f32 {
        estimate(x, f64::recip)
    }

    #[inline(always)]
    pub fn inverse_root_estimate(x: f32) -> f32 {
        estimate(x, |x| x.sqrt().recip())
    }

    #[inline(always)]
    pub fn exp2_estimate(x: f32) -> f32 {
        // The system would set `errno` for a result beyond `f64`.
        estimate(x, |x| x.clamp(-200.0, 200.0).exp2())
    }

    #[inline(always)]
    pub fn log2_estimate(x: f32) -> f32 {
        estimate(x, |x| match x {
            // The system would set `errno` for these.
            0.0 => f64::NEG_INFINITY,
            ..0.0 => f64::NAN,
            _ => x.log2(),
        })
    }

    /// A NaN gives `low`.
    #[inline(always)]
    pub fn median(x: f32, low: f32, high: f32) -> f32 {
        x.max(low).min(high)
    }
}

pub mod double {
    /// Within 2^-23 of 1.
    #[inline(always)]
    fn error(x: f64) -> f64 {
        1.0 + super::scrambled(x.to_bits()) as i64 as f64 / (1u128 << (63 + 23)) as f64
    }

    #[inline(always)]
    pub fn reciprocal_estimate(x: f64) -> f64 {
        error(x) / x
    }

    #[inline(always)]
    pub fn inverse_root_estimate(x: f64) -> f64 {
        error(x) / x.sqrt()
    }
}
