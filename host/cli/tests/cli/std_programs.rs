//! Ordinary Rust programs on `std`, against the same source on the CPU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::comparison::assert_same;
use crate::support::*;

/// A program of `tests/programs`, built for one GPU.
pub struct Program {
    package: PathBuf,
    name: &'static str,
    dir: TempDir,
}

impl Program {
    pub fn build(package: &str, name: &'static str, gpu: &str) -> Program {
        let (package, dir) = (repository("tests/programs").join(package), folder(&[]));
        let mut build = wavelibc(&format!(
            "build --gpu {gpu} --line-tables --bin {name} -o {name}"
        ));
        build.arg(&package).current_dir(&dir).prints();
        Program { package, name, dir }
    }

    /// `command` is `run`, up to its own flags.
    pub fn under(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args("--allow-read . --allow-dir . --env GIVEN=1 --timeout 600".split(' '));
        command
            .arg(self.dir.path().join(self.name))
            .arg("--")
            .args(arguments);
        command
    }

    pub fn run(&self, flags: &str, arguments: &[&str]) -> Command {
        self.under(
            wavelibc(&format!("run --backend emulator {flags}")),
            arguments,
        )
    }

    fn on_cpu(&self, arguments: &[&str]) -> Command {
        cargo(
            &format!("build --locked --bin {}", self.name),
            &self.package,
        )
        .prints();
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("debug");
        let mut command = Command::new(target.join(self.name));
        command.args(arguments).env_clear().env("GIVEN", "1");
        command
    }

    fn assert_agrees(&self, runs: &[&[&str]], input: &str) {
        let files = [("input", input.as_bytes())];
        for arguments in runs {
            assert_same(self.on_cpu(arguments), self.run("", arguments), &files);
        }
    }

    fn assert_agrees_through_rocr_too(&self, runs: &[&[&str]], input: &str) {
        self.assert_agrees(runs, input);
        for arguments in runs.iter().filter(|_| has_rocm(self.name)) {
            let on_gpu = self.under(with_rocm("gfx1100", "run --backend hsa"), arguments);
            assert_same(
                self.on_cpu(arguments),
                on_gpu,
                &[("input", input.as_bytes())],
            );
        }
    }
}

/// A package outside the repository, with these files and `more` in its manifest.
pub fn package(files: &[(&str, &str)], more: &str) -> TempDir {
    let manifest = format!("[package]\nname = 'ordinary'\nedition = '2024'\n{more}");
    let files = files.iter().copied().chain([("Cargo.toml", &*manifest)]);
    folder(&Vec::from_iter(
        files.map(|(name, text)| (name, text.as_bytes())),
    ))
}

fn with_wavelibc() -> String {
    format!(
        "[dependencies]\nwavelibc.path = {:?}\n",
        repository("device")
    )
}

