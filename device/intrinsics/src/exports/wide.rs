//! Conversions between floats and 128-bit integers. Those to an integer saturate, as `as` does.
//!
//! They work on 64-bit halves, since `as` on the whole would call them again.

const TWO_TO_THE_64: f64 = (1u128 << 64) as f64;

intrinsics! {
    fn to_u128(x: f64) -> u128 { to_unsigned(x) }
    fn to_u128f(x: f32) -> u128 { to_unsigned(x.into()) }
    fn to_i128(x: f64) -> i128 { to_signed(x) }
    fn to_i128f(x: f32) -> i128 { to_signed(x.into()) }

    fn from_u128(n: u128) -> f64 { to_double(n) }
    fn from_u128f(n: u128) -> f32 { to_single(n) }
    fn from_i128(n: i128) -> f64 { to_double(n.unsigned_abs()) * f64::from(sign(n)) }
    fn from_i128f(n: i128) -> f32 { to_single(n.unsigned_abs()) * sign(n) }
}

fn to_unsigned(x: f64) -> u128 {
    if x >= TWO_TO_THE_64 * TWO_TO_THE_64 {
        return u128::MAX;
    }
    let high = (x / TWO_TO_THE_64) as u64;
    let low = (x - high as f64 * TWO_TO_THE_64) as u64;
    u128::from(high) << 64 | u128::from(low)
}

fn to_signed(x: f64) -> i128 {
    let magnitude = to_unsigned(x.abs());
    match x < 0.0 {
        true => 0i128.saturating_sub_unsigned(magnitude),
        false => 0i128.saturating_add_unsigned(magnitude),
    }
}

/// The highest 64 bits, and the power of two that scales them. Their lowest bit is set if any bit
/// was cut off, which is all that rounding needs to know.
fn leading_bits(n: u128) -> (u64, u32) {
    let shift = 64 - ((n >> 64) as u64).leading_zeros();
    let inexact = n.trailing_zeros() < shift;
    ((n >> shift) as u64 | u64::from(inexact), shift)
}

fn to_double(n: u128) -> f64 {
    let (bits, shift) = leading_bits(n);
    bits as f64 * f64::from_bits(u64::from(1023 + shift) << 52)
}

fn to_single(n: u128) -> f32 {
    let (bits, shift) = leading_bits(n);
    bits as f32 * f32::from_bits((127 + shift) << 23)
}

fn sign(n: i128) -> f32 {
    if n < 0 { -1.0 } else { 1.0 }
}
