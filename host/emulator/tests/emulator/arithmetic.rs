//! Rust kernels give what the same functions give on the CPU.

use emulator_kernels::cases;

use crate::bench::{Bench, code};

fn equals_the_cpu(processor: &str) {
    let bench = Bench::new(processor);
    let wrong: Vec<_> = cases::ALL
        .iter()
        .flat_map(|(name, on_cpu)| bench.compare(name, on_cpu))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");

    // The inputs do not reach every branch.
    let listing = wavelibc_emulator::disassemble(code(processor)).unwrap();
    let gaps: Vec<_> = listing
        .iter()
        .filter_map(|listed| listed.unsupported.as_ref())
        .collect();
    assert!(listing.len() > 10_000 && gaps.is_empty(), "{gaps:#?}");
}

#[test]
fn gfx1100_equals_the_cpu() {
    equals_the_cpu("gfx1100");
}

#[test]
fn gfx942_equals_the_cpu() {
    equals_the_cpu("gfx942");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn gfx1201_equals_the_cpu() {
    equals_the_cpu("gfx1201");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn gfx90a_equals_the_cpu() {
    equals_the_cpu("gfx90a");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn gfx1030_equals_the_cpu() {
    equals_the_cpu("gfx1030");
}
