//! The operations of expressions, each as C and as Rust. All are defined for any operands.
//!
//! | In a template | Stands for |
//! |---|---|
//! | `$a`, `$b`, `$c` | an operand of the result's type |
//! | `$v` | an operand of another type, converted |
//! | `$?`, `$<` | a condition; a comparison's operator |
//! | `$k`, `$m`, `$n`, `$z` | a constant: any; a mask of bytes; a shift's count; a float but zero |
//! | `$x` | a float whose sign is fixed even if it is a NaN |
//! | `$o`, `$r` | `add`, `sub` or `mul`; a function that rounds |
//! | `$T`, `$U`, `$D` | the type; unsigned; twice as wide |
//! | `$W` | unsigned and no narrower than `int`, so that C's arithmetic wraps |
//! | `$B`, `$L`, `$H` | the type's bits; its lowest value; its highest |
//! | `$f` | the type's suffix on C's builtins |
//!
//! An empty template means that the language lacks the operation.

use crate::scalar::Scalar;

pub struct Operation {
    pub takes: fn(Scalar) -> bool,
    pub c: &'static str,
    pub rust: &'static str,
}

const fn on(takes: fn(Scalar) -> bool, c: &'static str, rust: &'static str) -> Operation {
    Operation { takes, c, rust }
}

const ANY: fn(Scalar) -> bool = |_| true;
const INTEGER: fn(Scalar) -> bool = |ty| !ty.is_float();
const SIGNED: fn(Scalar) -> bool = Scalar::is_signed;
const UNSIGNED: fn(Scalar) -> bool = |ty| !ty.is_float() && !ty.is_signed();
const UP_TO_64: fn(Scalar) -> bool = |ty| !ty.is_float() && ty.bits <= 64;
const SWAPPABLE: fn(Scalar) -> bool = |ty| !ty.is_float() && (16..=64).contains(&ty.bits);
const FLOAT: fn(Scalar) -> bool = Scalar::is_float;
/// Through `float`, a fused sum of halves would be rounded twice.
const WIDE_FLOAT: fn(Scalar) -> bool = |ty| ty.is_float() && ty.bits > 16;

/// Operations that tend to meet. One that is listed twice is drawn twice as often.
pub type Family = &'static [Operation];

/// Likewise a family.
pub const INTEGER_FAMILIES: &[Family] = &[
    SUMS,
    SUMS,
    SUMS,
    BYTES,
    BYTES,
    BYTES,
    QUOTIENTS,
    OVERFLOWS,
    BITS,
    COUNTS,
    CHOICES,
    CONVERSIONS,
];
pub const FLOAT_FAMILIES: &[Family] = &[ARITHMETIC, ARITHMETIC, ROUNDING, CHOICES, CONVERSIONS];

#[rustfmt::skip]
pub const SUMS: Family = &[
    on(INTEGER, "($W)$a + $b", "$a + $b"),
    on(INTEGER, "($W)$a + $b", "$a + $b"),
    on(INTEGER, "($W)$a - $b", "$a - $b"),
    on(INTEGER, "($W)$a * $b", "$a * $b"),
    on(INTEGER, "($W)$a * $b", "$a * $b"),
    on(INTEGER, "($W)$a * $b + $c", "$a * $b + $c"),
    on(INTEGER, "-($W)$a", "$a.wrapping_neg()"),
    on(UP_TO_64, "($D)$a * $b >> $B", "(($a as $D) * ($b as $D) >> $B) as $T"),
    on(UP_TO_64, "(($D)$a + $b + 1) >> 1", "((($a as $D) + ($b as $D) + 1) >> 1) as $T"),
];

