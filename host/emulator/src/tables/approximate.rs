//! The instructions that hardware only approximates, with as large an error as AMD's manuals allow.
//!
//! The error depends on the seed, the function and the operand alone, so an operand gives the same
//! result in every lane, every wave and both units.

use std::f64::consts::TAU;

use super::Operation;
use super::float::flush;
use super::value::Half;
use Function::*;

/// The operation has one operand. The seed follows it as a source that no instruction names.
pub(super) fn lookup(name: &str) -> Option<Operation> {
    with_seed(name).map(|operation| Operation {
        sources: &operation.sources[..1],
        seeded: true,
        ..operation
    })
}

table! {
    fn with_seed;

    "rcp_f16" (a: Half, seed: u64) -> Half = HALF.estimate(Reciprocal, a, seed);
    "rsq_f16" (a: Half, seed: u64) -> Half = HALF.estimate(ReciprocalRoot, a, seed);
    "sqrt_f16" (a: Half, seed: u64) -> Half = HALF.estimate(Root, a, seed);
    "exp_f16" (a: Half, seed: u64) -> Half = HALF.estimate(Exp2, a, seed);
    "log_f16" (a: Half, seed: u64) -> Half = HALF.estimate(Log2, a, seed);
    "sin_f16" (a: Half, seed: u64) -> Half = HALF.estimate(Sine, a, seed);
    "cos_f16" (a: Half, seed: u64) -> Half = HALF.estimate(Cosine, a, seed);

    "rcp_f32" | "rcp_iflag_f32" (a: f32, seed: u64) -> f32 = single_reciprocal(a, seed);
    "rsq_f32" (a: f32, seed: u64) -> f32 = flushed(ReciprocalRoot, a, seed);
    "sqrt_f32" (a: f32, seed: u64) -> f32 = flushed(Root, a, seed);
    "exp_f32" (a: f32, seed: u64) -> f32 = flushed(Exp2, a, seed);
    "log_f32" (a: f32, seed: u64) -> f32 = flushed(Log2, a, seed);
    "sin_f32" (a: f32, seed: u64) -> f32 = SINGLE.estimate(Sine, a.into(), seed) as f32;
    "cos_f32" (a: f32, seed: u64) -> f32 = SINGLE.estimate(Cosine, a.into(), seed) as f32;

    "rcp_f64" (a: f64, seed: u64) -> f64 = double_reciprocal(a, seed);
    "rsq_f64" (a: f64, seed: u64) -> f64 = DOUBLE.estimate(ReciprocalRoot, a, seed);
    "sqrt_f64" (a: f64, seed: u64) -> f64 = DOUBLE.estimate(Root, a, seed);
}

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Reciprocal,
    ReciprocalRoot,
    Root,
    Exp2,
    Log2,
    Sine,
    Cosine,
}

impl Function {
    fn of(self, a: f64) -> f64 {
        match self {
            Reciprocal => a.recip(),
            ReciprocalRoot => a.sqrt().recip(),
            Root => a.sqrt(),
            Exp2 => a.exp2(),
            Log2 => a.log2(),
            Sine => sine(a),
            Cosine => sine(a.fract() + 0.25),
        }
    }
}

/// The sine of `turns` full circles: exact at every quarter.
fn sine(turns: f64) -> f64 {
    let near = turns - turns.round_ties_even();
    let folded = if near.abs() > 0.25 {
        0.5f64.copysign(near) - near
    } else {
        near
    };
    if turns == 0.0 {
        turns
    } else {
        (folded * TAU).sin()
    }
}

/// A floating-point type, and the error that its instructions may have.
struct Width {
    digits: i32,
    /// The exponent of the smallest subnormal value.
    least_exponent: i32,
    largest: f64,
    /// In units of the true value's last place.
    bound: f64,
}

const HALF: Width = Width {
    digits: 11,
    least_exponent: -24,
    largest: 65504.0,
    bound: 0.51,
};
const SINGLE: Width = Width {
    digits: 24,
    least_exponent: -149,
    largest: f32::MAX as f64,
    bound: 1.0,
};
const DOUBLE: Width = Width {
    digits: 53,
    least_exponent: -1074,
    largest: f64::MAX,
    // Less what computing with `f64` adds.
    bound: ((1 << 29) - 4) as f64,
};

impl Width {
    /// One of this type's values within the bound of the true result.
    #[inline(never)]
    fn estimate(&self, function: Function, a: f64, seed: u64) -> f64 {
        let truth = function.of(a);
        let (fraction, exponent) = libm::frexp(truth.abs());
        // The manuals' exact examples all give zero, infinity, NaN or a power of two.
        if truth == 0.0 || truth.is_nan() || truth.abs() > self.largest || fraction == 0.5 {
            return truth;
        }
        let last_place = (exponent - self.digits).max(self.least_exponent);
        let units = libm::ldexp(truth.abs(), -last_place);
        // Only a root is known to be whole, and not just too near it for `f64` to tell. From any
        // other such value, a full unit could be too far.
        if self.bound == 1.0 && units.fract() == 0.0 && function != Root {
            return truth;
        }
        let lowest = (units - self.bound).ceil().max(0.0) as u64;
        let highest = (units + self.bound).floor() as u64;
        // The sign has no say, since compilers move a negation through these instructions.
        let draw = [function as u64, a.abs().to_bits()]
            .into_iter()
            .fold(seed, |state, word| scramble(scramble(state) ^ word));
        let chosen = lowest + draw % (highest - lowest + 1);
        libm::ldexp(chosen as f64, last_place)
            .min(self.largest)
            .copysign(truth)
    }
}

fn scramble(word: u64) -> u64 {
    fastrand::Rng::with_seed(word).u64(..)
}

/// These have no subnormal operands or results, in any mode.
fn flushed(function: Function, a: f32, seed: u64) -> f32 {
    flush(SINGLE.estimate(function, flush(a).into(), seed) as f32)
}

/// The manuals also promise that one step of Newton's iteration leads to the nearest value.
fn single_reciprocal(a: f32, seed: u64) -> f32 {
    let (estimate, nearest) = (flushed(Reciprocal, a, seed), flush(flush(a).recip()));
    let refined = (-a).mul_add(estimate, 1.0).mul_add(estimate, estimate);
    if refined == nearest {
        estimate
    } else {
        nearest
    }
}

/// With a significand of all ones, Newton's iteration ends one place short from nearly every other
/// estimate. The manuals' division could then not round correctly, so hardware is taken to do better.
fn double_reciprocal(a: f64, seed: u64) -> f64 {
    match a.to_bits().trailing_ones() >= 52 {
        true => a.recip(),
        false => DOUBLE.estimate(Reciprocal, a, seed),
    }
}
