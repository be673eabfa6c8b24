//! The scalar ALU. A source that the instruction does not name is SCC, or its destination.

use super::bits::{field, found, pack, signed_field};

fn nonzero<T: Default + PartialEq>(value: T) -> (T, bool) {
    let flag = value != T::default();
    (value, flag)
}

fn shift_add(a: u32, shift: u32, b: u32) -> (u32, bool) {
    let sum = (u64::from(a) << shift) + u64::from(b);
    (sum as u32, sum >> 32 != 0)
}

table! {
    pub(super) fn lookup;

    "mov_b32" | "movk_i32" (a: u32) -> u32 = a;
    "mov_b64" (a: u64) -> u64 = a;
    "cmov_b32" | "cmovk_i32" | "cselect_b32" (a: u32, b: u32, scc: bool) -> u32 = if scc { a } else { b };
    "cmov_b64" | "cselect_b64" (a: u64, b: u64, scc: bool) -> u64 = if scc { a } else { b };
    "sext_i32_i8" (a: u32) -> i32 = (a as i8).into();
    "sext_i32_i16" (a: u32) -> i32 = (a as i16).into();
    "pack_ll_b32_b16" (a: u32, b: u32) -> u32 = pack(a as u16, b as u16);
    "pack_lh_b32_b16" (a: u32, b: u32) -> u32 = pack(a as u16, (b >> 16) as u16);
    "pack_hl_b32_b16" (a: u32, b: u32) -> u32 = pack((a >> 16) as u16, b as u16);
    "pack_hh_b32_b16" (a: u32, b: u32) -> u32 = pack((a >> 16) as u16, (b >> 16) as u16);

    "add_u32" | "add_co_u32" (a: u32, b: u32) -> (u32, bool) = a.overflowing_add(b);
    "sub_u32" | "sub_co_u32" (a: u32, b: u32) -> (u32, bool) = a.overflowing_sub(b);
    "add_i32" | "add_co_i32" | "addk_i32" | "addk_co_i32" (a: i32, b: i32) -> (i32, bool) = a.overflowing_add(b);
    "sub_i32" | "sub_co_i32" (a: i32, b: i32) -> (i32, bool) = a.overflowing_sub(b);
    "addc_u32" | "add_co_ci_u32" (a: u32, b: u32, scc: bool) -> (u32, bool) = a.carrying_add(b, scc);
    "subb_u32" | "sub_co_ci_u32" (a: u32, b: u32, scc: bool) -> (u32, bool) = a.borrowing_sub(b, scc);
    "add_u64" (a: u64, b: u64) -> u64 = a.wrapping_add(b);
    "sub_u64" (a: u64, b: u64) -> u64 = a.wrapping_sub(b);
    "lshl1_add_u32" (a: u32, b: u32) -> (u32, bool) = shift_add(a, 1, b);
    "lshl2_add_u32" (a: u32, b: u32) -> (u32, bool) = shift_add(a, 2, b);
    "lshl3_add_u32" (a: u32, b: u32) -> (u32, bool) = shift_add(a, 3, b);
    "lshl4_add_u32" (a: u32, b: u32) -> (u32, bool) = shift_add(a, 4, b);
    "mul_i32" | "mulk_i32" (a: u32, b: u32) -> u32 = a.wrapping_mul(b);
    "mul_u64" (a: u64, b: u64) -> u64 = a.wrapping_mul(b);
    "mul_hi_u32" (a: u32, b: u32) -> u32 = a.carrying_mul(b, 0).1;
    "mul_hi_i32" (a: i32, b: i32) -> i32 = ((i64::from(a) * i64::from(b)) >> 32) as i32;
    "abs_i32" (a: i32) -> (i32, bool) = nonzero(a.wrapping_abs());
    "absdiff_i32" (a: i32, b: i32) -> (i32, bool) = nonzero(a.wrapping_sub(b).wrapping_abs());
    "min_i32" (a: i32, b: i32) -> (i32, bool) = (a.min(b), a < b);
    "min_u32" (a: u32, b: u32) -> (u32, bool) = (a.min(b), a < b);
    "max_i32" (a: i32, b: i32) -> (i32, bool) = (a.max(b), a >= b);
    "max_u32" (a: u32, b: u32) -> (u32, bool) = (a.max(b), a >= b);

    "not_b32" (a: u32) -> (u32, bool) = nonzero(!a);
    "not_b64" (a: u64) -> (u64, bool) = nonzero(!a);
    "and_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(a & b);
    "and_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(a & b);
    "or_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(a | b);
    "or_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(a | b);
    "xor_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(a ^ b);
    "xor_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(a ^ b);
    "nand_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(!(a & b));
    "nand_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(!(a & b));
    "nor_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(!(a | b));
    "nor_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(!(a | b));
    "xnor_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(!(a ^ b));
    "xnor_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(!(a ^ b));
    "and_not0_b32" | "andn1_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(!a & b);
    "and_not0_b64" | "andn1_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(!a & b);
    "and_not1_b32" | "andn2_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(a & !b);
    "and_not1_b64" | "andn2_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(a & !b);
    "or_not0_b32" | "orn1_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(!a | b);
    "or_not0_b64" | "orn1_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(!a | b);
    "or_not1_b32" | "orn2_b32" (a: u32, b: u32) -> (u32, bool) = nonzero(a | !b);
    "or_not1_b64" | "orn2_b64" (a: u64, b: u64) -> (u64, bool) = nonzero(a | !b);

    "lshl_b32" (a: u32, n: u32) -> (u32, bool) = nonzero(a.wrapping_shl(n));
    "lshl_b64" (a: u64, n: u32) -> (u64, bool) = nonzero(a.wrapping_shl(n));
    "lshr_b32" (a: u32, n: u32) -> (u32, bool) = nonzero(a.wrapping_shr(n));
    "lshr_b64" (a: u64, n: u32) -> (u64, bool) = nonzero(a.wrapping_shr(n));
    "ashr_i32" (a: i32, n: u32) -> (i32, bool) = nonzero(a.wrapping_shr(n));
    "ashr_i64" (a: i64, n: u32) -> (i64, bool) = nonzero(a.wrapping_shr(n));
    "bfe_u32" (a: u32, b: u32) -> (u32, bool) = nonzero(field(a.into(), b & 31, b >> 16 & 127) as u32);
    "bfe_u64" (a: u64, b: u32) -> (u64, bool) = nonzero(field(a, b & 63, b >> 16 & 127));
    "bfe_i32" (a: i32, b: u32) -> (i32, bool) = nonzero(signed_field(a.into(), b & 31, b >> 16 & 127) as i32);
    "bfe_i64" (a: i64, b: u32) -> (i64, bool) = nonzero(signed_field(a, b & 63, b >> 16 & 127));
    "bfm_b32" (width: u32, at: u32) -> u32 = (1u32.wrapping_shl(width) - 1).wrapping_shl(at);
    "bfm_b64" (width: u32, at: u32) -> u64 = (1u64.wrapping_shl(width) - 1).wrapping_shl(at);

    "brev_b32" (a: u32) -> u32 = a.reverse_bits();
    "brev_b64" (a: u64) -> u64 = a.reverse_bits();
    "bcnt0_i32_b32" (a: u32) -> (u32, bool) = nonzero(a.count_zeros());
    "bcnt0_i32_b64" (a: u64) -> (u32, bool) = nonzero(a.count_zeros());
    "bcnt1_i32_b32" (a: u32) -> (u32, bool) = nonzero(a.count_ones());
    "bcnt1_i32_b64" (a: u64) -> (u32, bool) = nonzero(a.count_ones());
    "ff0_i32_b32" (a: u32) -> u32 = found(a.trailing_ones(), 32);
    "ff0_i32_b64" (a: u64) -> u32 = found(a.trailing_ones(), 64);
    "ctz_i32_b32" | "ff1_i32_b32" (a: u32) -> u32 = found(a.trailing_zeros(), 32);
    "ctz_i32_b64" | "ff1_i32_b64" (a: u64) -> u32 = found(a.trailing_zeros(), 64);
    "clz_i32_u32" | "flbit_i32_b32" (a: u32) -> u32 = found(a.leading_zeros(), 32);
    "clz_i32_u64" | "flbit_i32_b64" (a: u64) -> u32 = found(a.leading_zeros(), 64);
    "cls_i32" | "flbit_i32" (a: i32) -> u32 = found((a ^ a >> 31).leading_zeros(), 32);
    "cls_i32_i64" | "flbit_i32_i64" (a: i64) -> u32 = found((a ^ a >> 63).leading_zeros(), 64);
    "bitset0_b32" (n: u32, old: u32) -> u32 = old & !1u32.wrapping_shl(n);
    "bitset0_b64" (n: u32, old: u64) -> u64 = old & !1u64.wrapping_shl(n);
    "bitset1_b32" (n: u32, old: u32) -> u32 = old | 1u32.wrapping_shl(n);
    "bitset1_b64" (n: u32, old: u64) -> u64 = old | 1u64.wrapping_shl(n);
    "bitcmp0_b32" (a: u32, n: u32) -> bool = a.wrapping_shr(n) & 1 == 0;
    "bitcmp0_b64" (a: u64, n: u32) -> bool = a.wrapping_shr(n) & 1 == 0;
    "bitcmp1_b32" (a: u32, n: u32) -> bool = a.wrapping_shr(n) & 1 == 1;
    "bitcmp1_b64" (a: u64, n: u32) -> bool = a.wrapping_shr(n) & 1 == 1;
}
