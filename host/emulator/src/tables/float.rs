//! Floating-point operations, one table for the three widths.

use super::Operation;
use super::divide::{self, fix_up};
use super::value::Half;

pub(super) fn lookup(name: &str) -> Option<Operation> {
    single_width(name).or_else(|| match name.rsplit_once('_')? {
        (stem, "f16") => half(stem),
        (stem, "f32") => single(stem),
        (stem, "f64") => double(stem),
        _ => None,
    })
}

/// Passes over a NaN, and puts -0 below +0.
#[inline(never)]
pub(super) fn min(a: f64, b: f64) -> f64 {
    match (a.is_nan(), b.is_nan()) {
        (true, true) => a + b,
        (true, false) => b,
        (false, true) => a,
        (false, false) => std::cmp::min_by(a, b, f64::total_cmp),
    }
}

pub(super) fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}

fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() {
        a + b
    } else {
        min(a, b)
    }
}

fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}

fn median(a: f64, b: f64, c: f64) -> f64 {
    if a.is_nan() || b.is_nan() || c.is_nan() {
        min(min(a, b), c)
    } else {
        max(min(a, b), min(max(a, b), c))
    }
}

pub(super) fn flush(a: f32) -> f32 {
    if a.is_subnormal() {
        0f32.copysign(a)
    } else {
        a
    }
}

/// The fractional part, which stays below 1 even where the subtraction rounds up.
fn fraction(a: f64, below_one: f64) -> f64 {
    minimum(a - a.floor(), below_one)
}

/// The binary fraction of 2/π, for reducing huge arguments of trigonometric functions.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
];

/// The `segment`th run of 53 bits of 2/π that matters to the reduction of `a`.
fn two_over_pi_segment(a: f64, segment: u32) -> f64 {
    let exponent = (a.to_bits() >> 52 & 0x7ff) as u32;
    let shift = 53 * (segment & 31) + exponent.saturating_sub(1077);
    let word = |at: u32| u128::from(TWO_OVER_PI.get(at as usize).copied().unwrap_or(0));
    let bits = (word(shift / 64) << 64 | word(shift / 64 + 1)) << (shift % 64) >> (128 - 53);
    let scale = if exponent >= 1968 { 128 } else { 0 };
    libm::ldexp(bits as f64, scale - 53 - shift as i32)
}

macro_rules! any_width {
    ($table:ident, $F:ty, $Exponent:ty, $below_one:expr) => { table! {
        fn $table;

        "add" (a: $F, b: $F) -> $F = a + b;
        "sub" (a: $F, b: $F) -> $F = a - b;
        "subrev" (a: $F, b: $F) -> $F = b - a;
        "mul" (a: $F, b: $F) -> $F = a * b;
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_legacy" (a: $F, b: $F, c: $F) -> $F = a.mul_add(b, c);
        "div_fixup" | "div_fixup_legacy" (quotient: $F, d: $F, n: $F) -> $F = fix_up(quotient.into(), d.into(), n.into()) as _;

        "min" (a: $F, b: $F) -> $F = min(a.into(), b.into()) as _;
        "max" (a: $F, b: $F) -> $F = max(a.into(), b.into()) as _;
        "min3" (a: $F, b: $F, c: $F) -> $F = min(min(a.into(), b.into()), c.into()) as _;
        "max3" (a: $F, b: $F, c: $F) -> $F = max(max(a.into(), b.into()), c.into()) as _;
        "minmax" (a: $F, b: $F, c: $F) -> $F = max(min(a.into(), b.into()), c.into()) as _;
        "maxmin" (a: $F, b: $F, c: $F) -> $F = min(max(a.into(), b.into()), c.into()) as _;
        "med3" (a: $F, b: $F, c: $F) -> $F = median(a.into(), b.into(), c.into()) as _;
        "minimum" (a: $F, b: $F) -> $F = minimum(a.into(), b.into()) as _;
        "maximum" (a: $F, b: $F) -> $F = maximum(a.into(), b.into()) as _;
        "minimum3" (a: $F, b: $F, c: $F) -> $F = minimum(minimum(a.into(), b.into()), c.into()) as _;
        "maximum3" (a: $F, b: $F, c: $F) -> $F = maximum(maximum(a.into(), b.into()), c.into()) as _;
        "minimummaximum" (a: $F, b: $F, c: $F) -> $F = maximum(minimum(a.into(), b.into()), c.into()) as _;
        "maximumminimum" (a: $F, b: $F, c: $F) -> $F = minimum(maximum(a.into(), b.into()), c.into()) as _;

        "trunc" (a: $F) -> $F = a.trunc();
        "floor" (a: $F) -> $F = a.floor();
        "ceil" (a: $F) -> $F = a.ceil();
        "rndne" (a: $F) -> $F = a.round_ties_even();
        "fract" (a: $F) -> $F = fraction(a.into(), $below_one) as _;
        "ldexp" (a: $F, n: $Exponent) -> $F = libm::ldexp(a.into(), n.into()) as _;
        "frexp_mant" (a: $F) -> $F = libm::frexp(a.into()).0 as _;
        "frexp_exp_i16" | "frexp_exp_i32" (a: $F) -> $Exponent = libm::frexp(a.into()).1 as _;
    } };
}

any_width!(half, Half, i16, 2047.0 / 2048.0);
any_width!(single, f32, i32, 1f32.next_down().into());
any_width!(double, f64, i32, 1f64.next_down());

table! {
    fn single_width;

    "mul_dx9_zero_f32" | "mul_legacy_f32" (a: f32, b: f32) -> f32 = if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
    "fma_dx9_zero_f32" | "fmac_dx9_zero_f32" | "fma_legacy_f32" | "fmac_legacy_f32" (a: f32, b: f32, c: f32) -> f32 = if a == 0.0 || b == 0.0 { 0.0 + c } else { a.mul_add(b, c) };
    // These round the product, and have no subnormal numbers in any mode.
    "mad_f32" | "mac_f32" | "madak_f32" | "madmk_f32" (a: f32, b: f32, c: f32) -> f32 = flush(flush(flush(a) * flush(b)) + flush(c));
    "div_scale_f32" (a: f32, d: f32, n: f32) -> (f32, bool) = divide::single::scale(a, d, n);
    "div_scale_f64" (a: f64, d: f64, n: f64) -> (f64, bool) = divide::double::scale(a, d, n);
    "div_fmas_f32" (a: f32, b: f32, c: f32, scaled: bool) -> f32 = divide::single::last_step(a, b, c, scaled);
    "div_fmas_f64" (a: f64, b: f64, c: f64, scaled: bool) -> f64 = divide::double::last_step(a, b, c, scaled);
    "trig_preop_f64" (a: f64, segment: u32) -> f64 = two_over_pi_segment(a, segment);
}
