//! The host program's own functions, and long replies.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use wavelibc::HostError;
use wavelibc_gpu_tests::{Variant, assert_same_lines, build, gpu, load, run, run_on};
use wavelibc_host::{Failure, HostFunction, Launch, Options, PrintfKind};
use wavelibc_test_functions::*;

fn serving(function: impl HostFunction) -> Options {
    Options::new().function(function)
}

/// What a kernel prints for this result.
fn line<T: std::fmt::Debug>(id: u32, result: Result<T, HostError>) -> String {
    format!("{id} {result:?}")
}

fn grown(shape: Shape, by: i8, suffix: &str) -> Option<Shape> {
    match shape {
        Shape::Dot => None,
        Shape::Circle(radius) => Some(Shape::Circle(radius * f32::from(by))),
        Shape::Named { name, sides } => Some(Shape::Named {
            name: format!("{name}{suffix}").parse().ok()?,
            sides: sides.wrapping_add_signed(by.into()),
        }),
    }
}

fn total(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum()
}

#[test]
fn each_lane_gets_the_result_of_its_own_arguments() {
    let options = serving(grow::serve(grown)).function(sum::serve(total));
    let finished = run(options, Launch::kernel("typed_calls").block(150));
    let named = Shape::Named {
        name: "größe".parse().unwrap(),
        sides: u64::MAX - 200,
    };
    let expected = (0..150).map(|id| {
        let shapes = [Shape::Dot, Shape::Circle(id as f32), named.clone()];
        match shapes.into_iter().nth(id as usize % 4) {
            Some(shape) => line(id, Ok(grown(shape, id as i8, "!"))),
            None => line(id, Ok(total(&[id as f32, 0.5]))),
        }
    });
    assert_same_lines(&finished.output.stdout(), expected);
    assert_eq!(finished.output.reports(), [""; 0]);
}

#[test]
fn a_call_that_cannot_be_made_gives_an_error_and_one_message() {
    let buffered = serving(scramble::serve(u64::from)).kind(PrintfKind::Buffered);
    for (options, error, message) in [
        (
            Options::new(),
            HostError::Unknown,
            "called `scramble(u32) -> u64`, and the host has no",
        ),
        (
            serving(changed::scramble::serve(|_| 0)),
            HostError::Mismatch,
            "the host has `scramble(f32) -> u64`",
        ),
        (buffered, HostError::Unserved, "needs an answer"),
    ] {
        let finished = run(options, Launch::kernel("scrambled").block(3));
        assert_same_lines(
            &finished.output.stdout(),
            (0..3).map(|id| line::<u64>(id, Err(error))),
        );
        let reports = finished.output.reports();
        assert!(
            matches!(&reports[..], [only] if only.contains(message)),
            "{reports:?}"
        );
        assert_eq!(finished.report.refused, 3);
    }
}

#[test]
fn a_type_that_has_changed_under_its_name_is_noticed_by_its_length() {
    let options = serving(changed::grow::serve(|_, _, _| None));
    let finished = run(options, Launch::kernel("typed_calls").block(2));
    let stdout = finished.output.stdout();
    assert!(
        stdout.contains(&line::<()>(1, Err(HostError::Mismatch))),
        "{stdout}"
    );
    assert!(finished.output.reports()[0].contains("do not fit its types"));
}

#[test]
fn two_functions_of_one_name_are_refused() {
    let options = serving(scramble::serve(u64::from)).function(changed::scramble::serve(|_| 0));
    let error = gpu().load(&build(Variant::DEFAULT), options).unwrap_err();
    assert_eq!(error.to_string(), "two host functions are named `scramble`");
}

#[test]
fn a_panic_fails_that_call_only() {
    let options = serving(scramble::serve(|number| match number {
        5 => std::panic::resume_unwind(Box::new("not five")),
        _ => number.into(),
    }));
    let finished = run(options, Launch::kernel("scrambled").block(70));
    let expected = (0..70).map(|id| line(id, (id != 5).then_some(id).ok_or(HostError::Panicked)));
    assert_same_lines(&finished.output.stdout(), expected);
    assert_eq!(
        finished.output.reports(),
        ["the host function `scramble` panicked: not five"]
    );
}

fn random_bytes(len: u32) -> Vec<u8> {
    let mut bytes = vec![0; len as usize];
    fastrand::Rng::with_seed(len.into()).fill(&mut bytes);
    bytes
}

