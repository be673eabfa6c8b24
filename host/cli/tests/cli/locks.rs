//! Locks among the lanes of a wave.

use std::time::Duration;
use std::{env, thread};

use wavelibc_build::Builder;
use wavelibc_host::{BackendKind, CodeObject, Gpu, Launch, Options};

use crate::std_programs::Program;
use crate::support::*;

fn seeds() -> std::ops::Range<u32> {
    0..if env::var_os("WAVELIBC_ALL_PROCESSORS").is_some() {
        20
    } else {
        1
    }
}

/// Calls `check` for each processor and level of optimisation, with what runs that build of the file.
fn with_builds(source: &str, check: impl Fn(&dyn Fn(&str, i32) -> Finished)) {
    let dir = folder(&[]);
    let levels = processors()
        .iter()
        .flat_map(|gpu| [(gpu, "-O2"), (gpu, "-O0")]);
    for (gpu, level) in levels {
        eprintln!("{gpu} {level}");
        wavelibc(&format!("cc {level} -g -o locks"))
            .arg(repository(source))
            .env("WAVELIBC_GPU", gpu)
            .current_dir(&dir)
            .prints();
        check(&|flags, status| {
            wavelibc(&format!(
                "run locks --backend emulator --timeout 300 {flags}"
            ))
            .current_dir(&dir)
            .ends_with(status)
        });
    }
}

fn assert_names_the_wait(finished: Finished, source: &str, wait: &str) {
    let place = format!("locks.c:{}:", line_of(source, wait));
    assert_holds(&finished.stderr, &["deadlock", &place]);
}

#[test]
fn cs_locks_count_every_thread() {
    if !has_tools("cs_locks_count_every_thread", &["clang-22"]) {
        return;
    }
    let source = "host/cli/tests/c/locks.c";
    with_builds(source, |run| {
        for seed in seeds() {
            assert_eq!(
                run(&format!("--seed {seed} --grid 2 --block 70 -- 140"), 0).stdout,
                "140 140 140 7 140 140 140 140 140 140 140 280 280\n"
            );
        }
        run("--block 70 -- exit early", 5);
        let lost = run("--block 2 -- lost", 1);
        assert_names_the_wait(lost, source, "atomic_flag_test_and_set");
    });
}

