//! Every function of `<math.h>`, against glibc's of a higher precision.

use std::collections::BTreeMap;
use std::{env, fs};

use super::{Program, has_clang, remains};
use crate::support::*;

/// As `math.c` writes it.
#[derive(Debug)]
struct Row {
    name: String,
    arguments: [f64; 2],
    result: f64,
    correction: f64,
    error: i32,
    digits: i32,
}

fn rows(bytes: &[u8]) -> impl Iterator<Item = Row> {
    bytes.as_chunks::<56>().0.iter().map(|row| {
        let real = |index: usize| f64::from_le_bytes(row.as_chunks().0[index]);
        let integer = |index: usize| i32::from_le_bytes(row.as_chunks().0[index]);
        Row {
            name: String::from_utf8_lossy(&row[..16])
                .trim_end_matches('\0')
                .into(),
            arguments: [real(2), real(3)],
            result: real(4),
            correction: real(5),
            error: integer(12),
            digits: integer(13),
        }
    })
}

/// How far `got` is from the true result, in units in the last place.
fn distance(expected: &Row, got: f64) -> f64 {
    let Row {
        result,
        correction,
        digits,
        ..
    } = *expected;
    if result.is_nan() && got.is_nan() || result.to_bits() == got.to_bits() && !result.is_normal() {
        return 0.0;
    }
    if !result.is_finite()
        || !got.is_finite()
        || result.is_sign_negative() != got.is_sign_negative()
    {
        return f64::INFINITY;
    }
    // Below -2 `lgamma` crosses zero, where only its absolute error is small.
    let is_absolute =
        expected.name.starts_with("lgamma") && digits == 53 && expected.arguments[0] < 0.0;
    let least_exponent = if is_absolute {
        0.0
    } else if digits == 24 {
        -126.0
    } else {
        -1022.0
    };
    let exponent = result.abs().log2().floor().max(least_exponent);
    let error = (got - result - correction).abs() / (exponent + 1.0 - f64::from(digits)).exp2();
    // The row of a function that must be exact has no correction.
    if correction == 0.0 && is_exact(&expected.name) && error > 0.0 {
        f64::INFINITY
    } else {
        error
    }
}

fn is_exact(name: &str) -> bool {
    let source = fs::read_to_string(super::source("math.c")).unwrap();
    let is_near = |name: &str| source.contains(&format!("NEAR({name},")) || name == "sincos";
    !is_near(name) && !is_near(&name[..name.len() - 1])
}

#[test]
fn math_is_within_its_bounds_and_sets_errno() {
    if !has_clang("math_is_within_its_bounds_and_sets_errno") {
        return;
    }
    let rounds = env::var("WAVELIBC_MATH_ROUNDS").unwrap_or("8".into());
    let (program, arguments) = (Program::build("math.c", "gfx1100", &[]), ["1", &rounds]);
    let (expected, _) = remains(program.on_cpu(&arguments), &[]);
    let run = wavelibc("run --backend emulator --block 64 --sort --memory-limit 4GiB");
    let (got, stderr) = remains(program.on_gpu(run, &arguments), &[]);
    assert!(
        got.stdout.len() == expected.stdout.len() && !got.stdout.is_empty(),
        "{stderr}"
    );

    let mut wrong = BTreeMap::new();
    for (expected, got) in rows(&expected.stdout).zip(rows(&got.stdout)) {
        assert_eq!(
            expected.arguments.map(f64::to_bits),
            got.arguments.map(f64::to_bits)
        );
        let (name, distance) = (expected.name.clone(), distance(&expected, got.result));
        // glibc's `float` functions also call it an underflow if they round up to this.
        let is_least = expected.result.abs() == f64::from(f32::from_bits(1));
        if distance > 1.0 || expected.error != got.error && !is_least {
            wrong.insert(
                name,
                format!(
                    "{distance}: {expected:?} gave {:?}, errno {}",
                    got.result, got.error
                ),
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
