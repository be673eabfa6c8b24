//! Rust's macros.

use wavelibc_gpu_tests::{Variant, assert_calls_equal_std, build, doomed, gpu};
use wavelibc_host::Launch;
use wavelibc_rust_cases::on_cpu;

use super::Loaded;

#[test]
fn seeded_values_equal_std() {
    assert_calls_equal_std(&gpu(), &build(Variant::FORMATS), &on_cpu::GROUPS);
}

#[test]
fn scalars_go_from_registers() {
    let code = build(Variant::FORMATS);
    let kernel = code.kernel(Some("scalars")).unwrap();
    assert_eq!(
        (kernel.scratch, kernel.lds, kernel.dynamic_stack),
        (0, 0, false)
    );
    // Its symbols would name `core::fmt` if any kernel here had linked it.
    assert!(!code.bytes().windows(9).any(|name| name == b"4core3fmt"));

    let mut loaded = Loaded::new();
    loaded.run(
        Launch::kernel("scalars")
            .arg(7i32)
            .arg(0.25f32)
            .arg(u64::MAX),
    );
    assert_eq!(
        loaded.output.stdout(),
        "i=7 x=0.250 0xffffffffffffffff (true, [0.25, -0.25])\n"
    );
}

/// LLVM 22 has lost narrow values that are the same in all lanes on gfx11.
#[test]
fn narrow_uniform_values_arrive() {
    let mut loaded = Loaded::new();
    loaded.run(Launch::kernel("narrow").arg(0x03_0201u64));
    assert_eq!(
        loaded.output.stdout(),
        "513,4880,8227,12594 1,2,3\n[513, 4880, 8227, 12594] [1, 2, 3]\n"
    );
}

/// `host/format` compares every value's text with `std`'s.
#[test]
fn an_f16_prints_its_own_shortest_digits() {
    let mut loaded = Loaded::new();
    loaded.run(Launch::kernel("half_float").arg(0x2e66u16));
    assert_eq!(loaded.output.stdout(), "0.1 1e-1 [0.09998, 0.09998]\n");
}

#[test]
fn write_takes_each_lanes_stream() {
    let mut loaded = Loaded::new();
    loaded.run(Launch::kernel("written").block(2).arg(7i32));
    let text = format!("{:>3} {:?}\n\n", 7, 7..);
    assert_eq!(
        [loaded.output.stdout(), loaded.output.stderr()],
        [&*text; 2]
    );
}

#[test]
fn a_slice_spans_many_pieces_of_the_ring() {
    let pairs: Vec<[u32; 2]> = (0..3001).map(|i| [i, i * i]).collect();
    let mut loaded = Loaded::new();
    let buffer = loaded.gpu.buffer_from(pairs.as_flattened()).unwrap();
    loaded.run(
        Launch::kernel("long_slice")
            .block(2)
            .arg(&buffer)
            .arg(pairs.len() as u64),
    );
    assert!(loaded.output.stdout() == format!("{pairs:?} {:x?}\n", pairs.as_flattened()).repeat(2));
}

#[test]
fn each_macro_prints_to_its_stream() {
    let source = include_str!("../../../../../kernels/formats/src/rust.rs");
    let place = |(line, text): (usize, &str)| Some((line + 1, text.find("wavelibc::dbg!")? + 1));
    let (line, column) = source.lines().enumerate().find_map(place).unwrap();
    let mut loaded = Loaded::new();
    loaded.run(Launch::kernel("streams").arg(4i32));
    assert_eq!(loaded.output.stdout(), "out 10\n");
    assert_eq!(
        loaded.output.stderr(),
        format!("err 4\n[formats/src/rust.rs:{line}:{column}] x + 1 = 5\n")
    );
}

#[test]
fn assertions_that_hold_print_nothing() {
    let mut loaded = Loaded::new();
    loaded.run(Launch::kernel("assertions").arg(0i32));
    assert_eq!(
        (loaded.output.stdout(), loaded.output.reports()),
        ("passed\n".into(), vec![])
    );
}

fn assert_fails_with(x: i32, message: &str) {
    let launch = Launch::kernel("assertions").arg(x);
    doomed(
        1,
        |gpu, options| gpu.load(&build(Variant::FORMATS), options)?.launch(&launch),
        |remains| {
            let report = remains.reports.trim_end();
            assert!(
                report.contains("src/rust.rs:") && report.ends_with(message),
                "{report}"
            );
            assert_eq!(remains.stdout, "");
            remains.assert_failed("panicked", 1);
        },
    );
}

#[test]
fn a_failed_assert_shows_its_condition() {
    assert_fails_with(1, "assertion failed: x != 1");
}

#[test]
fn a_failed_assert_eq_shows_its_message_and_values() {
    assert_fails_with(
        2,
        "assertion `left == right` failed: x is 2\n  left: Some(2)\n right: None",
    );
}

#[test]
fn a_failed_assert_ne_shows_its_values() {
    assert_fails_with(3, "assertion `left != right` failed\n  left: 3\n right: 3");
}
