//! Toolchains other than the pinned one, as far as that one can stand in for them.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::*;

/// Runs a crate with a rustc that claims to be 1.140 and sets `cfg(newer)` for that crate.
fn with_newer_rust(dir: &TempDir) -> Command {
    let sysroot = Command::new("rustc").arg("--print=sysroot").prints();
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n--version) echo 'rustc 1.140.0 (0 2031-01-01)'; exit;;\n\
         *'--crate-name outside'*) set -- \"$@\" --cfg newer;;\nesac\nexec '{}/bin/rustc' \"$@\"\n",
        sysroot.trim_end()
    );
    let rustc = dir.path().join("rustc");
    fs::write(&rustc, script).unwrap();
    fs::set_permissions(&rustc, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = wavelibc("run . --backend emulator");
    command.current_dir(dir).env("RUSTC", rustc);
    command
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn an_untested_rust_gives_way_to_the_pinned_one_or_says_so() {
    let kernel = |cfg: &str, text: &str| format!("#[cfg({cfg})] {}", kernel_printing(text));
    let either = kernel("newer", "newer") + &kernel("not(newer)", "pinned");
    let dir = outside_crate(&either, "");
    let finished = with_newer_rust(&dir).ends_with(0);
    let notice = ["rustc 1.140.0", "newer than wavelibc has been tested with"];
    // Only rustup can switch toolchains.
    if env::var_os("RUSTUP_TOOLCHAIN").is_some() {
        assert_eq!(finished.stdout, "pinned\n");
        assert!(!finished.stderr.contains(notice[1]));
    } else {
        assert_holds(&finished.stderr, &notice);
    }

    let only_newer = kernel("newer", "newer") + "#[cfg(not(newer))] compile_error!(\"too old\");";
    let dir = outside_crate(&only_newer, "");
    let finished = with_newer_rust(&dir).ends_with(0);
    assert_eq!(finished.stdout, "newer\n");
    assert_holds(&finished.stderr, &notice);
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
        &read("docs/building.md"),
        &[&format!("1.{oldest} to 1.{newest}")],
    );
    assert_holds(&read("rust-toolchain.toml"), &[value("const PINNED")]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn cargos_new_layout_works() {
    let source = r#"unsafe extern "C" { safe static ANSWER: u8; }
        #[unsafe(no_mangle)] pub extern "gpu-kernel" fn k() { wavelibc::println!("{}", ANSWER) }"#;
    let dir = outside_crate(source, "");
    let module = "target triple = \"nvptx64-nvidia-cuda\"\n@ANSWER = constant i8 42";
    let script = r#"fn main() { println!("cargo::rustc-link-arg=answer.ll") }"#;
    fs::write(dir.path().join("answer.ll"), module).unwrap();
    fs::write(dir.path().join("build.rs"), script).unwrap();
    fs::create_dir(dir.path().join(".cargo")).unwrap();
    let config = "[unstable]\nbuild-dir-new-layout = true";
    fs::write(dir.path().join(".cargo/config.toml"), config).unwrap();
    // The oldest architecture needs its own `core` as well, so the two share a build.
    let target_dir = concat!(env!("CARGO_TARGET_TMPDIR"), "/new-layout");
    let builder = wavelibc_build::Builder::new(&dir).target_dir(target_dir);
    let built = builder.gpu("sm_70").build().unwrap();
    let ptx = String::from_utf8_lossy(built.bytes());
    assert_holds(
        &ptx,
        &[".version 6.3", ".target sm_70", ".entry k", "ANSWER = 42"],
    );
    let built_in = format!("{target_dir}/processors/sm_70/nvptx64-nvidia-cuda/wavelibc");
    assert!(fs::exists(&built_in).unwrap());
    assert!(!fs::exists(format!("{built_in}/deps")).unwrap());
}
