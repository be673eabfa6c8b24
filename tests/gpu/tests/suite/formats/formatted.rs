//! Values that the device formats itself, and the `log` back end.

use wavelibc_gpu_tests::{
    Finished, Variant, assert_calls_equal_std, assert_same_lines, build, doomed, gpu, run_on,
};
use wavelibc_host::{Launch, LogLevel, Options, PrintfKind};
use wavelibc_rust_cases::on_cpu::FORMATTED;

fn run(options: Options, launch: Launch) -> Finished {
    run_on(&gpu(), &build(Variant::FORMATTED), options, launch)
}

fn counted(numbers: u32) -> String {
    (0..numbers).map(|number| format!(" {number}")).collect()
}

#[test]
fn hand_written_formatting_equals_std() {
    assert_calls_equal_std(&gpu(), &build(Variant::FORMATTED), &FORMATTED);
}

#[test]
fn a_text_may_be_much_longer_than_the_ring() {
    let launch = Launch::kernel("counting").grid(2).block(3).arg(5000u32);
    let finished = run(Options::new().buffer(4096), launch);
    assert_same_lines(
        &finished.output.stdout(),
        (0..6).map(|id| format!("{id}{}", counted(5000))),
    );
    assert_eq!((finished.report.calls, finished.report.round_trips), (6, 0));
}

#[test]
fn formatting_runs_once_and_may_print() {
    let finished = run(
        Options::new().buffer(4096).sync(true),
        Launch::kernel("with_effects").block(70),
    );
    let lines = |id| {
        [
            format!("{id} inner{}", counted(200)),
            format!("{id} outer{}", counted(100).repeat(2)),
            format!("{id} ran 1"),
        ]
    };
    assert_same_lines(&finished.output.stdout(), (0..70).flat_map(lines));
}

#[test]
fn a_buffered_host_counts_a_long_call_once_and_knows_what_it_needs() {
    let run = |buffer| {
        let launch = Launch::kernel("counting").grid(40).arg(200u32);
        run(
            Options::new().kind(PrintfKind::Buffered).buffer(buffer),
            launch,
        )
    };
    let report = run(32 << 10).report;
    assert!(
        report.dropped > 0 && report.calls + report.dropped == 40,
        "{report:?}"
    );
    let finished = run(report.needed_buffer.unwrap() as usize);
    assert_same_lines(
        &finished.output.stdout(),
        (0..40).map(|id| format!("{id}{}", counted(200))),
    );
}

fn assert_fails_with(kind: PrintfKind, how: u32, message: &str) {
    let launch = Launch::kernel("failing").arg(how);
    doomed(
        1,
        |gpu, options| {
            wavelibc_gpu_tests::drain_on_abort()?;
            gpu.load(&build(Variant::FORMATTED), options.kind(kind))?
                .launch(&launch)
        },
        |remains| {
            assert!(remains.reports.trim_end().ends_with(message), "{remains:?}");
            assert_eq!(remains.stdout, "before\n");
            remains.assert_failed("panicked", 1);
        },
    );
}

#[test]
fn formatting_may_panic() {
    assert_fails_with(PrintfKind::Hostcall, 0, ": in the middle");
}

#[test]
fn an_error_from_formatting_panics_as_in_std() {
    let failing = std::fmt::from_fn(|_| Err(std::fmt::Error));
    let panic = std::panic::catch_unwind(|| {
        std::io::Write::write_fmt(&mut Vec::new(), format_args!("{failing}"))
    });
    assert_fails_with(
        PrintfKind::Hostcall,
        1,
        panic.unwrap_err().downcast_ref::<&str>().unwrap(),
    );
}

#[test]
fn a_failed_assertion_shows_formatted_values() {
    let message = format!("failed: 3 °C after{}\n  left: 3\n right: 4", counted(100));
    assert_fails_with(PrintfKind::Hostcall, 2, &message);
}

#[test]
fn a_failed_assertion_shows_formatted_values_under_a_buffered_host() {
    let message = format!("failed: 3 °C after{}\n  left: 3\n right: 4", counted(100));
    assert_fails_with(PrintfKind::Buffered, 2, &message);
}

#[test]
fn only_the_sites_that_format_are_marked() {
    let code = build(Variant::FORMATTED);
    let is_marked = |format: &str| {
        let mut sites = code.sites().iter();
        sites
            .find(|site| site.format() == format.as_bytes())
            .unwrap()
            .formats_on_device()
    };
    let formats = [
        "{} outer{text}\n",
        "{:?} {}\n",
        "{} ran {}\n",
        "{:?} is recursive\n",
    ];
    assert_eq!(formats.map(is_marked), [true, true, false, false]);
    let others = build(Variant::FORMATS);
    assert!(others.sites().iter().all(|site| !site.formats_on_device()));
}

#[test]
fn every_lane_may_set_up_the_logger_and_the_host_chooses_the_level() {
    const THREADS: u32 = 192;
    let errors = (0..THREADS)
        .step_by(2)
        .map(|id| format!("[ERROR formatted_kernels] even {id}"));
    let infos = (0..THREADS).map(|id| format!("[INFO  rows] {id}: 20 °C"));
    let traces = (0..THREADS).map(|_| "[TRACE formatted_kernels] done".to_owned());
    let all: Vec<_> = errors.chain(infos).chain(traces).collect();
    for (options, count) in [
        (Options::new(), 480),
        (Options::new().log_level(LogLevel::Debug), 288),
        (Options::new().log_level(LogLevel::Warn), 96),
        (Options::new().log_level(LogLevel::Off), 0),
    ] {
        let finished = run(
            options,
            Launch::kernel("logging").grid(2).block(THREADS / 2),
        );
        assert_same_lines(&finished.output.stderr(), all[..count].to_vec());
    }
}
