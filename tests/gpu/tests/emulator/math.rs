//! The math functions under the emulator's inexact instructions: their bounds, and their cost.

use wavelibc_gpu_tests::math::Library;
use wavelibc_gpu_tests::{Variant, processors};
use wavelibc_math_tests::{COMMON, RARE};

use crate::{build, emulated};

const KERNELS: Variant = Variant {
    folder: "libc-workloads",
    features: &["math"],
};

fn assert_within_bounds(thousands: u64) {
    for processor in processors() {
        let gpu = emulated(processor, |settings| settings.weak_memory = false);
        let mut library = Library::new(&gpu, &build(KERNELS, processor));
        for function in COMMON.iter().chain(RARE) {
            let mut errors = library.errors(function, thousands).into_iter();
            let wrong = errors.find(|(error, _)| *error > function.bound());
            assert_eq!(wrong, None, "{} on {processor}", function.name);
        }
    }
}

#[test]
fn a_sample_is_within_the_bounds() {
    assert_within_bounds(10);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_large_sample_is_within_the_bounds() {
    assert_within_bounds(200);
}

#[test]
fn none_needs_scratch_or_shared_memory() {
    for processor in processors() {
        for kernel in build(KERNELS, processor).kernels() {
            let needs_none = kernel.scratch == 0 && kernel.lds == 0 && !kernel.dynamic_stack;
            assert!(needs_none, "{processor}: {kernel:?}");
        }
    }
}

#[test]
fn none_costs_more_than_the_benchmark_found() {
    let table = include_str!("../../../../bench/results/math.tsv");
    for processor in ["gfx1100", "gfx942"] {
        let gpu = emulated(processor, |_| {});
        let mut library = Library::new(&gpu, &build(KERNELS, processor));
        for function in COMMON {
            let start = format!("{}\t{processor}\t", function.name);
            let row = table.lines().find(|row| row.starts_with(&start)).unwrap();
            let found = |column| row.split('\t').nth(column).unwrap().parse::<u64>().unwrap();
            let work = library.work(function);
            assert!(
                work.instructions <= found(2) && work.doubles <= found(5),
                "{row}: now {} instructions, {} on f64",
                work.instructions,
                work.doubles
            );
        }
    }
}
