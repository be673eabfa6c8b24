//! Hosts that are buffered, synchronous, absent, stopped or failing.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Release;
use std::time::Duration;

use wavelibc_gpu_tests::{Variant, assert_same_lines, build, gpu, load, run, run_on};
use wavelibc_host::output::{Call, Callback, Capture, Sink, Writer};
use wavelibc_host::{Failure, HostBuffer, Launch, Module, Options, PrintfKind, Report};

const THREADS: u32 = 96;
const LINES: u32 = 40;
/// The calls of one launch of `print_and_store`.
const CALLS: u64 = (THREADS * (LINES + 1)) as u64;

fn buffered() -> Options {
    Options::new().kind(PrintfKind::Buffered)
}

/// Loads and runs `print_and_store`, and returns its result and what its C calls returned.
fn print_and_store(
    variant: Variant,
    prepare: impl FnOnce(&mut Module),
) -> (Module, Report, Option<Failure>, Vec<i32>) {
    let gpu = gpu();
    let results = gpu.buffer::<i32>(THREADS as usize).unwrap();
    let mut module = gpu.load_detached(&build(variant)).unwrap();
    prepare(&mut module);
    let launch = Launch::kernel("print_and_store")
        .block(THREADS)
        .arg(LINES)
        .arg(&results);
    let (report, failure) = match module.launch(&launch.timeout(Duration::from_secs(120))) {
        Ok(outcome) => (outcome.report, None),
        Err(error) => (
            error.outcome().unwrap().report.clone(),
            error.failure().cloned(),
        ),
    };
    (module, report, failure, results.to_vec().unwrap())
}

fn attach(options: Options) -> impl FnOnce(&mut Module) {
    |module| module.attach(options).unwrap()
}

fn all_lines() -> impl Iterator<Item = String> {
    let lines = |id| {
        (0..LINES)
            .map(move |line| format!("macro {id} {line}"))
            .chain([format!("c {id} ab")])
    };
    (0..THREADS).flat_map(lines)
}

#[test]
fn a_full_buffer_drops_whole_calls_and_names_the_size_that_suffices() {
    let output = Capture::new();
    let (_, report, failure, results) = print_and_store(
        Variant::EXTRAS,
        attach(buffered().buffer(4096).sink(output.clone())),
    );
    assert_eq!(
        (failure, report.calls + report.dropped, report.round_trips),
        (None, CALLS, 0)
    );
    assert!(report.calls > 0 && results.iter().all(|&result| result == -1));
    let (printed, possible): (_, Vec<_>) = (output.stdout(), all_lines().collect());
    assert_eq!(
        printed
            .lines()
            .filter(|line| possible.iter().any(|whole| whole == line))
            .count() as u64,
        report.calls
    );
    let needed = report.needed_buffer.unwrap() as usize;
    let said = format!(
        "the buffer was full, and {} calls were dropped: a buffer of {needed} bytes would have sufficed",
        report.dropped
    );
    assert_eq!(output.reports(), [said]);

    output.clear();
    let (_, report, _, results) = print_and_store(
        Variant::EXTRAS,
        attach(buffered().buffer(needed).sink(output.clone())),
    );
    assert_eq!((report.dropped, report.needed_buffer), (0, None));
    assert_eq!(results, [0; THREADS as usize]);
    assert_same_lines(&output.stdout(), all_lines());
    let (_, report, ..) = print_and_store(
        Variant::EXTRAS,
        attach(buffered().buffer(needed / 2).sink(output)),
    );
    assert!(report.dropped > 0);
}

#[test]
fn a_buffered_call_larger_than_the_buffer_is_counted_and_the_next_launch_prints() {
    let gpu = gpu();
    let text = gpu.buffer_from(&[b'x'; 100_000]).unwrap();
    let (mut module, output) = load(&gpu, &build(Variant::DEFAULT), buffered().buffer(64 << 10));
    let report = module
        .launch(&Launch::kernel("long_strings").arg(&text).arg(100_000u32))
        .unwrap()
        .report;
    assert_eq!((report.calls, report.dropped), (0, 1));
    module
        .launch(&Launch::kernel("numbered").arg(2u32))
        .unwrap();
    assert_eq!(output.stdout(), "0\n1\n");
}

