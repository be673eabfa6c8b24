//! Ordinary C programs on the GPU, against the same source on the CPU with glibc.

mod cpp;
mod files;
mod heap;
mod math;
mod posix;
mod programs;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use tempfile::TempDir;

use crate::comparison::{assert_same, remains};
use crate::support::*;

/// A program, built for the CPU and for one GPU.
struct Program {
    dir: TempDir,
}

fn source(name: &str) -> PathBuf {
    repository("host/cli/tests/c/libc").join(name)
}

/// `WAVELIBC_TEST_RUNS` asks for more.
fn seeds() -> impl Iterator<Item = String> {
    let count = env::var("WAVELIBC_TEST_RUNS").map_or(2, |count| count.parse().unwrap());
    (1..=count).map(|seed: u64| seed.to_string())
}

impl Program {
    /// Whether `a * b + c` is rounded once is up to each compiler, unless it is told.
    fn build(name: &str, gpu: &str, flags: &[&str]) -> Program {
        let (dir, flags) = (folder(&[]), [flags, &["-ffp-contract=off"]].concat());
        Command::new("clang-22")
            .args([source("on_cpu.c"), source(name)])
            .args(&flags)
            .args(["-fno-builtin", "-lm", "-o", "on-cpu"])
            .current_dir(&dir)
            .prints();
        wavelibc(&format!("build --gpu {gpu} --line-tables -o on-gpu"))
            .args(flags.iter().map(|flag| format!("--c-flag={flag}")))
            .arg(source(name))
            .current_dir(&dir)
            .prints();
        Program { dir }
    }

    fn on_cpu(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.dir.path().join("on-cpu"));
        command
            .args(arguments)
            .env_clear()
            .env("LC_ALL", "C.UTF-8")
            .env("TZ", "UTC");
        command
    }

    /// `run` is the command, up to its own flags.
    fn on_gpu(&self, mut run: Command, arguments: &[&str]) -> Command {
        run.args(
            "--allow-read . --allow-dir . --env LC_ALL=C.UTF-8 --env TZ=UTC --timeout 600"
                .split(' '),
        );
        // The host's own zone must not matter.
        run.env("TZ", "EST5EDT");
        run.arg(self.dir.path().join("on-gpu"))
            .arg("--")
            .args(arguments);
        run
    }

    #[track_caller]
    fn assert_agrees(&self, arguments: &[&str], files: &[(&str, &[u8])]) {
        let on_gpu = self.on_gpu(wavelibc("run --backend emulator"), arguments);
        assert_same(self.on_cpu(arguments), on_gpu, files);
    }
}

fn run_c(source: &str, flags: &str) -> (tempfile::TempDir, Command) {
    let dir = folder(&[("k.c", source.as_bytes())]);
    let mut command = wavelibc(&format!("run k.c --backend emulator {flags}"));
    command.current_dir(&dir);
    (dir, command)
}

fn has_clang(test: &str) -> bool {
    has_tools(test, &["clang-22"])
}

#[test]
fn strings_and_characters_are_glibcs() {
    if has_clang("strings_and_characters_are_glibcs") {
        let program = Program::build("strings.c", "gfx1100", &[]);
        seeds().for_each(|seed| program.assert_agrees(&[&seed], &[]));
    }
}

#[test]
fn blocks_of_any_length_in_any_memory_are_glibcs() {
    for gpu in processors()
        .iter()
        .filter(|_| has_clang("blocks_of_any_length_in_any_memory_are_glibcs"))
    {
        let program = Program::build("blocks.c", gpu, &[]);
        seeds().for_each(|seed| program.assert_agrees(&[&seed], &[]));
    }
}

#[test]
fn numbers_sorting_and_memory_are_glibcs() {
    if has_clang("numbers_sorting_and_memory_are_glibcs") {
        let program = Program::build("stdlib.c", "gfx942", &[]);
        seeds().for_each(|seed| program.assert_agrees(&[&seed], &[]));
    }
}

#[test]
fn dates_and_clocks_are_glibcs() {
    if has_clang("dates_and_clocks_are_glibcs") {
        let program = Program::build("time.c", "gfx1100", &[]);
        let now = || {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap()
                .as_secs()
                .to_string()
        };
        seeds().for_each(|seed| program.assert_agrees(&[&seed, &now()], &[]));
    }
}

