//! Host programs with their kernels, under plain cargo.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::*;

/// Their kernels are tiny, so optimising the host would cost more time than it saves.
fn unoptimised(arguments: &str, dir: &Path) -> Command {
    let mut command = cargo(arguments, dir);
    let packages = ["wavelibc-emulator", "wavelibc-format"];
    command.args(
        packages.map(|package| format!("--config=profile.dev.package.{package}.opt-level=0")),
    );
    command
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_new_application_runs_and_its_launches_are_checked() {
    let parent = folder(&[]);
    wavelibc("new --app mine").current_dir(&parent).prints();
    let dir = parent.path().join("mine");
    let finished = unoptimised("run --quiet", &dir).ends_with(0);
    let mut lines = Vec::from_iter(finished.stdout.lines());
    lines.sort_unstable();
    assert_eq!(
        lines,
        [
            "[3.0, 0.0, 5.0]",
            "values[1] = -0.25 becomes 0",
            "values[2] = 8 becomes 5"
        ]
    );
    assert_eq!(finished.stderr, "");
    let passed = [
        "both_limits_hold ... ok",
        "a_value_within_the_limits_stays ... ok",
    ];
    assert_holds(&unoptimised("test", &dir).prints(), &passed);
    assert_holds(
        &wavelibc("test kernels").current_dir(&dir).prints(),
        &passed[1..],
    );

    wavelibc("run .")
        .current_dir(&dir)
        .is_refused(&["host program", "`cargo run`"]);

    let main = fs::read_to_string(dir.join("src/main.rs")).unwrap();
    for (from, to, message) in [
        (
            "(&given, limits, &clamped)",
            "(&given, 1.0f32, &clamped)",
            "`f32` cannot be passed for a kernel's parameter of type `Limits`",
        ),
        (
            "(&given, limits, &clamped)",
            "(&given, limits)",
            "the kernel takes `(&[f32], Limits, *mut f32)`",
        ),
        (
            "buffer::<f32>",
            "buffer::<u32>",
            "elements of type `f32`, and the buffer has `u32`",
        ),
    ] {
        fs::write(dir.join("src/main.rs"), main.replace(from, to)).unwrap();
        assert_holds(
            &unoptimised("build", &dir).ends_with(101).stderr,
            &[message],
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn host_and_kernels_may_be_one_crate() {
    let manifest = format!(
        r#"package = {{ name = "single", edition = "2024" }}
        dependencies.wavelibc.path = {:?}
        build-dependencies.wavelibc-build.path = {:?}
        [target.'cfg(not(any(target_arch = "amdgpu", target_arch = "nvptx64")))'.dependencies]
        wavelibc-host.path = {:?}"#,
        repository("device"),
        repository("host/build"),
        repository("host"),
    );
    let library = "use std::sync::atomic::{AtomicU32, Ordering};
        #[wavelibc::kernel]
        pub fn add(total: &[AtomicU32], step: u32) { total[0].fetch_add(step, Ordering::Relaxed); }";
    let main = r#"use wavelibc_host::*;
        fn main() -> Result<(), Error> {
            let code = CodeObject::parse(include_bytes!(env!("KERNELS")))?;
            let gpu = Gpu::open_for(&code)?;
            let total = gpu.buffer::<u32>(1)?;
            gpu.load(&code, Options::new())?.launch(&Launch::of(single::add, (&total, 3)).block(50))?;
            Ok(print!("{:?}", total.to_vec()?))
        }"#;
    let script = r#"fn main() { wavelibc_build::Builder::new(".").embed("KERNELS").unwrap(); }"#;
    let lock = fs::read_to_string(repository("Cargo.lock")).unwrap();
    let files = [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", &lock),
        ("src/lib.rs", library),
        ("src/main.rs", main),
        ("build.rs", script),
    ];
    let dir = folder(&files.map(|(name, text)| (name, text.as_bytes())));
    assert_eq!(unoptimised("run", dir.path()).prints(), "[150]");
}
