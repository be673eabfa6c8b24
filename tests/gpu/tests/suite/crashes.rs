//! Whatever was published before a kernel died comes out, followed by a report.

use std::time::Duration;

use wavelibc_gpu_tests::{Variant, assert_same_lines, build, doomed, drain_on_abort, runs};
use wavelibc_host::{Error, Gpu, Launch, Options, Outcome, PrintfKind};

fn launch(gpu: &Gpu, variant: Variant, options: Options, launch: Launch) -> Result<Outcome, Error> {
    gpu.load(&build(variant), options)?.launch(&launch)
}

/// For the deaths that wavelibc does not see coming, which HIP answers with an abort.
fn launch_with_hook(gpu: &Gpu, options: Options, kernel: Launch) -> Result<Outcome, Error> {
    drain_on_abort()?;
    launch(gpu, Variant::DEFAULT, options, kernel)
}

fn numbers(count: u32) -> impl Iterator<Item = String> {
    (0..count).map(|number| number.to_string())
}

/// Where `out_of_bounds` panics.
fn place_of_the_panic() -> String {
    let source = include_str!("../../../../kernels/suite/src/crashes.rs");
    let line = source
        .lines()
        .position(|line| line.ends_with("// the panic"))
        .unwrap()
        + 1;
    format!("panicked at suite/src/crashes.rs:{line}:")
}

#[test]
fn print_then_trap_loses_nothing() {
    doomed(
        runs(2),
        |gpu, options| launch_with_hook(gpu, options, Launch::kernel("print_then_trap").block(256)),
        |remains| {
            assert_same_lines(&remains.stdout, numbers(256));
            remains.assert_failed("the kernel trapped", 1);
        },
    );
}

#[test]
fn a_buffered_print_then_trap_loses_nothing() {
    doomed(
        1,
        |gpu, options| {
            launch_with_hook(
                gpu,
                options.kind(PrintfKind::Buffered),
                Launch::kernel("print_then_trap").block(256),
            )
        },
        |remains| {
            assert_same_lines(&remains.stdout, numbers(256));
            remains.assert_failed("the kernel trapped", 1);
        },
    );
}

#[test]
fn print_then_page_fault_loses_nothing() {
    doomed(
        1,
        |gpu, options| {
            launch_with_hook(gpu, options, Launch::kernel("print_then_fault").block(256))
        },
        |remains| {
            assert_same_lines(&remains.stdout, numbers(256));
            remains.assert_failed("faulted", 1);
        },
    );
}

#[test]
fn print_then_hang_loses_nothing() {
    let hang = || {
        Launch::kernel("print_then_hang")
            .block(128)
            .timeout(Duration::from_secs(2))
    };
    doomed(
        1,
        |gpu, options| {
            launch(
                gpu,
                Variant::DEFAULT,
                options.kind(PrintfKind::Buffered),
                hang(),
            )
        },
        |remains| {
            assert_same_lines(&remains.stdout, numbers(128));
            remains.assert_failed("timed out", 1);
        },
    );
}

#[test]
fn a_half_written_record_is_reported_and_stepped_over() {
    doomed(
        1,
        |gpu, options| launch_with_hook(gpu, options, Launch::kernel("half_written").block(128)),
        |remains| {
            assert_eq!(remains.stdout, "before\nafter\n");
            assert!(
                remains.reports.starts_with("stepped over 64 bytes"),
                "{}",
                remains.reports
            );
        },
    );
}

#[test]
fn abort_keeps_standard_error() {
    doomed(
        1,
        |gpu, options| {
            launch(
                gpu,
                Variant::DEFAULT,
                options,
                Launch::kernel("print_then_abort"),
            )
        },
        |remains| {
            assert_eq!((&*remains.stdout, &*remains.stderr), ("", "bad 3\n"));
            assert_eq!(remains.reports, "block 0,0,0 thread 0,0,0 called abort\n");
            remains.assert_failed("abort", 1);
        },
    );
}

#[test]
fn exit_gives_its_status() {
    doomed(
        1,
        |gpu, options| {
            launch_with_hook(
                gpu,
                options,
                Launch::kernel("print_then_exit").block(128).arg(7),
            )
        },
        |remains| {
            assert_same_lines(&remains.stdout, numbers(128));
            remains.assert_failed("exit(7)", 7);
        },
    );
}

#[test]
fn a_c_assertion_is_reported_as_text() {
    doomed(
        1,
        |gpu, options| launch(gpu, Variant::DEFAULT, options, Launch::kernel("c_assert")),
        |remains| {
            let report = "block 0,0,0 thread 0,0,0 aborted at k.c:12 in f: assertion `i % n == 0 && j %s` failed\n";
            assert_eq!(remains.reports, report);
            remains.assert_failed("abort", 1);
        },
    );
}

fn out_of_bounds(lines: u32, first: u32) -> Launch<'static> {
    Launch::kernel("out_of_bounds")
        .block(128)
        .arg(lines)
        .arg(first)
}

#[test]
fn a_panic_names_its_place_and_thread() {
    doomed(
        runs(1),
        |gpu, options| {
            launch(
                gpu,
                Variant::DEFAULT,
                options.buffer(4096),
                out_of_bounds(20, 127),
            )
        },
        |remains| {
            assert_same_lines(&remains.stdout, numbers(128 * 20));
            let report = format!("block 0,0,0 thread 127,0,0 {}", place_of_the_panic());
            assert!(
                remains.reports.starts_with(&report) && remains.reports.lines().count() == 1,
                "{}",
                remains.reports
            );
            remains.assert_failed("panicked", 1);
        },
    );
}

#[test]
fn the_panic_message_feature_gives_the_message() {
    doomed(
        1,
        |gpu, options| launch(gpu, Variant::EXTRAS, options, out_of_bounds(0, 127)),
        |remains| {
            assert!(
                remains
                    .reports
                    .ends_with(": index out of bounds: the len is 4 but the index is 9\n"),
                "{remains:?}"
            )
        },
    );
}

#[test]
fn a_panic_has_room_in_a_full_buffer() {
    doomed(
        1,
        |gpu, options| {
            launch_with_hook(
                gpu,
                options.kind(PrintfKind::Buffered).buffer(4096),
                out_of_bounds(50, 127),
            )
        },
        |remains| {
            assert!(
                remains.reports.contains(&place_of_the_panic()),
                "{}",
                remains.reports
            );
            assert!(remains.reports.contains(" dropped"), "{}", remains.reports);
        },
    );
}

#[test]
fn a_flood_of_panics_shows_the_first_few_and_a_count() {
    doomed(
        1,
        |gpu, options| launch_with_hook(gpu, options, out_of_bounds(0, 0).grid(512)),
        |remains| {
            assert_eq!(
                remains.reports.matches(&place_of_the_panic()).count(),
                4,
                "{}",
                remains.reports
            );
            let more = remains
                .reports
                .lines()
                .last()
                .unwrap()
                .strip_suffix(" more threads were seen to fail");
            assert!((28..=65_532).contains(&more.unwrap().parse::<u32>().unwrap()));
        },
    );
}
