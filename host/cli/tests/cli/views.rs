//! Reading the output of many threads, and sending it elsewhere.

use std::fs::{self, File};
use std::sync::mpsc;

use serde_json::{Value, json};
use wavelibc_host::output::{Callback, Capture, Origin, Sink, Stream, Writer};
use wavelibc_host::{BackendKind, CodeObject, Gpu, Launch, Options};

use crate::support::*;

const SOURCE: &str = "kernels/command/src/lib.rs";

#[test]
fn sorted_runs_are_identical() {
    let expected: String = (0..256).map(|id| format!("{id}\n")).collect();
    for seed in 0..10 {
        assert_eq!(
            run(&format!("ids --grid 4 --block 64 --sort --seed {seed}")).prints(),
            expected
        );
    }
}

#[test]
fn a_sorted_threads_lines_stay_together() {
    let group = |id| format!("thread {id}:\n  {id}\n  {}\n  {}\n", 2 * id, 3 * id);
    let expected: String = (0..128).map(group).collect();
    assert_eq!(run("groups --block 128 --sort").prints(), expected);
    let cramped = run("groups --block 128 --sort --memory-limit 4K").ends_with(0);
    assert_eq!(cramped.stdout.len(), expected.len());
    assert_holds(&cramped.stderr, &["4096 bytes"]);
}

#[test]
fn a_filter_leaves_the_chosen_threads() {
    assert_eq!(
        run("ids --grid 4 --block 64 --only-block 2 --only-thread 0").prints(),
        "128\n"
    );
    assert_eq!(
        run("ids --grid 2 --block 64 --only-thread 1-2 --only-thread 63 --sort").prints(),
        "1\n2\n63\n65\n66\n127\n"
    );
}

#[test]
fn the_prefix_has_three_dimensions_and_the_source_line() {
    let line = line_of(SOURCE, "the same");
    let mut command =
        run("uniform --grid 2x3x4 --block 5,6,7 --prefix --only-block 1,2,3 --only-thread 4,5,6");
    assert_eq!(
        command.prints(),
        format!("[block 1,2,3 thread 4,5,6 command/src/lib.rs:{line}] the same everywhere\n")
    );
}

#[test]
fn limits_and_collapsing_count_the_rest() {
    let limited = run("groups --grid 2 --block 50 --sort --limit 2").ends_with(0);
    assert_eq!(limited.stdout, "thread 0:\n  0\n  0\nthread 1:\n");
    let [heading, value] = ["\"thread {}:\"", "id() * step"].map(|text| line_of(SOURCE, text));
    assert_eq!(
        limited.stderr,
        format!(
            "wavelibc: 98 more from command/src/lib.rs:{heading}\nwavelibc: 298 more from command/src/lib.rs:{value}\n"
        )
    );

    let collapsed = run("uniform --grid 10 --block 100 --collapse").ends_with(0);
    assert_eq!(collapsed.stdout, "the same everywhere\n");
    assert_eq!(
        collapsed.stderr,
        "wavelibc: 1000 times: \"the same everywhere\"\n"
    );
}

#[test]
fn a_flood_of_panics_stays_readable() {
    let finished = run("all_panic --grid 256 --block 256").ends_with(1);
    assert!(finished.stderr.lines().count() < 20, "{}", finished.stderr);
    assert_holds(&finished.stderr, &["command/src/lib.rs", " more"]);
}

#[test]
fn json_has_typed_arguments_for_every_kind_of_call() {
    let line = line_of(SOURCE, "größe");
    let object = |stream, line: Option<usize>, format, args: Value, text| {
        json!({"block": [0, 0, 0], "thread": [1, 0, 0], "stream": stream, "file": line.map(|_| "command/src/lib.rs"),
            "line": line, "format": format, "args": args, "text": text})
    };
    let expected = [
        object(
            "stdout",
            Some(line),
            "%d %.1f %s\n",
            json!([-7, 2.25, "größe"]),
            "-7 2.2 größe\n",
        ),
        object(
            "stderr",
            Some(line + 1),
            "{:?} {}\n",
            json!([{"Some": [1, 2]}, true]),
            "Some([1, 2]) true\n",
        ),
        object(
            "stdout",
            None,
            "%lu %s\n",
            json!([u64::MAX, "12"]),
            "18446744073709551615 12\n",
        ),
    ];
    for flag in ["", "--sort"] {
        let text = run(&format!("typed --json --block 2 --only-thread 1 {flag}")).prints();
        let objects: Vec<Value> = text
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert_eq!(objects, expected);
    }
}