#[test]
fn long_arguments_arrive_whole() {
    let hash = |text: &str, bytes: &[u8]| {
        let all = text.bytes().chain([0]).chain(bytes.iter().copied());
        all.fold(0u64, |hash, byte| {
            hash.wrapping_mul(31).wrapping_add(byte.into())
        })
    };
    let text: String = random_bytes(100_000)
        .iter()
        .map(|byte| char::from(byte & 0x7f))
        .collect();
    let gpu = gpu();
    let buffer = gpu.buffer_from(text.as_bytes()).unwrap();
    for len in [130, 100_000] {
        let launch = Launch::kernel("long_arguments")
            .block(5)
            .arg(&buffer)
            .arg(len);
        let options = serving(checksum::serve(hash)).buffer(4096);
        let finished = run_on(&gpu, &build(Variant::DEFAULT), options, launch);
        let expected = (0..5).map(|id| {
            let text = &text[..(len - id) as usize];
            line(id, Ok(hash(text, &text.as_bytes()[..text.len().min(2000)])))
        });
        assert_same_lines(&finished.output.stdout(), expected);
    }
}

/// Checks every thread's bytes, and returns the round trips.
fn long_replies(threads: u32, len: u32, step: u32) -> u64 {
    let (gpu, room) = (gpu(), len + step * threads + 5);
    let buffer = gpu.buffer::<u8>((threads * room) as usize).unwrap();
    let launch = Launch::kernel("long_replies").block(threads).arg(&buffer);
    let options = serving(noise::serve(random_bytes));
    let launch = launch.arg(room).arg(len).arg(step);
    let finished = run_on(&gpu, &build(Variant::DEFAULT), options, launch);
    let (all, mut expected) = (buffer.to_vec().unwrap(), Vec::new());
    for (id, own) in (0..).zip(all.chunks(room as usize)) {
        let bytes = random_bytes(len + step * id);
        // The length comes first, in groups of seven bits.
        let start = bytes.len().max(1).ilog2() as usize / 7 + 1;
        let (reply, after) = own[start..].split_at(bytes.len());
        assert!(
            reply == bytes && after.iter().all(|&byte| byte == 0),
            "thread {id}"
        );
        expected.push(line(id, Ok((start, bytes.len()))));
    }
    assert_same_lines(&finished.output.stdout(), expected);
    finished.report.round_trips
}

#[test]
fn replies_of_every_length_arrive_whole() {
    long_replies(200, 0, 3);
    // Together these are more than the bulk area holds.
    long_replies(70, 40_000, 7);
}

#[test]
fn a_reply_of_16_mib_takes_few_round_trips() {
    const LEN: u32 = 16 << 20;
    let round_trips = long_replies(1, LEN, 0);
    assert!(round_trips <= 64, "{round_trips}");
}

#[test]
fn snprintfs_text_takes_the_same_way() {
    const LEN: u32 = 1 << 20;
    let gpu = gpu();
    let buffer = gpu.buffer::<u8>(LEN as usize + 1).unwrap();
    let launch = Launch::kernel("long_snprintf").arg(&buffer).arg(LEN);
    let finished = run_on(&gpu, &build(Variant::DEFAULT), Options::new(), launch);
    assert_eq!(finished.output.stdout(), format!("{LEN}\n"));
    assert!(buffer.to_vec().unwrap() == (" ".repeat(LEN as usize - 1) + "7\0").as_bytes());
    assert!(finished.report.round_trips <= 5);
}

#[test]
fn a_result_that_does_not_fit_is_an_error() {
    let gpu = gpu();
    let buffer = gpu.buffer::<u8>(100).unwrap();
    let launch = Launch::kernel("long_replies")
        .arg(&buffer)
        .arg(100u32)
        .arg(100u32)
        .arg(0u32);
    let options = serving(noise::serve(random_bytes));
    let finished = run_on(&gpu, &build(Variant::DEFAULT), options, launch);
    assert_same_lines(
        &finished.output.stdout(),
        [line::<()>(0, Err(HostError::TooLarge))],
    );
    assert!(finished.output.reports()[0].contains("takes 101 bytes"));
}

