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

/// The text of the manual's code block that starts with `first_line`.
fn from_manual(first_line: &str) -> String {
    let manual = fs::read_to_string(repository("docs/building.md")).unwrap();
    let start = manual.find(&format!("\n{first_line}")).unwrap();
    manual[start..].split_once("```").unwrap().0.to_owned()
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn cargo_alone_builds_as_the_manual_says() {
    // The barrier, the halves and the exponential each go wrong without one of the flags.
    let source = r#"use wavelibc::{gpu, println};
        #[unsafe(no_mangle)]
        pub unsafe extern "gpu-kernel" fn k(words: *mut u32, low: u16, high: u16) {
            let me = gpu::thread_id().x;
            if me == 1 { unsafe { *words = 7 } }
            gpu::barrier();
            if me != 1 && me < 2 {
                let widen = |half: u16| (0..2).fold(0, |all, at| all | u64::from(half.to_le_bytes()[at]) << (8 * at));
                println!("{} {} {}", unsafe { *words }, widen(low) as u32, widen(high) as u32);
            }
        }
        #[unsafe(no_mangle)]
        pub extern "gpu-kernel" fn formatted() { println!("{:>4}", core::net::Ipv4Addr::LOCALHOST) }
        #[cfg(feature = "shared")] #[unsafe(no_mangle)]
        pub extern "gpu-kernel" fn s() { unsafe { wavelibc::shared!(u32).write_volatile(1) } }
        #[cfg(feature = "exp")] #[unsafe(no_mangle)]
        pub unsafe extern "gpu-kernel" fn e(x: *mut f64) {
            unsafe extern "C" { #[link_name = "llvm.exp.f64"] fn exp(x: f64) -> f64; }
            unsafe { *x = exp(*x) }
        }"#;
    let dir = outside_crate(
        &format!("#![feature(link_llvm_intrinsics)] {source}"),
        &format!(
            "[features]\nexp = []\nshared = []\n{}",
            from_manual("# Cargo.toml")
        ),
    );
    fs::create_dir(dir.path().join(".cargo")).unwrap();
    fs::write(
        dir.path().join(".cargo/config.toml"),
        from_manual("# .cargo/config.toml"),
    )
    .unwrap();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo-alone");
    let cargo = |more: &str| {
        let line = from_manual("RUSTC_BOOTSTRAP=1 cargo").trim_end().to_owned() + more;
        let mut shell = Command::new("sh");
        shell.args(["-c", &line]).current_dir(&dir);
        shell
            .env("CARGO_TARGET_DIR", &target)
            .env_remove("RUSTFLAGS");
        shell
    };
    cargo("").prints();
    let built = target.join("amdgcn-amd-amdhsa/release/outside.elf");
    let mut run =
        wavelibc("run --backend emulator --kernel k --block 2 --arg buf:4 --arg u16:2 --arg u16:3");
    assert_eq!(run.arg(&built).prints(), "7 2 3\n");
    let mut run = wavelibc("run --backend emulator --kernel formatted");
    assert_eq!(run.arg(&built).prints(), "127.0.0.1\n");
    assert_holds(
        &cargo(" -F shared").ends_with(101).stderr,
        &["wavelibc_shared_memory_needs_the_builder"],
    );
    assert_holds(
        &cargo(" -F exp").ends_with(101).stderr,
        &["no libcall available"],
    );

    // The command builds the same crate, although its configuration asks cargo for a `core`.
    let mut run = wavelibc("run . --backend emulator --features exp --kernel e --arg out:8:e");
    run.arg("--quiet").current_dir(&dir).prints();
    assert_eq!(fs::read(dir.path().join("e")).unwrap(), 1f64.to_le_bytes());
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
