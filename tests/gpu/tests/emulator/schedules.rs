//! Floods under unkind schedules.

use wavelibc_gpu_tests::{Variant, assert_ordered, assert_same_lines, long_strings, run_on, runs};
use wavelibc_host::{Launch, Options, Schedule};
use wavelibc_test_functions::scramble;

use crate::{build, emulated, processors};

/// With `WAVELIBC_TEST_RUNS` set, that many seeds run with 16,384 waves each.
fn few_resident_waves_print_in_order(processor: &str, wave_size: usize) {
    let code = build(Variant::DEFAULT, processor);
    let blocks = if runs(0) == 0 { 64 } else { 16_384 / 4 };
    for seed in 0..runs(3) {
        let gpu = emulated(processor, |gpu| {
            gpu.seed = seed;
            gpu.resident_waves = 12;
            gpu.schedule = [
                Schedule::Random,
                Schedule::OldestFirst,
                Schedule::FreezeAfterAdd,
            ][seed as usize % 3];
        });
        let launch = Launch::kernel("ordered")
            .grid(blocks as u32)
            .block(4 * wave_size as u32);
        let finished = run_on(&gpu, &code, Options::new().buffer(4096), launch);
        assert_ordered(&finished.output.stdout(), blocks, 4 * wave_size);
    }
}

#[test]
fn few_resident_waves_of_32_print_in_order() {
    few_resident_waves_print_in_order("gfx1100", 32);
}

#[test]
fn few_resident_waves_of_64_print_in_order() {
    few_resident_waves_print_in_order("gfx942", 64);
}

#[test]
fn c_calls_survive_a_frozen_ticket_holder_and_the_oldest_wave_first() {
    for schedule in [Schedule::OldestFirst, Schedule::FreezeAfterAdd] {
        let gpu = emulated("gfx1100", |gpu| {
            (gpu.schedule, gpu.resident_waves) = (schedule, 100)
        });
        let launch = Launch::kernel("numbered_by_c").grid(120).block(4).arg(2u32);
        let finished = run_on(
            &gpu,
            &build(Variant::DEFAULT, "gfx1100"),
            Options::new().buffer(4096),
            launch,
        );
        assert_same_lines(
            &finished.output.stdout(),
            (0..960).map(|line| line.to_string()),
        );
    }
}

/// Every resident wave has a call in progress, and the workers answer them in any order.
#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn each_of_4096_waves_gets_its_own_answers() {
    const WAVES: u32 = 4096;
    // More lanes would only make it slower.
    const LANES: u32 = 2;
    let scrambled = |id: u32| u64::from(id + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let expected = Vec::from_iter((0..WAVES * LANES).map(scrambled));
    for seed in 0..runs(20) {
        let processor = processors()[seed as usize % processors().len()];
        let gpu = emulated(processor, |gpu| (gpu.seed, gpu.resident_waves) = (seed, 8));
        let results = gpu.buffer::<u64>(expected.len()).unwrap();
        let launch = Launch::kernel("store_scrambled").grid(WAVES).block(LANES);
        let options = Options::new().function(scramble::serve(scrambled));
        let code = build(Variant::DEFAULT, processor);
        run_on(&gpu, &code, options.buffer(4096), launch.arg(&results));
        assert!(results.to_vec().unwrap() == expected, "seed {seed}");
    }
}

#[test]
fn a_million_lines_pass_through_64_kib() {
    let launch = Launch::kernel("numbered").grid(1250).block(160).arg(5u32);
    let gpu = emulated("gfx1100", |_| {});
    let finished = run_on(
        &gpu,
        &build(Variant::DEFAULT, "gfx1100"),
        Options::new().buffer(64 << 10).format_threads(4),
        launch,
    );
    let mut seen = vec![0; 1_000_000];
    finished
        .output
        .stdout()
        .lines()
        .for_each(|line| seen[line.parse::<usize>().unwrap()] += 1);
    assert!(seen.iter().all(|&times| times == 1));
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn strings_of_16_mib_come_through_whole() {
    long_strings((16 << 20) + 1, 1, Options::new());
}
