//! Other people's programs, on AMD's real runtimes over the mock driver.

mod c_api;
mod exec;
mod failures;
mod openmp;
mod python;
mod streams;
mod whole_hip;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::thread;

use wavelibc_build::Builder;

use crate::support::*;

static ROCM: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = Command::new(repository("tests/gpu/with-rocm"))
        .arg("--prefix")
        .prints();
    prefix.trim_end().into()
});

/// Finding it takes cargo, so it is done once.
static DRIVER: LazyLock<String> = LazyLock::new(|| {
    let mut command = Command::new(repository("tests/gpu/with-rocm"));
    command
        .args(["none", "printenv", "WAVELIBC_MOCK_DRIVER"])
        .prints()
        .trim_end()
        .into()
});

static MODULE_API: LazyLock<PathBuf> =
    LazyLock::new(|| compile("cc", &source("module_api.c"), "-lamdhip64"));

fn is_ready() -> bool {
    let test = thread::current().name().unwrap().to_owned();
    has_rocm(&test) && has_tools(&test, &["python3", "clang++-22"])
}

/// HIP 6 aborts the process when a kernel fails. HIP 7 returns an error.
fn hip_aborts() -> bool {
    !ROCM
        .file_name()
        .unwrap()
        .to_str()
        .unwrap()
        .starts_with("rocm-7")
}

/// Without HIP 7.2's description of a queue that has trapped.
fn without_hips_text(stdout: &str) -> &str {
    stdout.split("Kernel Name: ").next().unwrap()
}

fn source(name: &str) -> PathBuf {
    repository("host/cli/tests/launchers").join(name)
}

fn scratch(name: impl AsRef<Path>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(ROCM.file_name().unwrap());
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

fn compile(compiler: &str, source: &Path, flags: &str) -> PathBuf {
    let program = scratch(source.file_stem().unwrap());
    let mut command = Command::new(compiler);
    command.arg(source).arg("-o").arg(&program);
    command
        .arg("-I")
        .arg(ROCM.join("include"))
        .arg("-L")
        .arg(ROCM.join("only-rocm"));
    command
        .arg("-Wl,--allow-shlib-undefined")
        .args(shlex::split(flags).unwrap())
        .prints();
    program
}

/// What `wavelibc flags` prints.
fn flags(which: &str) -> String {
    wavelibc(&format!("flags {which}"))
        .prints()
        .trim_end()
        .into()
}

/// `kernels/rocm`, whose `lines(tag, count)` prints "first TAG THREAD LINE".
fn code_for(gpu: &str) -> String {
    let artifact = Builder::new(repository("kernels/rocm"))
        .gpu(gpu)
        .build()
        .unwrap();
    artifact.path().display().to_string()
}

/// A code object for gfx1100 with the kernels of a file in `tests/c`.
fn with_c(file: &str) -> String {
    let builder = Builder::new(repository("examples/hello")).gpu("gfx1100");
    let builder = builder.link(repository(&format!("host/cli/tests/c/{file}")));
    builder.build().unwrap().path().display().to_string()
}

/// A folder with `old.elf`, a file for gfx1100 that claims wire version 1.
fn old_code() -> tempfile::TempDir {
    let code = std::fs::read(code_for("gfx1100")).unwrap();
    folder(&[("old.elf", &with_wire_version(&code, 1))])
}

const OLD_CODE_REFUSED: [&str; 2] = ["wire version 1 ", "rebuild it"];

/// Takes a program as its arguments.
fn on(gpus: &str) -> Command {
    // The library is built here, and not under the mock.
    static BUILT: LazyLock<String> = LazyLock::new(|| flags("--library"));
    LazyLock::force(&BUILT);
    let mut command = Command::new(repository("tests/gpu/with-rocm"));
    command.args([gpus, "timeout", "--signal=KILL", "300"]);
    command
        .env("WAVELIBC_MOCK_DRIVER", &*DRIVER)
        .envs(QUICK_LIBRARY);
    command
}

/// As [`on`], under `wavelibc exec`.
fn exec_on(gpus: &str, flags: &str) -> Command {
    let mut command = on(gpus);
    command.args([env!("CARGO_BIN_EXE_wavelibc"), "exec"]);
    command.args(flags.split_whitespace()).arg("--");
    command
}

/// Runs `module_api.c`. A word `@gfx942` stands for that code object.
fn script(mut launcher: Command, words: &str) -> Command {
    let word = |word: &str| word.strip_prefix('@').map_or(word.into(), code_for);
    launcher
        .arg(&*MODULE_API)
        .args(words.split_whitespace().map(word));
    launcher
}