#[test]
fn posts_run_in_order_before_later_calls_and_before_the_launch_returns() {
    const THREADS: u32 = 70;
    const STEPS: u32 = 20;
    for (kind, count) in [
        (PrintfKind::Hostcall, Ok(STEPS)),
        (PrintfKind::Buffered, Err(HostError::Unserved)),
    ] {
        let steps = Arc::new(Mutex::new(vec![Vec::new(); THREADS as usize]));
        let (written, read) = (Arc::clone(&steps), Arc::clone(&steps));
        let options = serving(note::serve(move |thread, step| {
            written.lock().unwrap()[thread as usize].push(step);
        }))
        .function(notes_of::serve(move |thread| {
            read.lock().unwrap()[thread as usize].len() as u32
        }));
        let launch = Launch::kernel("post_notes").block(THREADS).arg(STEPS);
        let finished = run(options.kind(kind), launch);
        let expected = (0..THREADS).map(|id| format!("{id} {STEPS} {count:?}"));
        assert_same_lines(&finished.output.stdout(), expected);
        assert_eq!(
            *steps.lock().unwrap(),
            vec![Vec::from_iter(0..STEPS); THREADS as usize]
        );
    }
}

/// Holds every call of `wait` until it is opened.
#[derive(Default)]
struct Gate {
    held: AtomicU32,
    open: OnceLock<()>,
}

fn gated() -> (Options, Arc<Gate>) {
    let gate = Arc::new(Gate::default());
    let inside = Arc::clone(&gate);
    let options = serving(wait::serve(move || {
        inside.held.fetch_add(1, Relaxed);
        inside.open.wait();
    }));
    (options, gate)
}

fn wait_until(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() && start.elapsed() < Duration::from_secs(60) {
        thread::sleep(Duration::from_millis(1));
    }
    condition()
}

/// More waves block than there are mailboxes for them.
#[test]
fn prints_go_on_while_calls_block() {
    let (options, gate) = gated();
    let (mut module, output) = load(&gpu(), &build(Variant::DEFAULT), options);
    let count = |text| output.stdout().lines().filter(|line| *line == text).count();
    let printed_meanwhile = thread::scope(|scope| {
        scope.spawn(|| {
            module
                .launch(&Launch::kernel("some_wait").grid(60).arg(50u32))
                .unwrap()
        });
        let printed =
            wait_until(|| (gate.held.load(Relaxed), count("macro"), count("C")) == (48, 10, 10));
        gate.open.set(()).unwrap();
        printed
    });
    assert!(printed_meanwhile);
    assert_eq!(count("Ok(())"), 50);
}

#[test]
fn a_time_out_or_a_cancellation_ends_a_launch_whose_call_never_returns() {
    let limit = Duration::from_secs(1);
    for failure in [Failure::Timeout(limit), Failure::Cancelled] {
        let ((options, gate), cancel) = (gated(), AtomicBool::new(false));
        let (mut module, output) = load(&gpu(), &build(Variant::DEFAULT), options);
        let launch = Launch::kernel("some_wait").arg(1u32).cancel(&cancel);
        let error = thread::scope(|scope| {
            if failure != Failure::Cancelled {
                return module.launch(&launch.timeout(limit));
            }
            scope.spawn(|| cancel.store(wait_until(|| gate.held.load(Relaxed) == 1), Relaxed));
            module.launch(&launch)
        });
        assert_eq!(error.unwrap_err().failure(), Some(&failure));
        assert!(output.stdout().starts_with("waiting\n"));
        // The call returns after its server has gone.
        drop(module);
        gate.open.set(()).unwrap();
    }
}

#[test]
fn posts_that_outlast_the_time_out_are_counted() {
    let ((options, gate), limit) = (gated(), Duration::from_secs(1));
    let (mut module, output) = load(&gpu(), &build(Variant::DEFAULT), options);
    let error =
        (module.launch(&Launch::kernel("post_waits").arg(3u32).timeout(limit))).unwrap_err();
    assert_eq!(error.failure(), Some(&Failure::Timeout(limit)));
    assert_eq!(
        (error.outcome().unwrap().report.dropped, &*output.stdout()),
        (2, "posted 3\n")
    );
    let reports = output.reports();
    assert!(
        reports[0].contains("left running")
            && reports[1].starts_with("2 posted calls were dropped")
    );

    gate.open.set(()).unwrap();
    module
        .launch(&Launch::kernel("post_waits").arg(3u32))
        .unwrap();
    assert_eq!(gate.held.load(Relaxed), 1 + 3);
}
