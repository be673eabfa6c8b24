//! Toolchains other than the pinned one, as far as that one can stand in for them.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::*;

/// Runs a crate with a rustc that claims to be 1.140, and can do nothing else.
fn with_newer_rust(dir: &TempDir) -> Command {
    let script = "#!/bin/sh\necho 'rustc 1.140.0 (0 2031-01-01)'\n";
    let rustc = dir.path().join("rustc");
    fs::write(&rustc, script).unwrap();
    fs::set_permissions(&rustc, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = wavelibc("run . --backend emulator");
    command.current_dir(dir).env("RUSTC", rustc);
    command
}

#[test]
fn an_untested_rust_gives_way_to_the_pinned_one_or_is_refused() {
    let dir = outside_crate(&kernel_printing("pinned"), "");
    // Only rustup can switch toolchains.
    if env::var_os("RUSTUP_TOOLCHAIN").is_some() {
        assert_eq!(with_newer_rust(&dir).prints(), "pinned\n");
    }
    with_newer_rust(&dir)
        .env("PATH", "")
        .is_refused(&["rustc 1.140.0", "rustup toolchain install"]);
}

#[test]
fn the_manual_names_the_tested_and_the_pinned_versions() {
    let read = |file| fs::read_to_string(repository(file)).unwrap();
    let source = read("host/build/src/toolchain.rs");
    let value = |name| {
        let line = source.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_once(" = ").unwrap().1.trim_end_matches(';')
    };
    let (oldest, newest) = value("const TESTED").split_once("..=").unwrap();
    assert_holds(
        &read("docs/reference/building.md"),
        &[&format!("1.{oldest} to 1.{newest}")],
    );
    assert_holds(&read("rust-toolchain.toml"), &[value("const PINNED")]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_oldest_nvidia_architecture_takes_what_a_build_script_links() {
    let source = r#"unsafe extern "C" { safe static ANSWER: u8; }
        #[unsafe(no_mangle)] pub extern "gpu-kernel" fn k() { wavelibc::println!("{}", ANSWER) }"#;
    let dir = outside_crate(source, "");
    let module = "target triple = \"nvptx64-nvidia-cuda\"\n@ANSWER = constant i8 42";
    let script = r#"fn main() { println!("cargo::rustc-link-arg=answer.ll") }"#;
    fs::write(dir.path().join("answer.ll"), module).unwrap();
    fs::write(dir.path().join("build.rs"), script).unwrap();
    let built = wavelibc_build::Builder::new(&dir)
        .gpu("sm_70")
        .build()
        .unwrap();
    let ptx = String::from_utf8_lossy(built.bytes());
    assert_holds(
        &ptx,
        &[".version 6.3", ".target sm_70", ".entry k", "ANSWER = 42"],
    );
}
