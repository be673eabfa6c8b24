//! Runs the command, and builds what several tests share.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use object::{Object, ObjectSection, ObjectSymbol};
use tempfile::TempDir;
use wavelibc_build::{Artifact, Builder};

/// The test kernels, for gfx1100.
pub static KERNELS: LazyLock<Artifact> = LazyLock::new(|| kernels().build().unwrap());

pub fn kernels() -> Builder {
    Builder::new(repository("kernels/command"))
}

/// A code object whose client claims this wire version.
pub fn with_wire_version(code: &[u8], version: u8) -> Vec<u8> {
    let elf = object::read::elf::ElfFile64::<object::LittleEndian>::parse(code).unwrap();
    let client = elf.symbol_by_name("__wavelibc_client").unwrap();
    let section = elf
        .section_by_index(client.section_index().unwrap())
        .unwrap();
    let offset = section.file_range().unwrap().0 + client.address() - section.address();
    let mut bytes = code.to_vec();
    bytes[offset as usize] = version;
    bytes
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
        .join(path)
}

/// Optimising `libwavelibc.so` would cost more time than it saves here.
pub const QUICK_LIBRARY: [(&str, &str); 1] = [("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")];

/// The command, with arguments split at spaces.
pub fn wavelibc(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelibc"));
    command
        .args(arguments.split_whitespace())
        .envs(QUICK_LIBRARY);
    command
}

/// A value for `PATH`, with which a shell finds the command.
pub fn path_with_wavelibc() -> OsString {
    let ours = Path::new(env!("CARGO_BIN_EXE_wavelibc")).with_file_name("");
    let others = env::var_os("PATH").unwrap();
    env::join_paths([ours].into_iter().chain(env::split_paths(&others))).unwrap()
}

/// The folder into which cargo unpacks a crate of the registry.
pub fn published(name: &str, version: &str) -> PathBuf {
    let manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{name} = '={version}'"
    );
    let dir = folder(&[("Cargo.toml", manifest.as_bytes()), ("src/lib.rs", b"")]);
    let text = cargo("metadata --format-version 1", dir.path()).prints();
    let metadata: serde_json::Value = serde_json::from_str(&text).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|package| package["name"] == name).unwrap();
    Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("")
}

/// Has cargo use the workspace's own folder and settings, with which much is built already.
pub fn share_builds(command: &mut Command) -> &mut Command {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    command
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env_remove("RUSTC_BOOTSTRAP")
}

/// Plain cargo in `dir`.
pub fn cargo(arguments: &str, dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    share_builds(&mut command)
        .args(arguments.split_whitespace())
        .current_dir(dir);
    command
}

/// `cargo test` in a copy of `examples/embedded`. Its kernel is tiny, so optimising the host would
/// cost more time than it saves.
pub fn test_embedded(dir: &Path) -> Command {
    let mut command = cargo("test", dir);
    for package in ["wavelibc-emulator", "wavelibc-format"] {
        command.arg(format!(
            "--config=profile.dev.package.{package}.opt-level=0"
        ));
    }
    command
}

/// `wavelibc run` of one of the test kernels, whose name comes first.
pub fn run(kernel_and_flags: &str) -> Command {
    let mut command = wavelibc(&format!(
        "run --backend emulator --kernel {kernel_and_flags}"
    ));
    command.arg(KERNELS.path());
    command
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Finished {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Finished {
            status: output.status.code(),
            stdout: text(output.stdout),
            // Debian's ROCr has its debugging checks on, and finds leaks in HIP.
            stderr: (text(output.stderr).split_inclusive('\n'))
                .filter(|line| !line.starts_with("Warning: Resource leak detected"))
                // Tests build side by side.
                .filter(|line| !line.starts_with("    Blocking waiting"))
                .collect(),
        }
    }
}

pub trait Expect {
    fn ends_with(&mut self, status: i32) -> Finished;

    /// Standard output, of a run that must succeed.
    #[track_caller]
    fn prints(&mut self) -> String {
        self.ends_with(0).stdout
    }

