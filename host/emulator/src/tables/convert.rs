//! Conversions, and the operations that mix floating-point widths.

use super::bits::pack;
use super::value::{Half, from_half, to_half};

fn to_bfloat(value: f32) -> u16 {
    let bits = value.to_bits();
    if value.is_nan() {
        (bits >> 16) as u16 | 0x40
    } else {
        ((bits + 0x7fff + (bits >> 16 & 1)) >> 16) as u16
    }
}

fn pack_halves(low: f64, high: f64, round: fn(f64) -> f64) -> u32 {
    pack(to_half(low, round), to_half(high, round))
}

// Like the hardware, `as` saturates and turns NaN into 0.
table! {
    pub(super) fn lookup;

    "cvt_f16_f32" (a: f32) -> Half = a.into();
    "cvt_f32_f16" (a: Half) -> f32 = a as f32;
    "cvt_hi_f32_f16" (a: u32) -> f32 = from_half((a >> 16) as u16) as f32;
    "cvt_f32_bf16" (a: u16) -> u32 = pack(0, a);
    "cvt_f32_f64" (a: f64) -> f32 = a as f32;
    "cvt_f64_f32" (a: f32) -> f64 = a.into();

    "cvt_f16_i16" (a: i16) -> Half = a.into();
    "cvt_f16_u16" (a: u16) -> Half = a.into();
    "cvt_f32_i32" (a: i32) -> f32 = a as f32;
    "cvt_f32_u32" (a: u32) -> f32 = a as f32;
    "cvt_f64_i32" (a: i32) -> f64 = a.into();
    "cvt_f64_u32" (a: u32) -> f64 = a.into();
    "cvt_f32_ubyte0" (a: u32) -> f32 = (a as u8).into();
    "cvt_f32_ubyte1" (a: u32) -> f32 = ((a >> 8) as u8).into();
    "cvt_f32_ubyte2" (a: u32) -> f32 = ((a >> 16) as u8).into();
    "cvt_f32_ubyte3" (a: u32) -> f32 = ((a >> 24) as u8).into();

    "cvt_i16_f16" (a: Half) -> i16 = a as i16;
    "cvt_u16_f16" (a: Half) -> u16 = a as u16;
    "cvt_i32_f32" (a: f32) -> i32 = a as i32;
    "cvt_u32_f32" (a: f32) -> u32 = a as u32;
    "cvt_i32_f64" (a: f64) -> i32 = a as i32;
    "cvt_u32_f64" (a: f64) -> u32 = a as u32;
    "cvt_floor_i32_f32" | "cvt_flr_i32_f32" (a: f32) -> i32 = a.floor() as i32;
    "cvt_nearest_i32_f32" | "cvt_rpi_i32_f32" (a: f32) -> i32 = (a + 0.5).floor() as i32;

    "pack_b32_f16" (a: u16, b: u16) -> u32 = pack(a, b);
    "cvt_pk_rtz_f16_f32" | "cvt_pkrtz_f16_f32" (a: f32, b: f32) -> u32 = pack_halves(a.into(), b.into(), f64::trunc);
    "cvt_pk_f16_f32" (a: f32, b: f32) -> u32 = pack_halves(a.into(), b.into(), f64::round_ties_even);
    "cvt_pk_bf16_f32" (a: f32, b: f32) -> u32 = pack(to_bfloat(a), to_bfloat(b));

    "fma_mix_f32" (a: f32, b: f32, c: f32) -> f32 = a.mul_add(b, c);
    "fma_mixlo_f16" | "fma_mixhi_f16" (a: f32, b: f32, c: f32) -> Half = a.mul_add(b, c).into();
}