#[test]
fn queue_locks_work_or_are_named() {
    if !has_tools("queue_locks_work_or_are_named", &["clang-22"]) {
        return;
    }
    let source = "host/cli/tests/c/queue_locks.c";
    let kinds = [
        "own_node",
        "own_node_in_one_function",
        "earlier_node",
        "slot",
        "slot_in_other_functions",
        "slot_behind_a_pointer",
        "numbered_slot",
    ];
    with_builds(source, |run| {
        for (kind, seed) in kinds
            .iter()
            .flat_map(|kind| seeds().map(move |seed| (kind, seed)))
        {
            let flags = format!("--seed {seed} --grid 2 --block 70 -- {kind} 140");
            assert_eq!(run(&flags, 0).stdout, "140\n", "{flags}");
        }
        let lost = run("--block 2 -- lost_own_node", 1);
        assert_names_the_wait(lost, source, "while (mine->waits)");
        let lost = run("--block 70 -- lost_earlier_node", 1);
        assert_names_the_wait(lost, source, "while (before->is_held)");
    });
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn without_the_cure_the_emulator_names_the_textbook_lock() {
    if !has_tools(
        "without_the_cure_the_emulator_names_the_textbook_lock",
        &["clang-22"],
    ) {
        return;
    }
    let source = "#include <stdatomic.h>
        atomic_int lock; int count;
        __attribute__((amdgpu_kernel)) void k(void) {
            while (atomic_exchange(&lock, 1)) {}
            count++, atomic_store(&lock, 0);
        }";
    let dir = folder(&[("k.c", source.as_bytes())]);
    let builder = Builder::new(repository("examples/hello")).link(dir.path().join("k.c"));
    let run = |builder: Builder, status| {
        let mut command = wavelibc("run --backend emulator --kernel k --block 100 --timeout 300");
        command
            .arg(builder.build().unwrap().path())
            .ends_with(status)
            .stderr
    };
    run(builder.clone(), 0);
    assert_holds(
        &run(builder.without_cure("locks"), 1),
        &["deadlock", "k.c:4:"],
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_kernels_locks_leave_its_barriers_and_ballots_whole() {
    if !has_tools(
        "a_kernels_locks_leave_its_barriers_and_ballots_whole",
        &["clang-22"],
    ) {
        return;
    }
    for gpu in processors() {
        let mut run = wavelibc(&format!(
            "run --backend emulator --gpu {gpu} --grid 2 --block 128 --timeout 300"
        ));
        let stdout = run.arg(repository("host/cli/tests/c/locks.hip")).prints();
        assert_eq!(stdout, "hundred\n768 256 768\n", "{gpu}");
    }
}

#[test]
fn stds_locks_count_4096_threads_and_keep_lines_whole() {
    let mut shards = [0; 3];
    let mut expected = Vec::from_iter((1..=200).flat_map(|number| {
        (0..number % 3).for_each(|round| shards[(number + round) % 3] += 1);
        [
            format!("line {number} {}", "x".repeat(number)),
            format!("pair {number} and {number}"),
        ]
    }));
    expected.extend(["once".to_owned(), format!("4096 200 {shards:?}")]);
    expected.sort();
    for gpu in &processors()[..2] {
        let program = Program::build("plain", "locks", gpu);
        for seed in seeds() {
            let stdout = program
                .run(&format!("--grid 16 --block 256 --seed {seed}"), &["4096"])
                .prints();
            let mut lines = Vec::from_iter(stdout.lines());
            lines.sort_unstable();
            assert_eq!(lines, expected, "{gpu}, seed {seed}");
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_lock_of_stds_that_cannot_be_mended_panics_with_the_reason() {
    let program = Program::build("plain", "lost_guard", "gfx1100");
    program.run("--grid 3", &[]).prints();
    let stderr = program.run("--block 2", &[]).ends_with(101).stderr;
    assert_holds(
        &stderr,
        &[
            "lost_guard.rs:9:",
            "a thread of the same wave holds this lock",
        ],
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn other_peoples_locks_work_or_are_named() {
    for gpu in &processors()[..2] {
        let program = Program::build("with-crates", "spin_locks", gpu);
        for seed in seeds() {
            let stdout = program
                .run(&format!("--grid 2 --block 70 --seed {seed}"), &["140"])
                .prints();
            assert_eq!(stdout, "[140, 280, 380, 140]\n", "{gpu}, seed {seed}");
        }
        let stderr = program.run("--block 2", &["lost"]).ends_with(1).stderr;
        assert_holds(&stderr, &["deadlock", "spin_locks.rs:", ", in spin-0.10"]);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn hashbrowns_seed_is_made_once_without_std() {
    let source = "#[wavelibc::kernel] fn k() {
        let mut map = hashbrown::HashMap::new();
        map.insert(wavelibc::gpu::thread_id().x, 1);
        wavelibc::println!(\"{}\", map.len());
    }";
    let dir = outside_crate(source, "hashbrown = '0.16'");
    for (gpu, seed) in processors()[..2]
        .iter()
        .flat_map(|gpu| seeds().map(move |seed| (gpu, seed)))
    {
        let flags = format!(
            "--gpu {gpu} --seed {seed} --block 70 -F wavelibc/global-allocator --timeout 300"
        );
        let stdout = wavelibc(&format!("run --backend emulator {flags}"))
            .arg(dir.path())
            .prints();
        assert_eq!(stdout, "1\n".repeat(70));
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_lane_that_waits_for_the_host_is_no_deadlock() {
    let source = "use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
        #[wavelibc::kernel] fn k(words: &[AtomicU32; 100]) {
            words[99].fetch_add(1, SeqCst);
            while wavelibc::gpu::thread_id().x == 0 && words[0].load(SeqCst) == 0 {}
        }";
    let built = Builder::new(outside_crate(source, "").path())
        .build()
        .unwrap();
    let code = CodeObject::parse(built.bytes()).unwrap();
    let gpu = Gpu::builder()
        .backend(BackendKind::Emulator)
        .open()
        .unwrap();
    let (mut module, words) = (
        gpu.load(&code, Options::new()).unwrap(),
        gpu.buffer::<u32>(100).unwrap(),
    );
    thread::scope(|scope| {
        scope.spawn(|| {
            // Far longer than a deadlock takes to be seen.
            thread::sleep(Duration::from_secs(2));
            words.write(&[1]).unwrap();
        });
        module.launch(&Launch::new().block(8).arg(&words)).unwrap();
    });
}