    /// Status 2, no output, and one line that holds all of `words`.
    #[track_caller]
    fn is_refused(&mut self, words: &[&str]) {
        let finished = self.ends_with(2);
        assert_eq!(
            (finished.stdout.len(), finished.stderr.lines().count()),
            (0, 1),
            "{finished:?}"
        );
        assert_holds(&finished.stderr, words);
    }
}

impl Expect for Command {
    #[track_caller]
    fn ends_with(&mut self, status: i32) -> Finished {
        let finished = Finished::from(self.output().unwrap());
        assert_eq!(
            finished.status,
            Some(status),
            "{self:?}\n{}\n{:.2000}",
            finished.stderr,
            finished.stdout
        );
        finished
    }
}

#[track_caller]
pub fn assert_holds(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in: {text}");
    }
}

/// A folder outside the repository, with these files in it.
pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let dir = tempfile::Builder::new()
        .prefix("wavelibc test ")
        .tempdir()
        .unwrap();
    for (name, contents) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    dir
}

/// A kernel crate outside the repository, with `more` after its one dependency.
pub fn outside_crate(source: &str, more: &str) -> TempDir {
    let manifest = format!(
        "[package]\nname = 'outside'\nversion = '0.1.0'\nedition = '2024'\n\
         [dependencies]\nwavelibc.path = {:?}\n{more}",
        repository("device")
    );
    let source = format!("#![no_std]\n#![feature(abi_gpu_kernel)]\n{source}\n");
    // The same versions as the other kernel crates have, so that their builds are shared.
    let lock = fs::read(repository("examples/hello/Cargo.lock")).unwrap();
    folder(&[
        ("Cargo.toml", manifest.as_bytes()),
        ("src/lib.rs", source.as_bytes()),
        ("Cargo.lock", &lock),
    ])
}

pub fn kernel_printing(text: &str) -> String {
    format!(
        "#[unsafe(no_mangle)] pub extern \"gpu-kernel\" fn k() {{ wavelibc::printf!(\"{text}\\n\"); }}"
    )
}

pub fn is_installed(tool: &str) -> bool {
    Command::new(tool).arg("--version").output().is_ok()
}

/// Whether these programs are installed. In CI they must be.
pub fn has_tools(test: &str, tools: &[&str]) -> bool {
    (tools.iter()).all(|tool| is_present(test, tool, is_installed(tool)))
}

/// As [`has_tools`], for something that the caller has looked for.
pub fn is_present(test: &str, missing: &str, is_found: bool) -> bool {
    if is_found {
        return true;
    }
    assert!(
        env::var("CI").as_deref() != Ok("true"),
        "{missing} is not installed"
    );
    // Not `eprintln!`, which the test harness hides.
    let line = format!("SKIPPED {test}: {missing} is not installed\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}

/// The line of a file of the repository that holds `text`.
pub fn line_of(file: &str, text: &str) -> usize {
    let source = fs::read_to_string(repository(file)).unwrap();
    source.lines().position(|line| line.contains(text)).unwrap() + 1
}

pub fn has_rocm(test: &str) -> bool {
    let installers = ["micromamba", "mamba", "conda"];
    installers.into_iter().any(is_installed) || has_tools(test, &installers)
}

pub fn with_rocm(gpus: &str, arguments: &str) -> Command {
    let mut command = Command::new(repository("tests/gpu/with-rocm"));
    command
        .args([gpus, env!("CARGO_BIN_EXE_wavelibc")])
        .args(arguments.split_whitespace());
    command
}

/// One processor of each wave size or, with `WAVELIBC_ALL_PROCESSORS`, of each emulated family.
pub fn processors() -> &'static [&'static str] {
    let all = &["gfx1100", "gfx942", "gfx1201", "gfx90a", "gfx1030"];
    match env::var_os("WAVELIBC_ALL_PROCESSORS") {
        Some(_) => all,
        None => &all[..2],
    }
}

/// Starts a command with pipes for all three streams, and waits for its first line.
pub fn first_line(command: &mut Command) -> (Child, String) {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let (mut child, mut line) = (piped.stderr(Stdio::piped()).spawn().unwrap(), String::new());
    let mut unbuffered = BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
    unbuffered.read_line(&mut line).unwrap();
    (child, line)
}
