//! Shared memory, wave operations, the grid's size and the clock.

use std::time::Duration;

use wavelibc_gpu_tests::{Finished, Variant, assert_same_lines, build, gpu, run_on};
use wavelibc_host::{Launch, Options};

fn run(launch: Launch) -> Finished {
    run_on(&gpu(), &build(Variant::COMPILER), Options::new(), launch)
}

fn wave_size() -> u32 {
    let code = build(Variant::COMPILER);
    code.kernel(Some("wave_operations")).unwrap().wave_size
}

#[test]
fn each_site_type_and_workgroup_has_its_own_shared_memory() {
    let launch = Launch::kernel("shared_variables").grid(3).block(96);
    let line = |index: u32| {
        let (block, me) = (index / 96, index % 96);
        let value = |factor: u32| block + factor * (95 - me);
        let (rows, last) = ((value(3), value(4), value(5) as u8), (value(6), 0));
        format!("{block} {me} {} {} {rows:?} {last:?}", value(1), value(2))
    };
    let printed = run(launch.dynamic_lds(384)).output.stdout();
    assert_same_lines(&printed, (0..3 * 96).map(line));
}

#[test]
fn ballots_and_shuffles_see_only_the_lanes_that_are_there() {
    const THREADS: u32 = 100;
    let lanes = wave_size();
    let is_there = |thread: u32| thread < THREADS && thread % 3 != 2;
    let line = |me: u32| {
        let first = me - me % lanes;
        let voters =
            (first..first + lanes).filter(|&each| is_there(each) && each.is_multiple_of(4));
        let ballot: u64 = voters.map(|each| 1 << (each - first)).sum();
        let from = Some(first + (me * 7 + 5) % lanes).filter(|&from| is_there(from));
        let from = from.unwrap_or(me);
        let small = (
            -(from as i8 & 63),
            from.is_multiple_of(5),
            char::from(from as u8),
        );
        let large = (
            f64::from(from) / 3.0,
            [u128::from(from) << 70 | 1, from.into()],
        );
        format!("{me} {} {ballot:x} {small:?} {large:?}", me % lanes)
    };
    let printed = run(Launch::kernel("wave_operations").block(THREADS));
    let expected = (0..THREADS).filter(|&me| is_there(me)).map(line);
    assert_same_lines(&printed.output.stdout(), expected);
}

#[test]
fn a_kernel_knows_its_grid_and_can_wait_for_the_clock() {
    let (gpu, code) = (gpu(), build(Variant::COMPILER));
    let flag = gpu.buffer_from(&[0u32]).unwrap();
    let launch = Launch::kernel("grid_and_clock")
        .grid([3, 2, 4])
        .block([1, 2, 3]);
    let finished = run_on(&gpu, &code, Options::new(), launch.arg(&flag));
    let line = format!("3 2 4 {}\n", wave_size());
    assert_eq!(finished.output.stdout(), line.repeat(24 * 6));
    // No GPU's clock ticks more than once a nanosecond.
    assert!(finished.outcome.elapsed >= Duration::from_nanos(100_000));
}