#[test]
fn buffered_c_printf_names_the_feature_that_it_needs() {
    let output = Capture::new();
    let (_, report, _, results) =
        print_and_store(Variant::DEFAULT, attach(buffered().sink(output.clone())));
    assert_eq!(
        (report.calls, report.refused),
        ((THREADS * LINES).into(), THREADS.into())
    );
    assert_eq!(results, [-1; THREADS as usize]);
    assert!(matches!(&output.reports()[..], [only] if only.contains("`buffered-printf`")));
}

#[test]
fn buffered_calls_that_need_an_answer_fail_with_a_diagnostic() {
    let finished = run_on(
        &gpu(),
        &build(Variant::EXTRAS),
        buffered(),
        Launch::kernel("needs_answers"),
    );
    assert_eq!(finished.output.stdout(), "puts works\n-1 0 (nil) 1\n");
    let reports = finished.output.reports();
    assert!(
        reports.len() == 2
            && reports
                .iter()
                .all(|report| report.contains("needs an answer")),
        "{reports:?}"
    );
}

#[test]
fn auto_chooses_hostcall_without_pcie_atomics() {
    let finished = run(
        Options::new().kind(PrintfKind::Auto).buffer(4096),
        Launch::kernel("numbered").arg(500u32),
    );
    assert_eq!(
        (finished.report.calls, finished.output.reports().len()),
        (500, 0)
    );
}

/// Tells the kernel how many lines it has flushed, and takes its time.
struct SlowSink {
    lines: u32,
    flushed: Arc<HostBuffer>,
}

impl Sink for SlowSink {
    fn write(&mut self, _: &Call<'_>) -> io::Result<()> {
        self.lines += 1;
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        std::thread::sleep(Duration::from_millis(10));
        // Pairs with the acquire in `watch_the_sink`.
        self.flushed[0].store(self.lines, Release);
        Ok(())
    }
}

#[test]
fn a_synchronous_print_returns_only_once_it_is_flushed() {
    assert_each_is_flushed("watch_the_sink");
    assert_each_is_flushed("watch_unanswered_calls");
}