fn launch_into(sink: impl Sink + 'static) {
    let gpu = Gpu::builder()
        .backend(BackendKind::Emulator)
        .open()
        .unwrap();
    let code = CodeObject::parse(KERNELS.bytes()).unwrap();
    let mut module = gpu.load(&code, Options::default().sink(sink)).unwrap();
    module.launch(&Launch::kernel("streams")).unwrap();
}

#[test]
fn sinks_get_the_exact_bytes() {
    let capture = Capture::new();
    launch_into(capture.clone());
    assert_eq!(
        (capture.stdout(), capture.stderr()),
        ("one\nthree\n".into(), "two\n".into())
    );

    let dir = folder(&[]);
    launch_into(Writer::new(File::create(dir.path().join("log")).unwrap()));
    assert_eq!(
        fs::read(dir.path().join("log")).unwrap(),
        b"one\ntwo\nthree\n"
    );

    let (sender, calls) = mpsc::channel();
    launch_into(Callback::new(move |call| {
        sender
            .send((
                call.origin,
                call.site.unwrap().line() as usize,
                call.stream,
                call.text.to_vec(),
            ))
            .unwrap();
    }));
    let second = (
        Origin::default(),
        line_of(SOURCE, "\"two\""),
        Stream::Stderr,
        b"two\n".to_vec(),
    );
    assert_eq!(calls.try_iter().nth(1), Some(second));
}

#[test]
fn other_sinks_leave_the_standard_streams_alone() {
    let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
    let finished = tests
        .args(["--exact", "views::sinks_get_the_exact_bytes", "--nocapture"])
        .ends_with(0);
    assert_holds(&finished.stdout, &["1 passed"]);
    assert!(
        !finished.stdout.contains("three") && !finished.stderr.contains("two"),
        "{finished:?}"
    );
}

fn long_string(dir: &tempfile::TempDir, len: usize, flags: &str) -> std::process::Command {
    std::fs::write(dir.path().join("text"), vec![b'x'; len]).unwrap();
    let mut command = run(&format!(
        "long_string --arg in:text --arg u64:{len} {flags}"
    ));
    command.current_dir(dir);
    command
}

/// With a copy of the string for each of its 64 pieces, the limit would be passed many times.
#[test]
fn sorted_json_holds_a_long_string_once_as_text_and_once_as_an_argument() {
    let (dir, len) = (folder(&[]), 4 << 20);
    let finished = long_string(&dir, len, "--json --sort --memory-limit 9M").ends_with(0);
    assert_eq!(finished.stderr, "");
    let object: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
    assert!(object["args"][0] == "x".repeat(len) && object["text"] == "x".repeat(len) + "\n");
}

#[test]
fn long_calls_are_collapsed_too_or_that_is_said() {
    let (dir, len) = (folder(&[]), 200_000);
    for (flags, objects, said) in [
        ("", 1, "3 times"),
        ("--memory-limit 100K", 3, "not collapsed"),
    ] {
        let flags = format!("--block 3 --json --collapse {flags}");
        let finished = long_string(&dir, len, &flags).ends_with(0);
        assert_eq!(finished.stdout.lines().count(), objects);
        for line in finished.stdout.lines() {
            let object: serde_json::Value = serde_json::from_str(line).unwrap();
            assert!(object["text"] == "x".repeat(len) + "\n" && object["format"] == "%s\n");
        }
        assert_holds(&finished.stderr, &[said]);
    }
}
