//! Comparisons, for both ALUs.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::Operation;
use super::value::Half;

/// Looks up a name such as `lt_i32`.
pub(crate) fn lookup(name: &str) -> Option<Operation> {
    let (predicate, operands) = name.split_once('_')?;
    class(name).or_else(|| match operands {
        "u16" => unsigned_16(predicate),
        "i16" => signed_16(predicate),
        "u32" => unsigned_32(predicate),
        "i32" => signed_32(predicate),
        "u64" => unsigned_64(predicate),
        "i64" => signed_64(predicate),
        "f16" => half(predicate),
        "f32" => single(predicate),
        "f64" => double(predicate),
        _ => None,
    })
}

macro_rules! integers {
    ($($table:ident $T:ty),*) => {$(table! {
        fn $table;

        "lt" (a: $T, b: $T) -> bool = a < b;
        "le" (a: $T, b: $T) -> bool = a <= b;
        "eq" (a: $T, b: $T) -> bool = a == b;
        "ne" | "lg" (a: $T, b: $T) -> bool = a != b;
        "ge" (a: $T, b: $T) -> bool = a >= b;
        "gt" (a: $T, b: $T) -> bool = a > b;
    })*};
}

integers!(unsigned_16 u16, signed_16 i16, unsigned_32 u32, signed_32 i32, unsigned_64 u64, signed_64 i64);

macro_rules! floats {
    ($($table:ident $T:ty),*) => {$(table! {
        fn $table;

        "lt" (a: $T, b: $T) -> bool = a < b;
        "le" (a: $T, b: $T) -> bool = a <= b;
        "eq" (a: $T, b: $T) -> bool = a == b;
        "lg" (a: $T, b: $T) -> bool = matches!(a.partial_cmp(&b), Some(Less | Greater));
        "ge" (a: $T, b: $T) -> bool = a >= b;
        "gt" (a: $T, b: $T) -> bool = a > b;
        "o" (a: $T, b: $T) -> bool = a.partial_cmp(&b).is_some();
        "u" (a: $T, b: $T) -> bool = a.partial_cmp(&b).is_none();
        "nlt" (a: $T, b: $T) -> bool = a.partial_cmp(&b) != Some(Less);
        "nle" (a: $T, b: $T) -> bool = matches!(a.partial_cmp(&b), None | Some(Greater));
        "neq" (a: $T, b: $T) -> bool = a != b;
        "nlg" (a: $T, b: $T) -> bool = matches!(a.partial_cmp(&b), None | Some(Equal));
        "nge" (a: $T, b: $T) -> bool = matches!(a.partial_cmp(&b), None | Some(Less));
        "ngt" (a: $T, b: $T) -> bool = a.partial_cmp(&b) != Some(Greater);
    })*};
}

floats!(half Half, single f32, double f64);

/// Bits of `classes`: signalling NaN, quiet NaN, then infinity, normal, subnormal and zero for
/// negative values, and the same in reverse for positive ones.
fn in_class(value: f64, subnormal: bool, signalling: bool, classes: u32) -> bool {
    let rank = match () {
        () if value.is_nan() => return classes >> u32::from(!signalling) & 1 != 0,
        () if value.is_infinite() => 3,
        () if value == 0.0 => 0,
        () if subnormal => 1,
        () => 2,
    };
    classes
        >> (if value.is_sign_negative() {
            5 - rank
        } else {
            6 + rank
        })
        & 1
        != 0
}

table! {
    fn class;

    "class_f16" (a: Half, classes: u16) -> bool = in_class(a, a.abs() < 1.0 / 16384.0, a.to_bits() >> 51 & 1 == 0, classes.into());
    "class_f32" (a: f32, classes: u32) -> bool = in_class(a.into(), a.is_subnormal(), a.to_bits() >> 22 & 1 == 0, classes);
    "class_f64" (a: f64, classes: u32) -> bool = in_class(a, a.is_subnormal(), a.to_bits() >> 51 & 1 == 0, classes);
}
