//! Checks the bounds of the math functions on the CPU, and prints a table of the worst errors.
//!
//!     cargo xtask math [--part N] [NAME...]
//!
//! A `float` function of one argument gets all 2^32, and any other 100 million. `--part` takes one in N.

use std::process::ExitCode;
use std::{env, thread};

use fastrand::Rng;
use wavelibc_math_tests::{COMMON, Function, PLAIN, RARE};

const SEEDED: u64 = 100_000_000;
/// The threads take turns in pieces of this many arguments, each with a seed of its own.
const PIECE: u64 = 1 << 12;

/// An error, and the arguments that gave it.
type Finding = (f64, [f64; 2]);

fn worse(left: Finding, right: Finding) -> Finding {
    if right.0 > left.0 { right } else { left }
}

fn is_exhaustive(function: &Function) -> bool {
    function.is_single && function.usual.len() == 1
}

fn check_piece(function: &Function, piece: u64) -> Finding {
    let mut random = Rng::with_seed(piece);
    let indices = piece * PIECE..(piece + 1) * PIECE;
    let arguments: Vec<[f64; 2]> = match is_exhaustive(function) {
        true => (indices.map(|index| [f32::from_bits(index as u32).into(), 0.0])).collect(),
        false => indices
            .map(|_| function.any_arguments(&mut random))
            .collect(),
    };
    let results = (function.ours)(&arguments);
    // Most floats lie where a function is 1, infinite or undefined to a double's precision. If it is
    // that at both ends of so short a stretch, and our results are all alike, one of them stands for all.
    let ends = [arguments[0][0], arguments[arguments.len() - 1][0]];
    let is_alike = |result: &f64| {
        result.to_bits() == results[0].to_bits() || result.is_nan() && results[0].is_nan()
    };
    let is_level =
        is_exhaustive(function) && function.is_level(ends) && results.iter().all(is_alike);
    let pairs = arguments
        .iter()
        .zip(&results)
        .take(if is_level { 1 } else { usize::MAX });
    (pairs.map(|(&at, &result)| (function.error(at, result), at))).fold(Finding::default(), worse)
}

/// How many arguments were tried, and the worst.
fn check(function: &Function, part: usize) -> (u64, Finding) {
    let all = if is_exhaustive(function) {
        1 << 32
    } else {
        SEEDED
    };
    let pieces: Vec<u64> = (0..all.div_ceil(PIECE)).step_by(part).collect();
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let share = |first: usize| {
        let own = pieces.iter().skip(first).step_by(threads);
        (own.map(|&piece| check_piece(function, piece))).fold(Finding::default(), worse)
    };
    let worst = thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads).map(|first| scope.spawn(move || share(first))));
        let findings = workers.into_iter().map(|worker| worker.join().unwrap());
        findings.fold(Finding::default(), worse)
    });
    (pieces.len() as u64 * PIECE, worst)
}

fn all() -> impl Iterator<Item = &'static Function> {
    [COMMON, RARE, PLAIN].into_iter().flatten()
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (part, names) = match &arguments[..] {
        [flag, part, names @ ..] if flag == "--part" => (part.parse().unwrap_or(0), names),
        names => (1, names),
    };
    if part == 0 || !names.iter().all(|name| all().any(|each| each.name == name)) {
        let known = Vec::from_iter(all().map(|each| each.name)).join(", ");
        eprintln!("usage: cargo xtask math [--part N] [NAME...]\nThe names are {known}.");
        return ExitCode::from(2);
    }
    println!("Function\tArguments\tWorst error\tAt");
    let mut status = ExitCode::SUCCESS;
    for function in all().filter(|each| names.is_empty() || names.contains(&each.name.into())) {
        let (count, (error, at)) = check(function, part);
        let at = &at[..function.usual.len()];
        println!("{}\t{count}\t{error:.3}\t{at:?}", function.name);
        if error > function.bound() {
            eprintln!("error: {} is beyond its bound", function.name);
            status = ExitCode::FAILURE;
        }
    }
    status
}

#[test]
fn a_sample_is_within_the_bounds() {
    for function in all() {
        let (_, (error, at)) = check(
            function,
            if is_exhaustive(function) {
                40_009
            } else {
                2000
            },
        );
        assert!(
            error <= function.bound(),
            "{}{at:?}: {error}",
            function.name
        );
    }
}

/// A few arguments in a million come close to the bound here, which a sample would miss.
#[test]
fn logarithms_near_one_are_within_the_bound() {
    let piece_of = |x: f32| u64::from(x.to_bits()) / PIECE;
    for function in all().filter(|each| ["logf", "log10f"].contains(&each.name)) {
        for piece in piece_of(0.6)..piece_of(1.6) {
            let (error, at) = check_piece(function, piece);
            assert!(error <= 1.0, "{}{at:?}: {error}", function.name);
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_coefficients_are_the_scripts() {
    let script = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../device/intrinsics/coefficients.py"
    );
    let output = std::process::Command::new("/usr/bin/python3")
        .arg(script)
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        include_str!("../../../device/intrinsics/src/real/coefficients.rs"),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
