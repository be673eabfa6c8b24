//! Read-modify-write operations: the new value, from the old one and the instruction's data.

use super::float::{max, min};

table! {
    pub(crate) fn lookup;

    "swap_b32" | "swap" | "storexchg_b32" | "wrxchg_b32" (_old: u32, a: u32) -> u32 = a;
    "swap_b64" | "swap_x2" | "storexchg_b64" | "wrxchg_b64" (_old: u64, a: u64) -> u64 = a;
    "cmpswap_b32" | "cmpswap" | "cmpstore_b32" (old: u32, a: u32, expected: u32) -> u32 = if old == expected { a } else { old };
    "cmpswap_b64" | "cmpswap_x2" | "cmpstore_b64" (old: u64, a: u64, expected: u64) -> u64 = if old == expected { a } else { old };
    "cmpst_b32" (old: u32, expected: u32, a: u32) -> u32 = if old == expected { a } else { old };
    "cmpst_b64" (old: u64, expected: u64, a: u64) -> u64 = if old == expected { a } else { old };

    "add_u32" | "add" (old: u32, a: u32) -> u32 = old.wrapping_add(a);
    "add_u64" | "add_x2" (old: u64, a: u64) -> u64 = old.wrapping_add(a);
    "sub_u32" | "sub" (old: u32, a: u32) -> u32 = old.wrapping_sub(a);
    "sub_u64" | "sub_x2" (old: u64, a: u64) -> u64 = old.wrapping_sub(a);
    "csub_u32" | "csub" | "sub_clamp_u32" (old: u32, a: u32) -> u32 = old.saturating_sub(a);
    "cond_sub_u32" (old: u32, a: u32) -> u32 = old.checked_sub(a).unwrap_or(old);
    "inc_u32" | "inc" (old: u32, last: u32) -> u32 = if old >= last { 0 } else { old + 1 };
    "inc_u64" | "inc_x2" (old: u64, last: u64) -> u64 = if old >= last { 0 } else { old + 1 };
    "dec_u32" | "dec" (old: u32, last: u32) -> u32 = if old == 0 || old > last { last } else { old - 1 };
    "dec_u64" | "dec_x2" (old: u64, last: u64) -> u64 = if old == 0 || old > last { last } else { old - 1 };

    "and_b32" | "and" (old: u32, a: u32) -> u32 = old & a;
    "and_b64" | "and_x2" (old: u64, a: u64) -> u64 = old & a;
    "or_b32" | "or" (old: u32, a: u32) -> u32 = old | a;
    "or_b64" | "or_x2" (old: u64, a: u64) -> u64 = old | a;
    "xor_b32" | "xor" (old: u32, a: u32) -> u32 = old ^ a;
    "xor_b64" | "xor_x2" (old: u64, a: u64) -> u64 = old ^ a;

    "min_u32" | "umin" (old: u32, a: u32) -> u32 = old.min(a);
    "min_u64" | "umin_x2" (old: u64, a: u64) -> u64 = old.min(a);
    "min_i32" | "smin" (old: i32, a: i32) -> i32 = old.min(a);
    "min_i64" | "smin_x2" (old: i64, a: i64) -> i64 = old.min(a);
    "max_u32" | "umax" (old: u32, a: u32) -> u32 = old.max(a);
    "max_u64" | "umax_x2" (old: u64, a: u64) -> u64 = old.max(a);
    "max_i32" | "smax" (old: i32, a: i32) -> i32 = old.max(a);
    "max_i64" | "smax_x2" (old: i64, a: i64) -> i64 = old.max(a);

    "add_f32" (old: f32, a: f32) -> f32 = old + a;
    "add_f64" (old: f64, a: f64) -> f64 = old + a;
    "min_f32" | "fmin" (old: f32, a: f32) -> f32 = min(old.into(), a.into()) as f32;
    "min_f64" | "fmin_x2" (old: f64, a: f64) -> f64 = min(old, a);
    "max_f32" | "fmax" (old: f32, a: f32) -> f32 = max(old.into(), a.into()) as f32;
    "max_f64" | "fmax_x2" (old: f64, a: f64) -> f64 = max(old, a);
}