#[rustfmt::skip]
pub const BYTES: Family = &[
    on(INTEGER, "$a | $b", "$a | $b"),
    on(INTEGER, "$a | $b", "$a | $b"),
    on(INTEGER, "$a | ($W)$b << $n", "$a | $b << $n"),
    on(INTEGER, "$a & $m", "$a & $m"),
    on(INTEGER, "($W)$a << $n", "$a << $n"),
    on(INTEGER, "$a >> $n", "$a >> $n"),
    on(INTEGER, "$a >> $n", "$a >> $n"),
    on(INTEGER, "($a & $m) | ($b & ~$m)", "($a & $m) | ($b & !$m)"),
    on(INTEGER, "($W)$a << $n | ($U)$a >> ($B - $n)", "$a.rotate_left($n as u32)"),
    on(SWAPPABLE, "__builtin_bswap$B($a)", "$a.swap_bytes()"),
];

#[rustfmt::skip]
pub const QUOTIENTS: Family = &[
    on(UNSIGNED, "$b ? $a / $b : $k", "$a.checked_div($b).unwrap_or($k)"),
    on(UNSIGNED, "$b ? $a % $b : $k", "$a.checked_rem($b).unwrap_or($k)"),
    on(UNSIGNED, "$a / ($b | 1)", "$a / ($b | 1)"),
    on(UNSIGNED, "$a % ($b | 1)", "$a % ($b | 1)"),
    on(SIGNED, "!$b || ($a == $L && $b == -1) ? $k : $a / $b", "$a.checked_div($b).unwrap_or($k)"),
    on(SIGNED, "!$b || ($a == $L && $b == -1) ? $k : $a % $b", "$a.checked_rem($b).unwrap_or($k)"),
    on(SIGNED, "$a == $L ? $k : $a / ($b | 1)", "$a.wrapping_div($b | 1)"),
    on(SIGNED, "", "$a.checked_rem_euclid($b).unwrap_or($k)"),
    on(INTEGER, "$a / $n", "$a / $n"),
    on(INTEGER, "$a % $n", "$a % $n"),
];

#[rustfmt::skip]
pub const OVERFLOWS: Family = &[
    on(INTEGER, "({ $T result; __builtin_$o_overflow($a, $b, &result); })", "$a.overflowing_$o($b).1 as $T"),
    on(INTEGER, "({ $T result; __builtin_$o_overflow($a, $b, &result) ? $k : result; })", "$a.checked_$o($b).unwrap_or($k)"),
    on(INTEGER, "({ $T result; __builtin_add_overflow($a, $b, &result) + ($W)$c; })", "($a.overflowing_add($b).1 as $T) + $c"),
    on(INTEGER, "({ $T result; __builtin_add_overflow($a, $b, &result) ? ($b < 0 ? $L : $H) : result; })", "$a.saturating_add($b)"),
    on(INTEGER, "({ $T result; __builtin_sub_overflow($a, $b, &result) ? ($b < 0 ? $H : $L) : result; })", "$a.saturating_sub($b)"),
    on(INTEGER, "", "$a.saturating_mul($b)"),
];

#[rustfmt::skip]
const BITS: Family = &[
    on(INTEGER, "$a & $b", "$a & $b"),
    on(INTEGER, "$a | $b", "$a | $b"),
    on(INTEGER, "$a ^ $b", "$a ^ $b"),
    on(INTEGER, "~$a", "!$a"),
    on(INTEGER, "($a & $b) | (~$a & $c)", "($a & $b) | (!$a & $c)"),
    on(INTEGER, "($W)$a << ($b & ($B - 1))", "$a.wrapping_shl($b as u32)"),
    on(INTEGER, "$a >> ($b & ($B - 1))", "$a.wrapping_shr($b as u32)"),
    on(INTEGER, "$a & ((($W)1 << ($b & ($B - 1))) - 1)", "$a & (1$T.wrapping_shl($b as u32) - 1)"),
    on(INTEGER, "($U)$a >> ($b & ($B - 1)) | ($W)$a << (-($W)$b & ($B - 1))", "$a.rotate_right($b as u32)"),
    on(INTEGER, "($W)$a << $n | ($U)$b >> ($B - $n)", "$a << $n | (($b as $U) >> ($B - $n)) as $T"),
];

