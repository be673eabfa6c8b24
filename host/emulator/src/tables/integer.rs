//! The vector ALU's integer operations and moves.

use super::bits::{
    field, found, i24, join, median, pack, permute, signed_field, sum_fields, truth_table, u24,
};

fn saturate_i16(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

fn signed_product<const WIDTH: u32>(a: u64, b: u64) -> u64 {
    (signed_field(a as i64, 0, WIDTH) * signed_field(b as i64, 0, WIDTH)) as u64
}

table! {
    pub(super) fn lookup;

    "mov_b16" (a: u16) -> u16 = a;
    "mov_b32" | "accvgpr_read_b32" | "accvgpr_write_b32" | "accvgpr_mov_b32" (a: u32) -> u32 = a;
    "mov_b64" (a: u64) -> u64 = a;
    "cndmask_b16" (a: u16, b: u16, pick: bool) -> u16 = if pick { b } else { a };
    "cndmask_b32" (a: u32, b: u32, pick: bool) -> u32 = if pick { b } else { a };

    "add_u16" | "add_i16" (a: u16, b: u16) -> u16 = a.wrapping_add(b);
    "sub_u16" | "sub_i16" (a: u16, b: u16) -> u16 = a.wrapping_sub(b);
    "subrev_u16" (a: u16, b: u16) -> u16 = b.wrapping_sub(a);
    "add_u32" | "add_i32" (a: u32, b: u32) -> u32 = a.wrapping_add(b);
    "sub_u32" | "sub_i32" (a: u32, b: u32) -> u32 = a.wrapping_sub(b);
    "subrev_u32" (a: u32, b: u32) -> u32 = b.wrapping_sub(a);
    "add_u16 clamp" (a: u16, b: u16) -> u16 = a.saturating_add(b);
    "add_i16 clamp" (a: i16, b: i16) -> i16 = a.saturating_add(b);
    "add_u32 clamp" (a: u32, b: u32) -> u32 = a.saturating_add(b);
    "add_i32 clamp" (a: i32, b: i32) -> i32 = a.saturating_add(b);
    "sub_u16 clamp" (a: u16, b: u16) -> u16 = a.saturating_sub(b);
    "sub_i16 clamp" (a: i16, b: i16) -> i16 = a.saturating_sub(b);
    "sub_u32 clamp" (a: u32, b: u32) -> u32 = a.saturating_sub(b);
    "sub_i32 clamp" (a: i32, b: i32) -> i32 = a.saturating_sub(b);
    "subrev_u16 clamp" (a: u16, b: u16) -> u16 = b.saturating_sub(a);
    "subrev_u32 clamp" (a: u32, b: u32) -> u32 = b.saturating_sub(a);
    "add_co_u32" (a: u32, b: u32) -> (u32, bool) = a.overflowing_add(b);
    "sub_co_u32" (a: u32, b: u32) -> (u32, bool) = a.overflowing_sub(b);
    "subrev_co_u32" (a: u32, b: u32) -> (u32, bool) = b.overflowing_sub(a);
    "add_co_ci_u32" | "addc_co_u32" (a: u32, b: u32, c: bool) -> (u32, bool) = a.carrying_add(b, c);
    "sub_co_ci_u32" | "subb_co_u32" (a: u32, b: u32, c: bool) -> (u32, bool) = a.borrowing_sub(b, c);
    "subrev_co_ci_u32" | "subbrev_co_u32" (a: u32, b: u32, c: bool) -> (u32, bool) = b.borrowing_sub(a, c);
    "add3_u32" (a: u32, b: u32, c: u32) -> u32 = a.wrapping_add(b).wrapping_add(c);
    "xad_u32" (a: u32, b: u32, c: u32) -> u32 = (a ^ b).wrapping_add(c);
    "add_lshl_u32" (a: u32, b: u32, n: u32) -> u32 = a.wrapping_add(b).wrapping_shl(n);
    "lshl_add_u32" (a: u32, n: u32, c: u32) -> u32 = a.wrapping_shl(n).wrapping_add(c);
    "lshl_add_u64" (a: u64, n: u32, c: u64) -> u64 = (a << (n & 7)).wrapping_add(c);

    "mul_lo_u16" (a: u16, b: u16) -> u16 = a.wrapping_mul(b);
    "mul_lo_u32" (a: u32, b: u32) -> u32 = a.wrapping_mul(b);
    "mul_hi_u32" (a: u32, b: u32) -> u32 = a.carrying_mul(b, 0).1;
    "mul_hi_i32" (a: i32, b: i32) -> i32 = ((i64::from(a) * i64::from(b)) >> 32) as i32;
    "mul_u32_u24" (a: u32, b: u32) -> u32 = (u24(a) * u24(b)) as u32;
    "mul_i32_i24" (a: i32, b: i32) -> i32 = (i24(a) * i24(b)) as i32;
    "mul_hi_u32_u24" (a: u32, b: u32) -> u32 = ((u24(a) * u24(b)) >> 32) as u32;
    "mul_hi_i32_i24" (a: i32, b: i32) -> i32 = ((i24(a) * i24(b)) >> 32) as i32;
    "mad_u16" | "mad_i16" | "mad_legacy_u16" | "mad_legacy_i16" (a: u16, b: u16, c: u16) -> u16 = a.carrying_mul(b, c).0;
    "mad_u32_u16" (a: u16, b: u16, c: u32) -> u32 = (u32::from(a) * u32::from(b)).wrapping_add(c);
    "mad_i32_i16" (a: i16, b: i16, c: i32) -> i32 = (i32::from(a) * i32::from(b)).wrapping_add(c);
    "mad_u32_u24" (a: u32, b: u32, c: u32) -> u32 = ((u24(a) * u24(b)) as u32).wrapping_add(c);
    "mad_i32_i24" (a: i32, b: i32, c: i32) -> i32 = ((i24(a) * i24(b)) as i32).wrapping_add(c);
    "mad_u64_u32" | "mad_co_u64_u32" (a: u32, b: u32, c: u64) -> (u64, bool) = (u64::from(a) * u64::from(b)).overflowing_add(c);
    "mad_i64_i32" | "mad_co_i64_i32" (a: i32, b: i32, c: i64) -> (i64, bool) = {
        let sum = i128::from(a) * i128::from(b) + i128::from(c);
        (sum as i64, sum < 0)
    };
    "sad_u8" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 8, u64::abs_diff).wrapping_add(c);
    "sad_u16" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 16, u64::abs_diff).wrapping_add(c);
    "sad_u32" (a: u32, b: u32, c: u32) -> u32 = a.abs_diff(b).wrapping_add(c);
    "dot2_u32_u16" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 16, u64::wrapping_mul).wrapping_add(c);
    "dot4_u32_u8" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 8, u64::wrapping_mul).wrapping_add(c);
    "dot8_u32_u4" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 4, u64::wrapping_mul).wrapping_add(c);
    "dot2_i32_i16" | "dot2c_i32_i16" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 16, signed_product::<16>).wrapping_add(c);
    "dot4_i32_i8" | "dot4c_i32_i8" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 8, signed_product::<8>).wrapping_add(c);
    "dot8_i32_i4" | "dot8c_i32_i4" (a: u32, b: u32, c: u32) -> u32 = sum_fields(a, b, 4, signed_product::<4>).wrapping_add(c);

    "min_u16" (a: u16, b: u16) -> u16 = a.min(b);
    "min_i16" (a: i16, b: i16) -> i16 = a.min(b);
    "min_u32" (a: u32, b: u32) -> u32 = a.min(b);
    "min_i32" (a: i32, b: i32) -> i32 = a.min(b);
    "max_u16" (a: u16, b: u16) -> u16 = a.max(b);
    "max_i16" (a: i16, b: i16) -> i16 = a.max(b);
    "max_u32" (a: u32, b: u32) -> u32 = a.max(b);
    "max_i32" (a: i32, b: i32) -> i32 = a.max(b);
    "min3_u16" (a: u16, b: u16, c: u16) -> u16 = a.min(b).min(c);
    "min3_i16" (a: i16, b: i16, c: i16) -> i16 = a.min(b).min(c);
    "min3_u32" (a: u32, b: u32, c: u32) -> u32 = a.min(b).min(c);
    "min3_i32" (a: i32, b: i32, c: i32) -> i32 = a.min(b).min(c);
    "max3_u16" (a: u16, b: u16, c: u16) -> u16 = a.max(b).max(c);
    "max3_i16" (a: i16, b: i16, c: i16) -> i16 = a.max(b).max(c);
    "max3_u32" (a: u32, b: u32, c: u32) -> u32 = a.max(b).max(c);
    "max3_i32" (a: i32, b: i32, c: i32) -> i32 = a.max(b).max(c);
    "med3_u16" (a: u16, b: u16, c: u16) -> u16 = median(a, b, c);
    "med3_i16" (a: i16, b: i16, c: i16) -> i16 = median(a, b, c);
    "med3_u32" (a: u32, b: u32, c: u32) -> u32 = median(a, b, c);
    "med3_i32" (a: i32, b: i32, c: i32) -> i32 = median(a, b, c);
    "minmax_u32" (a: u32, b: u32, c: u32) -> u32 = a.min(b).max(c);
    "minmax_i32" (a: i32, b: i32, c: i32) -> i32 = a.min(b).max(c);
    "maxmin_u32" (a: u32, b: u32, c: u32) -> u32 = a.max(b).min(c);
    "maxmin_i32" (a: i32, b: i32, c: i32) -> i32 = a.max(b).min(c);

    "not_b16" (a: u16) -> u16 = !a;
    "not_b32" (a: u32) -> u32 = !a;
    "and_b16" (a: u16, b: u16) -> u16 = a & b;
    "and_b32" (a: u32, b: u32) -> u32 = a & b;
    "or_b16" (a: u16, b: u16) -> u16 = a | b;
    "or_b32" (a: u32, b: u32) -> u32 = a | b;
    "xor_b16" (a: u16, b: u16) -> u16 = a ^ b;
    "xor_b32" (a: u32, b: u32) -> u32 = a ^ b;
    "xnor_b32" (a: u32, b: u32) -> u32 = !(a ^ b);
    "or3_b32" (a: u32, b: u32, c: u32) -> u32 = a | b | c;
    "xor3_b32" (a: u32, b: u32, c: u32) -> u32 = a ^ b ^ c;
    "and_or_b32" (a: u32, b: u32, c: u32) -> u32 = a & b | c;
    "lshl_or_b32" (a: u32, n: u32, c: u32) -> u32 = a.wrapping_shl(n) | c;
    "bitop3_b16" (a: u16, b: u16, c: u16, table: u32) -> u16 = truth_table(a.into(), b.into(), c.into(), table) as u16;
    "bitop3_b32" (a: u32, b: u32, c: u32, table: u32) -> u32 = truth_table(a, b, c, table);

    "lshlrev_b16" (n: u16, a: u16) -> u16 = a.wrapping_shl(n.into());
    "lshrrev_b16" (n: u16, a: u16) -> u16 = a.wrapping_shr(n.into());
    "ashrrev_i16" (n: u16, a: i16) -> i16 = a.wrapping_shr(n.into());
    "lshlrev_b32" (n: u32, a: u32) -> u32 = a.wrapping_shl(n);
    "lshrrev_b32" (n: u32, a: u32) -> u32 = a.wrapping_shr(n);
    "ashrrev_i32" (n: u32, a: i32) -> i32 = a.wrapping_shr(n);
    "lshlrev_b64" (n: u32, a: u64) -> u64 = a.wrapping_shl(n);
    "lshrrev_b64" (n: u32, a: u64) -> u64 = a.wrapping_shr(n);
    "ashrrev_i64" (n: u32, a: i64) -> i64 = a.wrapping_shr(n);
    "alignbit_b32" (high: u32, low: u32, n: u32) -> u32 = (join(high, low) >> (n & 31)) as u32;
    "alignbyte_b32" (high: u32, low: u32, n: u32) -> u32 = (join(high, low) >> (8 * (n & 3))) as u32;
    "perm_b32" (high: u32, low: u32, selectors: u32) -> u32 = permute(join(high, low), selectors);
    "bfe_u32" (a: u32, at: u32, width: u32) -> u32 = field(a.into(), at & 31, width & 31) as u32;
    "bfe_i32" (a: i32, at: u32, width: u32) -> i32 = signed_field(a.into(), at & 31, width & 31) as i32;
    "bfi_b32" (mask: u32, a: u32, b: u32) -> u32 = mask & a | !mask & b;
    "bfm_b32" (width: u32, at: u32) -> u32 = (1u32.wrapping_shl(width) - 1).wrapping_shl(at);
    "bfrev_b32" (a: u32) -> u32 = a.reverse_bits();
    "bcnt_u32_b32" (a: u32, b: u32) -> u32 = a.count_ones().wrapping_add(b);
    // `ones` is all ones, shifted right by the number of the lane.
    "mbcnt_lo_u32_b32" (a: u32, b: u32, ones: u64) -> u32 = field(a.into(), 0, ones.leading_zeros()).count_ones().wrapping_add(b);
    "mbcnt_hi_u32_b32" (a: u32, b: u32, ones: u64) -> u32 = field(join(a, 0), 0, ones.leading_zeros()).count_ones().wrapping_add(b);
    "clz_i32_u32" | "ffbh_u32" (a: u32) -> u32 = found(a.leading_zeros(), 32);
    "ctz_i32_b32" | "ffbl_b32" (a: u32) -> u32 = found(a.trailing_zeros(), 32);
    "cls_i32" | "ffbh_i32" (a: i32) -> u32 = found((a ^ a >> 31).leading_zeros(), 32);

    "cvt_u32_u16" (a: u16) -> u32 = a.into();
    "cvt_i32_i16" (a: i16) -> i32 = a.into();
    "cvt_pk_u16_u32" (a: u32, b: u32) -> u32 = pack(a.min(0xffff) as u16, b.min(0xffff) as u16);
    "cvt_pk_i16_i32" (a: i32, b: i32) -> u32 = pack(saturate_i16(a) as u16, saturate_i16(b) as u16);
    "sat_pk_u8_i16" (a: i32) -> u16 = ((a as i16).clamp(0, 255) as u16) | ((a >> 16).clamp(0, 255) as u16) << 8;
}
