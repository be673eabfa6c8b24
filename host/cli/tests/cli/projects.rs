//! Other people's projects, built from unchanged source by their own build systems, against gcc's build on the CPU.
//!
//! Each has a script in `tests/projects`, which runs in a copy of its source. `$RUN PROGRAM $THEN ARGUMENT...`
//! starts a program there, and `$GPU` is empty on the CPU.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

fn script(name: &str, source: &Path, gpu: &str) -> String {
    let (dir, scripts) = (
        tempfile::tempdir().unwrap(),
        repository("host/cli/tests/projects"),
    );
    let mut copy = Command::new("cp");
    copy.arg("-a")
        .arg(source.join("."))
        .arg(dir.path())
        .prints();
    let mut bash = Command::new("bash");
    bash.args(["-eo", "pipefail"])
        .arg(scripts.join(name).with_extension("sh"));
    bash.envs([("GPU", gpu), ("TZ", "UTC"), ("CC", "gcc")]);
    if !gpu.is_empty() {
        bash.envs([
            ("CC", "wavelibc cc"),
            ("WAVELIBC_GPU", gpu),
            (
                "RUN",
                "wavelibc run --backend emulator --allow-read . --allow-dir .",
            ),
            ("THEN", "--"),
        ]);
    }
    bash.env("HERE", scripts)
        .env("PATH", path_with_wavelibc())
        .current_dir(&dir)
        .prints()
}

/// `sign` shows that the script got as far as it should.
fn assert_runs_as_on_the_cpu(name: &str, source: impl Fn() -> PathBuf, sign: &str) {
    let tools = [
        "clang-22",
        "gcc",
        "make",
        "cmake",
        "python3",
        "apt-get",
        "dpkg-source",
    ];
    if has_tools(name, &tools) {
        let expected = script(name, &source(), "");
        assert_holds(&expected, &[sign]);
        for gpu in &processors()[..2] {
            assert_eq!(script(name, &source(), gpu), expected, "{gpu}");
        }
    }
}

fn debian(package: &str) -> PathBuf {
    let mut unpack = Command::new(repository("tests/debian"));
    unpack.args(["source", package]).prints().trim_end().into()
}

#[test]
fn zlib() {
    assert_runs_as_on_the_cpu("zlib", || debian("zlib"), "inflate with dictionary");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn cjson() {
    assert_runs_as_on_the_cpu(
        "cjson",
        || debian("cjson"),
        "cjson_utils_functions_shouldnt_crash_with_null_pointers:PASS",
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn bzip2() {
    assert_runs_as_on_the_cpu("bzip2", || debian("bzip2"), "text.bz2 640 1000000000");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn lz4() {
    assert_runs_as_on_the_cpu("lz4", || debian("lz4"), "LZ4Frame");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn lua() {
    assert_runs_as_on_the_cpu("lua", || debian("lua5.4"), "unhandled");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn sqlite() {
    assert_runs_as_on_the_cpu("sqlite", || published("libsqlite3-sys", "0.35.0"), "\nok\n");
}