#[test]
fn streams_are_glibcs() {
    if has_clang("streams_are_glibcs") {
        let program = Program::build("stdio.c", "gfx942", &[]);
        let input: String = (0..900)
            .map(|at| format!("{}{}", at * at, [" ", "\n", " ", ",", "word"][at % 5]))
            .collect();
        seeds().for_each(|seed| program.assert_agrees(&[&seed], &[("input", input.as_bytes())]));
    }
}

#[test]
fn a_program_starts_and_ends_as_on_the_cpu() {
    if !has_clang("a_program_starts_and_ends_as_on_the_cpu") {
        return;
    }
    let program = Program::build("process.c", "gfx1100", &[]);
    for way in ["return", "exit", "quick_exit", "_Exit"] {
        for status in ["0", "3"] {
            program.assert_agrees(&[way, status, "", "two words", "--grid", "é"], &[]);
        }
    }
    let run = |flags: &str, arguments: &[&str]| {
        program.on_gpu(
            wavelibc(&format!("run --backend emulator {flags}")),
            arguments,
        )
    };
    let finished = run(
        "--env SUM=a=b --env EMPTY= --env HOME --env ABSENT",
        &["return", "7"],
    )
    .env("HOME", "/here")
    .ends_with(7);
    assert_holds(&finished.stdout, &["(C.UTF-8)(unset)()(unset)(/here)(a=b)"]);
    assert_eq!(finished.stderr, "");
    let aborted = run("", &["abort", "0"]).ends_with(1);
    assert_holds(&aborted.stderr, &["called abort"]);
    assert!(!aborted.stdout.contains("first"));
    assert_holds(
        &run("", &[]).ends_with(1).stderr,
        &["assertion `argc > 2` failed"],
    );

    // Each thread has its own variable, and the handlers of all of them run once.
    for way in ["return", "exit"] {
        let stdout = run("--block 40", &[way, "5"]).ends_with(5).stdout;
        let count = |text| stdout.matches(text).count();
        assert_eq!(
            [count("constructor 101"), count("destructor 101")],
            [1, 1],
            "{stdout}"
        );
        assert!(
            way == "exit" || [count("43\n"), count("first")] == [40, 40],
            "{stdout}"
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn stb_reads_and_writes_images_as_on_the_cpu() {
    let (test, headers) = (
        "stb_reads_and_writes_images_as_on_the_cpu",
        Path::new("/usr/include/stb"),
    );
    if !has_clang(test) || !is_present(test, "libstb-dev", headers.is_dir()) {
        return;
    }
    let program = Program::build(
        "images.c",
        "gfx1100",
        &["-isystem", headers.to_str().unwrap()],
    );
    let (drawn, _) = remains(program.on_cpu(&[]), &[]);
    let [png, jpeg] =
        ["drawn.png", "drawn.jpg"].map(|name| &drawn.files[std::ffi::OsStr::new(name)][..]);
    let files = [
        ("a.png", png),
        ("b.jpg", jpeg),
        ("cut.png", &png[..png.len() / 2]),
    ];
    let arguments = ["a.png", "b.jpg", "cut.png", "absent"];
    program.assert_agrees(&[], &[]);
    program.assert_agrees(&arguments, &files);
    if has_rocm(test) {
        let through_rocr = program.on_gpu(with_rocm("gfx1100", "run --backend hsa"), &arguments);
        assert_same(program.on_cpu(&arguments), through_rocr, &files);
    }
}

#[test]
fn the_programs_call_every_function() {
    let entries = fs::read_dir(source("")).unwrap();
    let text: String = entries
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    let words: Vec<&str> = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .collect();
    // A row of math.c calls all three forms. The two names with `__` are behind `assert` and `errno`.
    let headers = wavelibc_headers::headers();
    let functions = headers.iter().flat_map(|header| header.functions());
    let mut missing = Vec::from_iter(
        functions
            .filter(|each| !each.is_variant)
            .map(|each| each.name.clone()),
    );
    missing.retain(|name| !words.contains(&name.as_str()) && !name.starts_with("__"));
    assert_eq!(missing, [""; 0]);
}
