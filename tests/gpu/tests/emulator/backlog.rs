//! Floods that several threads format.

use std::collections::HashSet;
use std::fmt::Write;
use std::time::Duration;
use std::{fs, thread};

use wavelibc_gpu_tests::{Variant, assert_ordered, assert_same_lines, run_on, runs};
use wavelibc_host::output::{Call, Callback, Capture, Stream, View};
use wavelibc_host::{Launch, Options, PrintfKind, Schedule};

use crate::{build, emulated};

const THREADS: u32 = 24 * 256;

/// What one thread of `mixed_flood` prints to each stream.
fn mixed(id: u32) -> [String; 2] {
    let [mut out, mut err] = [String::new(), String::new()];
    for step in 0..4 {
        writeln!(out, "{id} {step} {}", f64::from(id) / 8.0).unwrap();
        writeln!(err, "{id} {step} {:?}", id.checked_sub(step)).unwrap();
        writeln!(out, "{id} {step} {}", &"abcd"[..id as usize % 5]).unwrap();
        match (id + step) % 3001 {
            1000 => out += "a request\n",
            2000 => out += &format!("{}{id}\n", " ".repeat(70_000 - id.to_string().len())),
            _ => {}
        }
    }
    [out, err]
}

/// A server that sleeps at first, or is buffered, finds a backlog whatever the machine's speed.
fn behind(seed: u64, threads: usize) -> Options {
    let kind = [PrintfKind::Hostcall, PrintfKind::Buffered][seed as usize % 2];
    (Options::new().kind(kind).format_threads(threads)).poll_interval(Duration::from_millis(100))
}

fn flood(seed: u64, threads: usize, view: Option<View>) -> [String; 2] {
    let processor = ["gfx1100", "gfx942"][seed as usize / 2 % 2];
    let gpu = emulated(processor, |gpu| gpu.seed = seed);
    let output = Capture::new();
    let options = match view {
        Some(view) => behind(seed, threads).sink(view.to(output.clone())),
        None => behind(seed, threads).sink(output.clone()),
    };
    let mut module = (gpu.load(&build(Variant::DEFAULT, processor), options)).unwrap();
    let launch = Launch::kernel("mixed_flood").grid(THREADS / 256).block(256);
    let report = module.launch(&launch).unwrap().report;
    assert_eq!((report.refused, report.dropped), (8, 0), "seed {seed}");
    [output.stdout(), output.stderr()]
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn sorted_output_is_the_same_with_any_number_of_threads() {
    let expected =
        [0, 1].map(|stream| String::from_iter((0..THREADS).map(|id| mixed(id)[stream].clone())));
    for seed in 0..runs(20) {
        for threads in [1, 2 + seed as usize % 7] {
            let sorted = flood(seed, threads, Some(View::new().sort()));
            assert!(sorted == expected, "seed {seed}, {threads} threads");
        }
    }
}

/// Under a buffered server the tickets' order depends on the seed alone.
#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn unsorted_output_is_in_ticket_order() {
    for seed in (0..runs(20)).map(|run| 2 * run + 1) {
        let alone = flood(seed, 1, None);
        assert!(flood(seed, 4, None) == alone, "seed {seed}");
        let lines = (0..THREADS)
            .map(|id| mixed(id)[0].clone())
            .collect::<String>();
        assert_same_lines(&alone[0], lines.lines().map(String::from));
    }
}

#[test]
fn lines_keep_the_order_of_their_thread_and_of_barriers() {
    for seed in 0..runs(20) {
        let gpu = emulated("gfx1100", |gpu| {
            let schedules = [
                Schedule::Random,
                Schedule::OldestFirst,
                Schedule::FreezeAfterAdd,
            ];
            (gpu.seed, gpu.schedule) = (seed, schedules[seed as usize % 3]);
        });
        let launch = Launch::kernel("ordered").grid(64).block(128);
        let code = build(Variant::DEFAULT, "gfx1100");
        let finished = run_on(&gpu, &code, behind(seed, 4), launch);
        assert_ordered(&finished.output.stdout(), 64, 128);
    }
}

/// The threads of this process that format. Other tests have theirs.
fn helpers() -> HashSet<String> {
    let tasks = fs::read_dir("/proc/self/task").unwrap().flatten();
    let is_helper = |task: &fs::DirEntry| {
        fs::read_to_string(task.path().join("comm")).is_ok_and(|name| name == "wavelibc-format\n")
    };
    (tasks.filter(is_helper))
        .map(|task| task.file_name().into_string().unwrap())
        .collect()
}

#[test]
fn helpers_start_with_a_flood_and_end_after_it() {
    let (seen, found) = std::sync::mpsc::channel();
    let mut calls = 0u32;
    let sink = Callback::new(move |call: &Call| {
        calls += u32::from(call.stream == Stream::Stdout);
        if calls.is_multiple_of(5000) {
            seen.send(helpers()).unwrap();
        }
    });
    let code = build(Variant::DEFAULT, "gfx1100");
    let mut module = (emulated("gfx1100", |_| {}).load(&code, behind(1, 3).sink(sink))).unwrap();
    let launch = Launch::kernel("numbered").grid(100).block(256).arg(4u32);
    module.launch(&launch).unwrap();

    let during: HashSet<String> = found.try_iter().flatten().collect();
    assert!(!during.is_empty());
    let have_ended = |_| {
        thread::sleep(Duration::from_millis(50));
        helpers().is_disjoint(&during)
    };
    assert!((0..1200).any(have_ended));
}
