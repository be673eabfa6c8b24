//! `#[wavelibc::test]` and `wavelibc test`, on the crate in `tests/tested`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use crate::support::*;

/// It keeps its place from one run to the next, and so its builds.
pub static TESTED: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tested");
    fs::create_dir_all(dir.join("src")).unwrap();
    let manifest = format!(
        "[package]\nname = 'tested'\nversion = '0.1.0'\nedition = '2024'\n[workspace]\n\
         [dependencies.renamed]\npackage = 'wavelibc'\npath = {:?}\ndefault-features = false\n",
        repository("device")
    );
    let copy = |from: &str, to: &str| fs::write(dir.join(to), fs::read(repository(from))?);
    fs::write(dir.join("Cargo.toml"), manifest).unwrap();
    copy("examples/hello/Cargo.lock", "Cargo.lock").unwrap();
    for name in ["lib", "ends", "launch", "portable"] {
        let from = format!("host/cli/tests/tested/{name}.rs");
        copy(&from, &format!("src/{name}.rs")).unwrap();
    }
    dir
});

/// The same tests, as libtest's program for the CPU.
static ON_CPU: LazyLock<PathBuf> = LazyLock::new(|| {
    let messages = cargo("test --no-run --message-format=json", &TESTED).prints();
    let program =
        cargo_metadata::Message::parse_stream(messages.as_bytes()).find_map(
            |message| match message.unwrap() {
                cargo_metadata::Message::CompilerArtifact(artifact) => artifact.executable,
                _ => None,
            },
        );
    program.unwrap().into()
});

fn on_emulator(arguments: &str) -> Command {
    let mut command = wavelibc(&format!("test . --backend emulator {arguments}"));
    command.current_dir(&*TESTED);
    command
}

fn on_cpu(arguments: &str) -> Command {
    let mut command = Command::new(&*ON_CPU);
    command
        .args(arguments.split_whitespace())
        .envs([("RUST_TEST_THREADS", "1"), ("RUST_BACKTRACE", "0")])
        .env_remove("RUST_TEST_NOCAPTURE");
    command
}

/// What a report shows of one test.
#[track_caller]
pub fn output_of<'a>(report: &'a str, test: &str) -> &'a str {
    let (_, rest) = (report.split_once(&format!("---- {test} stdout ----\n")))
        .unwrap_or_else(|| panic!("{test} is not shown in: {report}"));
    let ends = ["\n---- ", "\nfailures:", "\nsuccesses:"].map(|mark| rest.find(mark));
    &rest[..ends.into_iter().flatten().min().unwrap()]
}

/// A report without the time, and without output that names a thread or an error.
fn outline(report: &str) -> String {
    let mut outline = report.split("finished in").next().unwrap().to_owned();
    for heading in report.lines().filter(|line| line.starts_with("---- ")) {
        let output = output_of(report, heading.split(' ').nth(1).unwrap());
        if output.contains("panic") || output.contains("Error") {
            outline = outline.replace(&format!("{heading}\n{output}"), heading);
        }
    }
    outline
}

/// The outline of libtest's report, had it also filtered out the tests that only a GPU has.
fn expected_outline(libtests: &str) -> String {
    let outline = outline(libtests);
    let Some((before, count)) = outline.rsplit_once("measured; ") else {
        return outline;
    };
    let count: usize = count.split(' ').next().unwrap().parse().unwrap();
    let more = include_str!("../tested/ends.rs").matches("::test]").count();
    format!("{before}measured; {} filtered out; ", count + more)
}

