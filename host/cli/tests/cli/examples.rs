//! The examples, and the projects that the manual tells people to make.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::*;

const HELLO: &str = "Hello from block 0, thread 0\nHello from block 0, thread 1\n";

fn example(arguments: &str) -> Command {
    let mut command = wavelibc(&format!("run --backend emulator --quiet {arguments}"));
    command.current_dir(repository("examples"));
    command
}

#[test]
fn hello() {
    assert_eq!(example("hello --block 2").prints(), HELLO);
}

#[test]
fn the_prints_show_the_bug_in_the_reduction() {
    let buggy = example("reduction --kernel sum_with_bug --block 6 --arg buf:4K").ends_with(0);
    assert_eq!(
        buggy.stdout,
        "stride 3: slot 0 (1) += slot 3 (4)\n\
         stride 3: slot 1 (2) += slot 4 (5)\n\
         stride 3: slot 2 (3) += slot 5 (6)\n\
         stride 1: slot 0 (5) += slot 1 (7)\n\
         sum = 12\n"
    );
    assert_eq!(buggy.stderr, "wrong: expected 21\n");
    let mended = example("reduction --kernel sum --block 1000 --arg buf:4K").ends_with(0);
    assert_eq!(
        (mended.stdout.lines().last(), &mended.stderr[..]),
        (Some("sum = 500500"), "")
    );
}

#[test]
fn a_new_project_runs_at_once_even_inside_another_workspace() {
    let dir = folder(&[("Cargo.toml", b"[workspace]")]);
    wavelibc("new").arg("3 Größen").current_dir(&dir).prints();
    assert_eq!(
        wavelibc("run --backend emulator --block 2")
            .arg("3 Größen")
            .current_dir(&dir)
            .prints(),
        HELLO
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn cargo_alone_stops_and_the_command_builds_the_same_project() {
    let source = r#"#[unsafe(no_mangle)] pub extern "gpu-kernel" fn k() {
        unsafe extern "C" { safe fn labs(number: i64) -> i64; }
        wavelibc::println!("{}", labs(-7));
    }"#;
    let dir = outside_crate(
        source,
        "[lib]\ncrate-type = ['cdylib']\n[profile.release]\nlto = true",
    );
    let config = "build.target = 'amdgcn-amd-amdhsa'\nunstable.build-std = ['core']\n\
        target.amdgcn-amd-amdhsa.rustflags = ['-Ctarget-cpu=gfx1100', '-Zhint-mostly-unused']";
    fs::create_dir(dir.path().join(".cargo")).unwrap();
    fs::write(dir.path().join(".cargo/config.toml"), config).unwrap();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo-alone");
    let file = target.join("amdgcn-amd-amdhsa/release/outside.elf");
    _ = fs::remove_file(&file);
    let mut alone = cargo("build --release", dir.path());
    alone
        .env("CARGO_TARGET_DIR", &target)
        .env("RUSTC_BOOTSTRAP", "1");
    assert_holds(
        &alone.ends_with(101).stderr,
        &["cargo alone", "`wavelibc build DIR"],
    );
    assert!(!file.exists());
    assert_eq!(
        wavelibc("run . --backend emulator")
            .current_dir(&dir)
            .prints(),
        "7\n"
    );
}

#[test]
fn an_upgrade_replaces_the_copy_and_keeps_the_old_one() {
    let dir = folder(&[]);
    wavelibc("upgrade")
        .current_dir(&dir)
        .is_refused(&["no project", "vendor/wavelibc"]);
    wavelibc("new .").current_dir(&dir).prints();
    assert_eq!(
        fs::read(dir.path().join("vendor/wavelibc/LICENSE-MIT")).unwrap(),
        fs::read(repository("LICENSE-MIT")).unwrap()
    );
    let file = dir.path().join("vendor/wavelibc/device/src/lib.rs");
    fs::write(&file, "edited").unwrap();
    let said = wavelibc("upgrade").current_dir(&dir).ends_with(0).stderr;
    assert_eq!(
        fs::read(file).unwrap(),
        fs::read(repository("device/src/lib.rs")).unwrap()
    );
    let kept = dir
        .path()
        .join(said.trim_end().split_once("copy is in ").unwrap().1);
    assert_eq!(fs::read(kept.join("device/src/lib.rs")).unwrap(), b"edited");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_new_project_can_depend_on_the_host_crates() {
    let main = r#"fn main() -> Result<(), Box<dyn std::error::Error>> {
        use wavelibc_host::{BackendKind, CodeObject, Gpu, Launch, Options};
        let code = CodeObject::parse(wavelibc_build::Builder::new(".").build()?.bytes())?;
        let gpu = Gpu::builder().backend(BackendKind::Emulator).open()?;
        gpu.load(&code, Options::new())?.launch(&Launch::kernel("hello").block([2, 1, 1]))?;
        Ok(())
    }"#;
    // Its own copies, and then another's.
    for (crates, action) in [("vendor/wavelibc".into(), "run"), (repository(""), "tree")] {
        let dir = folder(&[]);
        wavelibc("new .").current_dir(&dir).prints();
        let manifest = fs::read_to_string(dir.path().join("Cargo.toml")).unwrap();
        let more = format!(
            "[target.'cfg(unix)'.dependencies]\nwavelibc-host.path = {:?}\nwavelibc-build.path = {:?}",
            crates.join("host"),
            crates.join("host/build")
        );
        fs::write(dir.path().join("Cargo.toml"), manifest + &more).unwrap();
        fs::write(dir.path().join("src/main.rs"), main).unwrap();
        let printed = cargo(action, dir.path()).prints();
        assert_holds(
            &printed,
            &[if action == "run" {
                HELLO
            } else {
                "wavelibc-host"
            }],
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn an_embedded_kernel_is_tested_and_rebuilt_by_cargo() {
    let dir = folder(&[]);
    let copy = |file: &str, from: &str, to: &str| {
        let text = fs::read_to_string(repository("examples/embedded").join(file)).unwrap();
        let text = text
            .replace("\"../../../", "\"../../")
            .replace("\"../../", &format!("\"{}", repository("").display()));
        let path = dir.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace(from, to)).unwrap();
    };
    for file in [
        "Cargo.toml",
        "Cargo.lock",
        "build.rs",
        "src/main.rs",
        "kernels/Cargo.toml",
        "kernels/Cargo.lock",
        "kernels/src/lib.rs",
    ] {
        copy(file, "", "");
    }
    let cargo_test = |status| test_embedded(dir.path()).ends_with(status);
    assert_holds(&cargo_test(0).stdout, &["1 passed"]);
    assert!(!cargo_test(0).stderr.contains("Compiling"));
    copy("kernels/src/lib.rs", "is negative", "is below zero");
    assert_holds(&cargo_test(101).stdout, &["is below zero"]);
    copy("kernels/src/lib.rs", "{value}", "{missing}");
    assert_holds(
        &cargo_test(101).stderr,
        &["cannot find value `missing`", "--> src/lib.rs:"],
    );
}
