//! Every way in which a run can end badly, with its exit status.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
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
fn a_time_out_still_gives_held_output_and_stats_but_saves_no_buffer() {
    let dir = folder(&[]);
    let mut command =
        run("forever --block 2 --arg out:4:flag.bin --timeout 2 --sort --stats s.json");
    let finished = command.current_dir(&dir).ends_with(1);
    assert_eq!(finished.stdout, "started 0\nstarted 1\n");
    assert_holds(&finished.stderr, &["timed out"]);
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
fn a_closed_pipe_fails_the_run_without_hanging_it() {
    let mut command =
        run("flood --block 64 --arg u32:1000 --arg buf:4 --buffer 4096 --timeout 100");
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