#[rustfmt::skip]
const COUNTS: Family = &[
    on(UP_TO_64, "__builtin_popcount$f(($U)$a)", "$a.count_ones() as $T"),
    on(UP_TO_64, "$a ? __builtin_clz$f(($U)$a) - (8 * sizeof($W) - $B) : $B", "$a.leading_zeros() as $T"),
    on(UP_TO_64, "$a ? __builtin_ctz$f($a) : $B", "$a.trailing_zeros() as $T"),
    on(UP_TO_64, "$a ? __builtin_clz$f($a) : -1", "$a.checked_ilog2().unwrap_or(!0) as $T"),
    on(UP_TO_64, "__builtin_ffs$f($a)", "$a.leading_ones() as $T"),
    on(INTEGER, "", "$a.reverse_bits()"),
];

#[rustfmt::skip]
const CHOICES: Family = &[
    on(ANY, "$? ? $a : $b", "if $? { $a } else { $b }"),
    on(ANY, "$?", "$? as u8 as $T"),
    on(ANY, "$a $< $b ? $a : $b", "if $a $< $b { $a } else { $b }"),
    on(ANY, "$a $< $k ? $a : $k", "if $a $< $k { $a } else { $k }"),
    on(ANY, "$a $< $k ? $b : $a", "if $a $< $k { $b } else { $a }"),
    on(ANY, "$a < $b ? $b : $a > $c ? $c : $a", "if $a < $b { $b } else if $a > $c { $c } else { $a }"),
    on(INTEGER, "$a > $b ? ($W)$a - $b : ($W)$b - $a", "$a.abs_diff($b) as $T"),
    on(INTEGER, "($a > $b) - ($a < $b)", "$a.cmp(&$b) as $T"),
    on(SIGNED, "$a < 0 ? -($W)$a : $a", "$a.wrapping_abs()"),
    // Which of two zeros is the lesser is left open, so no zero's sign may reach the result.
    on(FLOAT, "__builtin_fmin$f($a, $z)", "$a.min($z)"),
    on(FLOAT, "__builtin_fmax$f($a, $z)", "$a.max($z)"),
    on(FLOAT, "__builtin_fmin$f($a, $b) + 0.0f", "$a.min($b) + 0.0"),
    on(FLOAT, "__builtin_fmax$f($a, $b) + 0.0f", "$a.max($b).abs()"),
    on(FLOAT, "$a != $a ? $a : $b", "if $a.is_nan() { $a } else { $b }"),
];

const CONVERSIONS: Family = &[on(ANY, "$v", "$v")];

#[rustfmt::skip]
const ARITHMETIC: Family = &[
    on(FLOAT, "$a + $b", "$a + $b"),
    on(FLOAT, "$a - $b", "$a - $b"),
    on(FLOAT, "$k - $a", "$k - $a"),
    on(FLOAT, "$a * $b", "$a * $b"),
    on(FLOAT, "$a * $b", "$a * $b"),
    on(FLOAT, "$a / $b", "$a / $b"),
    on(FLOAT, "-$a", "-$a"),
    on(FLOAT, "__builtin_fabs$f($a)", "$a.abs()"),
    on(FLOAT, "__builtin_sqrt$f($a)", "$a.sqrt()"),
    on(FLOAT, "__builtin_copysign$f($a, $x)", "$a.copysign($x)"),
    on(WIDE_FLOAT, "__builtin_fma$f($a, $b, $c)", "$a.mul_add($b, $c)"),
];

#[rustfmt::skip]
const ROUNDING: Family = &[
    on(FLOAT, "__builtin_$r$f($a)", "$a.$r()"),
    on(FLOAT, "__builtin_$r$f($a)", "$a.$r()"),
    on(FLOAT, "$a - ($T)__builtin_$r$f($a)", "$a - $a.$r()"),
];
