//! Every way in which a run can end badly, with its exit status.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::*;

#[test]
fn the_status_is_the_kernels() {
    for (how, status, word) in [
        (0, 0, ""),
        (42, 42, "42"),
        (2, 2, "exit"),
        (-1, 1, "abort"),
        (-2, 1, "panicked"),
        (-3, 1, "0x70000000"),
    ] {
        let finished = run(&format!("ending --arg i32:{how}")).ends_with(status);
        assert_eq!(finished.stdout, "before\n");
        assert_holds(&finished.stderr, &[word]);
    }
}

#[test]
fn a_fault_names_its_line_or_says_how_to_get_it() {
    let (dir, source) = (folder(&[]), repository("kernels/command"));
    let fault = |file: &Path| {
        let mut run = wavelibc("run --backend emulator --kernel add --block 5");
        run.args(["--arg=buf:16", "--arg=buf:20"]).arg(file);
        run.current_dir(&dir).ends_with(1).stderr
    };
    let built = |flag| {
        let mut build = wavelibc(&format!("build --gpu gfx1100 -o k.elf {flag}"));
        build.arg(&source).current_dir(&dir).prints();
        Path::new("k.elf")
    };
    let line = line_of("kernels/command/src/lib.rs", "*from.add(");
    let place = format!("block 0,0,0 thread 4,0,0 at command/src/lib.rs:{line}:");
    for report in [fault(&source), fault(built("--line-tables"))] {
        assert_holds(&report, &[&place, "just past argument 1"]);
        assert!(!report.contains("--line-tables"), "{report}");
    }
    let words = [
        "thread 4,0,0: ",
        "just past argument 1",
        "add+0x",
        "--line-tables",
    ];
    assert_holds(&fault(built("")), &words);
}

#[test]
fn a_fault_in_c_names_its_line() {
    if !has_tools("a_fault_in_c_names_its_line", &["clang-22"]) {
        return;
    }
    let lines = [
        "#include <gpuintrin.h>",
        "#include <string.h>",
        "static volatile __gpu_local int tile[8] __attribute__((loader_uninitialized));",
        "__gpu_kernel void shared(void) {",
        "    tile[__gpu_thread_id_x()] = 1;",
        "}",
        "__gpu_kernel void length(const char *text, long *out) {",
        "    *out = strlen(text);",
        "}",
    ];
    let dir = folder(&[("k.c", lines.join("\n").as_bytes()), ("text", b"no end")]);
    for (flags, thread, code, cause) in [
        (
            "shared --block 9",
            8,
            "= 1;",
            "LDS offset 32 is beyond the 32 bytes",
        ),
        (
            "length --arg in:text --arg buf:8",
            0,
            "strlen(",
            "just past argument 1",
        ),
    ] {
        let line = lines.iter().position(|line| line.contains(code)).unwrap() + 1;
        let mut run = wavelibc(&format!("run k.c --backend emulator --kernel {flags}"));
        let report = run.current_dir(&dir).ends_with(1).stderr;
        assert_holds(
            &report,
            &[&format!("thread {thread},0,0 at k.c:{line}:"), cause],
        );
    }
}

#[test]
fn a_time_out_still_gives_held_output_and_stats_but_saves_no_buffer() {
    let dir = folder(&[]);
    let mut command =
        run("forever --block 2 --arg out:4:flag.bin --timeout 2 --sort --stats s.json");
    let finished = command.current_dir(&dir).ends_with(1);
    assert_eq!(finished.stdout, "started 0\nstarted 1\n");
    let line = line_of("kernels/command/src/lib.rs", "flag.read_volatile()");
    let waves = format!("timed out after 2s: 1 wave at command/src/lib.rs:{line} (block 0,0,0 ");
    assert_holds(&finished.stderr, &[&waves]);
    assert_holds(
        &fs::read_to_string(dir.path().join("s.json")).unwrap(),
        &["\"calls\":2"],
    );
    assert!(!dir.path().join("flag.bin").exists());
}

#[test]
fn a_signal_stops_the_kernel_and_drains() {
    for (signal, word) in [
        (libc::SIGINT, "interrupted"),
        (libc::SIGTERM, "interrupted"),
        (libc::SIGHUP, "interrupted"),
        (libc::SIGXCPU, "interrupted"),
        (libc::SIGABRT, "aborted"),
    ] {
        let dir = folder(&[]);
        let mut command = run("forever --arg buf:4 --timeout 100 --limit 1 --block 3");
        let mut child = command
            .current_dir(&dir)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        assert_eq!(line, "started 0\n");
        // SAFETY: the process is our child, and has not been waited for.
        unsafe { libc::kill(child.id() as i32, signal) };
        let finished = Finished::from(child.wait_with_output().unwrap());
        assert_holds(&finished.stderr, &["2 more from command/src/lib.rs"]);
        assert_eq!(finished.status, Some(1));
        assert_holds(&finished.stderr, &[word]);
    }
}

#[test]
fn a_closed_pipe_ends_a_kernel_that_would_print_on() {
    let mut command =
        run("flood --block 64 --arg u32:4000000000 --arg buf:4 --buffer 4096 --timeout 100");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!(finished.status, Some(1), "{finished:?}");
    assert_holds(&finished.stderr, &["Broken pipe"]);
    assert!(!finished.stderr.contains("timed out"), "{finished:?}");
}

#[test]
fn a_hang_up_that_is_ignored_stays_ignored() {
    let inner = run("forever --arg buf:4 --timeout 1");
    let mut child = (Command::new("nohup")
        .arg(inner.get_program())
        .args(inner.get_args()))
    .stdout(Stdio::piped())
    .stderr(Stdio::piped())
    .spawn()
    .unwrap();
    BufReader::new(child.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    // SAFETY: the process is our child, and has not been waited for.
    unsafe { libc::kill(child.id() as i32, libc::SIGHUP) };
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_holds(&finished.stderr, &["timed out"]);
}

#[test]
fn a_stream_that_fails_does_not_take_the_other_with_it() {
    let full = || File::create("/dev/full").unwrap();
    let lines = |word| {
        (0..500)
            .map(|line| format!("{word} {line}\n"))
            .collect::<String>()
    };
    for view in ["", "--sort", "--printf-kind buffered"] {
        let command = || run(&format!("both_streams --arg u32:500 {view}"));
        let finished = command().stdout(full()).ends_with(1);
        let reports = finished.stderr.strip_prefix(&lines("error")).expect(view);
        assert_holds(reports, &["No space left", "500 calls were dropped"]);
        assert_eq!(command().stderr(full()).ends_with(1).stdout, lines("out"));
    }
    let finished = run("ending --arg i32:-2").stdout(full()).ends_with(1);
    assert_holds(&finished.stderr, &["panicked at command/src/lib.rs"]);
}

#[test]
fn a_full_disk_fails_the_command() {
    let mut inspect = wavelibc("inspect");
    inspect.arg(KERNELS.path());
    for mut command in [
        run("ids"),
        run("ids --sort"),
        run("ids --stats /dev/full"),
        inspect,
        wavelibc("completions bash"),
    ] {
        let finished = command
            .stdout(File::create("/dev/full").unwrap())
            .ends_with(1);
        assert_holds(&finished.stderr, &["No space left"]);
    }
}