#[test]
fn collections_files_and_endings_are_the_cpus() {
    let tour = Program::build("plain", "tour", "gfx1100");
    let runs: [&[&str]; 6] = [
        &["return"],
        &["return", "é", ""],
        &["error", "300"],
        &["exit", "x"],
        &["panic"],
        &["hook"],
    ];
    tour.assert_agrees(&runs, "a b\na größer\n");
    let dir = folder(&[]);
    let stderr = |arguments: &[&str], status| {
        tour.run("", arguments)
            .current_dir(&dir)
            .ends_with(status)
            .stderr
    };
    assert_holds(
        &stderr(&["error", "300"], 1),
        &["Error: ParseIntError { kind: PosOverflow }\n"],
    );
    let message = format!("{} [\"panic\", \"b\"]", "long ".repeat(300));
    assert_holds(
        &stderr(&["panic", "b"], 101),
        &[&message, "panicked at plain/src/bin/tour.rs:"],
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn they_are_in_a_wave_of_64_too() {
    Program::build("plain", "tour", "gfx942").assert_agrees(&[&["return"], &["panic"]], "a b a\n");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn threads_sockets_and_processes_are_unsupported() {
    let stdout = Program::build("plain", "unsupported", "gfx1100")
        .run("", &[])
        .prints();
    assert_eq!(
        stdout,
        "[Err(Unsupported), Err(Unsupported), Err(Unsupported)]\n"
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn serde_json_gives_the_cpus_results() {
    let input = r#"[{"customer": "Zoë", "price": 0.1, "tags": ["a\n"]}, {"customer": "Zoë", "price": 2e-1}, {"customer": "Al", "price": 1e300}]"#;
    Program::build("with-crates", "orders", "gfx1100")
        .assert_agrees_through_rocr_too(&[&["input"], &["absent"], &[]], input);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn regex_gives_the_cpus_results() {
    let runs: [&[&str]; 3] = [
        &[r"(?i)(?<name>\pL+)=(\d+)", "$2:$name"],
        &["x{3}", ""],
        &["(", ""],
    ];
    Program::build("with-crates", "replace", "gfx1100")
        .assert_agrees_through_rocr_too(&runs, "größe=12, B=3\n");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn clap_and_rand_give_the_cpus_results() {
    let runs: [&[&str]; 3] = [
        &["9", "--seed", "7", "-o", "rolls"],
        &["--help"],
        &["1", "--sides=1"],
    ];
    Program::build("with-crates", "dice", "gfx1100").assert_agrees_through_rocr_too(&runs, "");
}

#[test]
fn a_new_project_of_cargos_runs_and_a_wrong_program_is_named() {
    let main = "fn main() { print!(\"{:?}\", Vec::from_iter(std::env::args())); ordinary::fail() }";
    let library = "pub fn fail() { \"x\".parse::<u8>().unwrap(); }";
    let dir = package(&[("src/main.rs", main), ("src/lib.rs", library)], "");
    let run = |flags: &str| {
        let mut command = wavelibc(&format!("run . --backend emulator --quiet {flags}"));
        command.current_dir(&dir);
        command
    };
    let finished = run("-- a").ends_with(101);
    assert_eq!(finished.stdout, r#"["ordinary", "a"]"#);
    assert_holds(
        &finished.stderr,
        &[
            "src/lib.rs:1:",
            "`Err` value: ParseIntError { kind: InvalidDigit }",
        ],
    );
    run("--bin other").is_refused(&["no program named other", "ordinary"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn lines_of_rust_and_c_stay_whole_and_in_order() {
    let source = r#"
        use std::io::Write;
        #[wavelibc::kernel]
        pub fn k() {
            let me = wavelibc::gpu::thread_id().x;
            println!("{me} 0 {}", "a".repeat(me as usize));
            wavelibc::println!("{me} 1");
            unsafe { wavelibc::libc::printf(c"%u 2\n".as_ptr(), me) };
            writeln!(std::io::stdout(), "{me} {}", 3).unwrap();
        }"#;
    let dir = package(&[("src/lib.rs", source)], &with_wavelibc());
    let stdout = wavelibc("run --backend emulator --block 100")
        .arg(dir.path())
        .prints();
    for me in 0..100 {
        let own = stdout
            .lines()
            .filter_map(|line| line.strip_prefix(&format!("{me} ")));
        assert_eq!(
            Vec::from_iter(own),
            [&format!("0 {}", "a".repeat(me)), "1", "2", "3"]
        );
    }
    assert_eq!(stdout.lines().count(), 400);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_kernel_pays_nothing_for_std_that_it_does_not_call() {
    let kernel = "#[wavelibc::kernel] pub fn k(values: &[f32], at: usize) { wavelibc::println!(\"{}\", values[at]); }";
    for gpu in ["gfx1100", "gfx942", "sm_90"] {
        let costs = ["#![no_std]", "          "].map(|start| {
            let dir = package(
                &[("src/lib.rs", &format!("{start} {kernel}"))],
                &with_wavelibc(),
            );
            wavelibc(&format!("build . --gpu {gpu} -o k"))
                .current_dir(&dir)
                .prints();
            let code = wavelibc_host::CodeObject::read(dir.path().join("k")).unwrap();
            let kernel = code.kernel(None).unwrap();
            ([kernel.vgprs, kernel.scratch, kernel.lds], kernel.code_size)
        });
        // The way to a panic's report differs by an instruction or two.
        let [(resources, size), with_std] = costs;
        assert!(
            with_std.0 == resources && with_std.1.abs_diff(size) <= size / 100,
            "{gpu}: {costs:?}"
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_source_that_the_layer_does_not_fit_is_refused_by_name() {
    let sysroot = Command::new("rustc").arg("--print=sysroot").prints();
    let library = Path::new(sysroot.trim_end()).join("lib/rustlib/src/rust/library");
    let dir = package(&[("src/main.rs", "fn main() {}")], "");
    Command::new("cp")
        .arg("-r")
        .arg(library)
        .arg(dir.path())
        .prints();
    fs::write(dir.path().join("library/std/src/rt.rs"), "").unwrap();
    let mut run = wavelibc("run . --backend emulator");
    run.env("__CARGO_TESTS_ONLY_SRC_ROOT", dir.path().join("library"));
    run.current_dir(&dir)
        .is_refused(&["does not fit that of rustc 1.95", "rt.rs"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_missing_allocator_or_entry_point_names_the_remedy() {
    let without_heap = "extern crate alloc; #[wavelibc::kernel] fn k() { drop(alloc::vec![1]) }";
    for (source, remedy) in [
        (without_heap, "`global-allocator`"),
        ("use wavelibc as _;", "#[wavelibc::kernel]"),
    ] {
        let dir = outside_crate(source, "");
        let stderr = wavelibc("run --backend emulator")
            .arg(dir.path())
            .ends_with(2)
            .stderr;
        assert_holds(&stderr, &[remedy]);
    }
}