#[test]
fn the_report_is_libtests() {
    for arguments in [
        "portable",
        "portable --show-output",
        "portable --quiet",
        "portable --ignored",
        "ignored at_the --include-ignored",
        "adds_up prints --skip wrong --skip fails",
        "--exact portable::prints adds_up",
        "portable::prints --exact --skip prints",
        "no_such_test",
        "portable launch --list",
        "portable --list --ignored",
        "at_the_top --list --quiet",
        "no_such_test --list",
    ] {
        let expected = Finished::from(on_cpu(arguments).output().unwrap());
        let status = i32::from(expected.status != Some(0));
        let expected = expected_outline(&expected.stdout);
        // Some go before `--`, and some after it.
        let dashes = if arguments.contains("portable ") {
            ""
        } else {
            "--"
        };
        let ours = on_emulator(&format!("{dashes} {arguments}")).ends_with(status);
        assert_eq!(outline(&ours.stdout), expected, "{arguments}");
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_failure_shows_what_it_does_under_libtest() {
    let [ours, theirs] = [
        on_emulator("portable").ends_with(1).stdout,
        on_cpu("portable").ends_with(101).stdout,
    ];
    for (test, words) in [
        (
            "prints_and_fails",
            &["last words\n", "  left: 1\n right: 2"][..],
        ),
        (
            "wrong::adds_up",
            &["src/portable.rs:", "  left: 4\n right: 5"],
        ),
        ("returns_an_error", &["Error: TryFromIntError("]),
        (
            "does_not_panic",
            &["note: test did not panic as expected at src/portable.rs:"],
        ),
        (
            "panics_with_another_message",
            &["note: panic did not contain expected string\n      \
               panic message: \"no file's name\"\n expected substring: \"portable.rs\""],
        ),
    ] {
        for report in [&ours, &theirs] {
            assert_holds(output_of(report, &format!("portable::{test}")), words);
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn output_is_captured_unless_that_is_switched_off() {
    let arguments = "portable::prints --exact -- --nocapture --test-threads=1";
    let ours = on_emulator(arguments).ends_with(0);
    let theirs = on_cpu("portable::prints --exact --nocapture").ends_with(0);
    assert_eq!(outline(&ours.stdout), expected_outline(&theirs.stdout));
    assert_eq!(ours.stderr, theirs.stderr);
    let mut colored = on_emulator("at_the_top --color always");
    assert_holds(&colored.prints(), &["... \x1b[32mok\x1b[0m\n"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_test_gets_its_launch_and_fresh_statics() {
    let report = on_emulator("launch").ends_with(1).stdout;
    assert_holds(&report, &["3 passed; 2 failed"]);
    for (test, word) in [("shared_memory", "LDS"), ("stack", "stack")] {
        let shown = output_of(&report, &format!("launch::too_much_{test}"));
        assert_holds(shown, &["1048576", word]);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn on_the_cpu_a_test_with_a_launch_size_never_passes() {
    let reason = "... ignored, it has a launch size, so it runs only under `wavelibc test`\n";
    assert_eq!(on_cpu("launch").prints().matches(reason).count(), 5);
    let forced = on_cpu("launch --include-ignored").ends_with(101);
    assert_holds(&forced.stdout, &["0 passed; 5 failed"]);
}

/// Each bad end fails its own test and no other. `test` runs the command with more arguments.
pub fn check_ends(test: impl Fn(&str) -> String) -> String {
    let report = test("hangs works_after --include-ignored --timeout 2");
    assert_holds(&report, &["1 passed; 1 failed"]);
    assert_holds(
        output_of(&report, "ends::hangs"),
        &["before the hang\n", "timed out after 2s", "not a panic"],
    );

    let report = test("ends --show-output");
    assert_holds(&report, &["1 passed; 6 failed"]);
    for (test, words) in [
        ("aborts", &["called abort", "not a panic"][..]),
        ("exits_with_0", &["exit(0)"]),
        ("exits_with_3", &["exit(3)", "not a panic"]),
        ("faults", &["before the fault\n", "fault", "not a panic"]),
        ("is_refused", &["at most 65535", "refused"]),
        ("traps", &["before the trap\n", "not a panic"]),
        ("works_after_all_that", &["still here\n"]),
    ] {
        assert_holds(output_of(&report, &format!("ends::{test}")), words);
    }
    report
}

#[test]
fn a_test_that_ends_badly_fails_alone() {
    let report = check_ends(|arguments| on_emulator(arguments).ends_with(1).stdout);
    assert_holds(output_of(&report, "ends::faults"), &["0x70000000"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_signal_ends_the_run_with_a_report() {
    let mut command = on_emulator("hangs works_after --include-ignored --nocapture");
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("before the hang")));
    // SAFETY: the process is our child, and has not been waited for.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!(finished.status, Some(1), "{finished:?}");
    assert_holds(&finished.stdout, &["interrupted", "0 passed; 1 failed"]);
    assert_holds(&finished.stderr, &["1 test still to run"]);
}

#[test]
fn wrong_calls_are_refused_and_a_lost_report_fails() {
    on_emulator("-- --no-such-flag").is_refused(&["--no-such-flag"]);
    on_emulator("--ignored -- --include-ignored").is_refused(&["--ignored"]);
    on_emulator("--allow-dir absent").is_refused(&["absent"]);
    wavelibc("test absent").is_refused(&["cannot read absent"]);
    wavelibc("test")
        .arg(repository("README.md"))
        .is_refused(&["not a crate's folder"]);
    let mut command = on_emulator("at_the_top");
    let finished = command.stdout(File::create("/dev/full").unwrap());
    assert_holds(&finished.ends_with(1).stderr, &["No space left"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_tests_build_for_nvidia_and_stay_out_of_other_builds() {
    let listed = on_emulator("--list").prints();
    assert_holds(&listed, &["launch::the_last_thread_runs: test\n"]);
    assert_eq!(on_emulator("--list --gpu sm_90").prints(), listed);

    let test = r#"#[wavelibc::test(block = 2)] fn t() { wavelibc::println!("t") }"#;
    let dir = outside_crate(&(kernel_printing("k") + test), "");
    let code = CodeObject::parse(Builder::new(&dir).build().unwrap().bytes()).unwrap();
    let own = (code.sites().iter()).filter(|site| site.file() == "src/lib.rs");
    assert_eq!((code.kernels().len(), own.count()), (1, 1));
}

#[test]
fn a_crate_without_tests_is_told_so() {
    let mut command = wavelibc("test examples/hello --backend emulator");
    let finished = command.current_dir(repository("")).ends_with(0);
    assert_holds(&finished.stdout, &["running 0 tests"]);
    assert_holds(&finished.stderr, &["no `#[wavelibc::test]`"]);
}

#[test]
fn a_crate_keeps_its_own_panic_handler_and_gets_its_flags() {
    let source = r#"
        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! { wavelibc::exit(7) }
        #[wavelibc::test]
        fn panics() { panic!() }
        #[wavelibc::test]
        fn unchecked() { debug_assert!(false) }
        #[wavelibc::test]
        fn writes() {
            let file = unsafe { wavelibc::fopen(c"src/out.txt".as_ptr(), c"w".as_ptr()) };
            wavelibc::fprintf!(file, "written");
        }"#;
    let dir = outside_crate(source, "wavelibc.default-features = false");
    let mut command = wavelibc("test Cargo.toml --backend emulator --release --allow-dir src");
    let report = command.current_dir(&dir).ends_with(1).stdout;
    assert_holds(&report, &["test unchecked ... ok\n"]);
    assert_holds(output_of(&report, "panics"), &["exit(7)"]);
    let written = fs::read_to_string(dir.path().join("src/out.txt"));
    assert_eq!(written.unwrap(), "written");
}

#[test]
fn each_mistake_is_shown_at_its_culprit() {
    let source = fs::read_to_string(repository("host/cli/tests/tested/mistakes.rs")).unwrap();
    let dir = outside_crate("mod mistakes; #[cfg(test)] fn f() { absent::f() }", "");
    fs::write(dir.path().join("src/mistakes.rs"), &source).unwrap();
    let mut command = wavelibc("test . --backend emulator");
    let errors = command.current_dir(&dir).ends_with(2).stderr;
    assert_holds(
        &errors,
        &["help: tests and dev-dependencies are built for the GPU"],
    );
    let marks: Vec<_> = (source.lines().enumerate())
        .filter_map(|(above, line)| Some((above, line.split_once("^ ")?)))
        .collect();
    assert_eq!(marks.len(), source.matches("#[wavelibc::test").count());
    for (line, (indent, message)) in marks {
        let place = format!("--> src/mistakes.rs:{line}:{}", indent.len() + 1);
        let lines: Vec<&str> = errors.lines().collect();
        let is_there =
            |[first, second]: &[&str; 2]| first.contains(message) && second.ends_with(&place);
        assert!(
            lines.array_windows().any(is_there),
            "{message} {place}\n{errors}"
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_new_project_passes_cargos_checks_also_with_a_second_kernel() {
    let dir = folder(&[]);
    wavelibc("new .").current_dir(&dir).prints();
    let file = dir.path().join("src/lib.rs");
    let source = fs::read_to_string(&file).unwrap();
    let kernel = source.split("\n\n").find(|item| item.contains("fn hello"));
    let second = kernel.unwrap().replace("hello", "second");
    let second = second.replace("place()", "(answer(), block_dim().x)");
    let helper = "use wavelibc::gpu::block_dim;\nfn answer() -> u32 { 42 }";
    for source in [source.clone(), format!("{source}\n{second}\n{helper}\n")] {
        fs::write(&file, source).unwrap();
        cargo("clippy --all-targets -- -D warnings", dir.path()).prints();
        assert_holds(&cargo("test", dir.path()).prints(), &["1 passed"]);
    }
    let command = |arguments| wavelibc(arguments).current_dir(&dir).ends_with(0);
    let tested = command("test . --backend emulator");
    assert_holds(&tested.stdout, &["1 passed"]);
    assert!(!tested.stderr.contains("warning"), "{tested:?}");
    assert_eq!(
        command("run . --backend emulator --kernel second").stdout,
        "Hello from block 42, thread 1\n"
    );
}

#[test]
fn the_manual_names_every_flag() {
    let manual = [
        "docs/reference/command.md",
        "docs/reference/kernel-tests.md",
    ]
    .map(|page| fs::read_to_string(repository(page)).unwrap());
    let help = wavelibc("test --help").prints();
    let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
    let flags: Vec<&str> = words.filter(|word| word.starts_with("--")).collect();
    assert_holds(&manual.concat(), &flags);
}