fn assert_each_is_flushed(kernel: &str) {
    let gpu = gpu();
    let (flushed, seen) = (
        Arc::new(gpu.host_buffer(1).unwrap()),
        gpu.buffer::<u32>(8).unwrap(),
    );
    let sink = SlowSink {
        lines: 0,
        flushed: Arc::clone(&flushed),
    };
    let mut module = gpu
        .load(
            &build(Variant::DEFAULT),
            Options::new().sync(true).sink(sink),
        )
        .unwrap();
    let outcome = module
        .launch(&Launch::kernel(kernel).arg(&*flushed).arg(&seen))
        .unwrap();
    assert_eq!(seen.to_vec().unwrap(), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(outcome.report.round_trips, 8);
}

#[test]
fn a_slow_sink_only_slows_the_kernel() {
    let mut calls = 0u32;
    let sink = Callback::new(move |_: &Call| {
        calls += 1;
        if calls.is_multiple_of(500) {
            std::thread::sleep(Duration::from_millis(30));
        }
    });
    let (_, report, failure, _) = print_and_store(
        Variant::DEFAULT,
        attach(Options::new().buffer(4096).sink(sink)),
    );
    assert_eq!((failure, report.calls), (None, CALLS));
}

#[test]
fn calls_without_a_server_fail_and_are_reported_at_the_next_attach() {
    let (mut module, _, failure, results) = print_and_store(Variant::DEFAULT, |_| {});
    assert_eq!((failure, results), (None, vec![-1; THREADS as usize]));
    let output = Capture::new();
    module.attach(Options::new().sink(output.clone())).unwrap();
    assert_eq!(
        output.reports(),
        [format!(
            "{CALLS} earlier calls were dropped because no server was attached"
        )]
    );
}

#[test]
fn a_new_server_does_not_inherit_the_plans_of_the_last() {
    let (mut module, output) = load(&gpu(), &build(Variant::DEFAULT), Options::new());
    module.launch(&Launch::kernel("strings")).unwrap();
    let again = Capture::new();
    module.attach(Options::new().sink(again.clone())).unwrap();
    module.launch(&Launch::kernel("strings")).unwrap();
    assert_eq!((again.stdout(), again.reports()), (output.stdout(), vec![]));
}

#[test]
fn an_untaken_print_needs_no_server() {
    let gpu = gpu();
    let value = gpu.buffer::<u32>(1).unwrap();
    let mut module = gpu.load_detached(&build(Variant::DEFAULT)).unwrap();
    module
        .launch(&Launch::kernel("untaken").arg(&value))
        .unwrap();
    assert_eq!(value.to_vec().unwrap(), [4]);
}

#[test]
fn the_kernel_goes_on_once_the_server_has_stopped() {
    let output = Capture::new();
    let (_, report, failure, results) = print_and_store(Variant::DEFAULT, |module| {
        module
            .attach(Options::new().buffer(4096).sink(output.clone()))
            .unwrap();
        module.server().unwrap().stop();
    });
    assert_eq!((failure, report.calls + report.dropped), (None, CALLS));
    assert_eq!(results, [-1; THREADS as usize]);
    assert!(output.reports()[0].contains("the server had stopped"));
}

/// With room for every call, the macros' are delivered and only the C calls are lost.
#[test]
fn c_calls_that_a_stopped_server_never_answers_are_counted_and_told() {
    let output = Capture::new();
    let (_, report, ..) = print_and_store(Variant::DEFAULT, |module| {
        module.attach(Options::new().sink(output.clone())).unwrap();
        module.server().unwrap().stop();
    });
    assert_eq!(report.dropped, u64::from(THREADS));
    let told = format!("{THREADS} calls were dropped because the server had stopped");
    assert_eq!(output.reports(), [told]);
}

#[test]
fn options_that_are_refused_leave_the_server_as_it_was() {
    let (mut module, output) = load(&gpu(), &build(Variant::DEFAULT), Options::new());
    for bad in [
        Options::new().buffer(1),
        Options::new().allow_dir("/no such folder"),
        buffered().sync(true),
    ] {
        module.attach(bad).unwrap_err();
        module
            .launch(&Launch::kernel("numbered").arg(1u32))
            .unwrap();
    }
    assert_eq!(output.stdout(), "0\n0\n0\n");
}

fn assert_sink_failure(sink: impl Sink + 'static, cause: &str) {
    let (_, report, failure, results) = print_and_store(
        Variant::DEFAULT,
        attach(Options::new().buffer(4096).sink(sink)),
    );
    assert!(
        matches!(&failure, Some(Failure::Output(why)) if why.contains(cause)),
        "{failure:?}"
    );
    assert_eq!((report.calls, report.dropped), (0, CALLS));
    assert_eq!(results, [-1; THREADS as usize]);
}

#[test]
fn the_kernel_goes_on_when_the_pipe_is_closed() {
    let (_, closed) = io::pipe()
        .map(|(reader, writer)| (drop(reader), writer))
        .unwrap();
    assert_sink_failure(Writer::new(closed), "Broken pipe");
}

#[test]
fn the_kernel_goes_on_when_the_disk_is_full() {
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    assert_sink_failure(Writer::new(full), "No space left");
}

#[test]
fn the_kernel_goes_on_when_the_callback_panics() {
    assert_sink_failure(
        Callback::new(|_: &Call| std::panic::resume_unwind(Box::new(()))),
        "panicked",
    );
}
