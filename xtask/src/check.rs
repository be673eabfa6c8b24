//! Formatting, lints and docs, for the workspace and for the crates outside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::steps::{Steps, root};

const AMD: &str = "amdgcn-amd-amdhsa";
const NVIDIA: &str = "nvptx64-nvidia-cuda";

/// Between them these compile every line of the device crate.
const DEVICE_FEATURES: [(&str, &str); 8] = [
    (AMD, ""),
    (
        AMD,
        "--features buffered-printf,panic-message,global-allocator,glam,half,log,num-complex",
    ),
    (AMD, "--features llvm-rpc"),
    (AMD, "--features llvm-rpc-23"),
    (AMD, "--features no-print,log"),
    (AMD, "--no-default-features"),
    (NVIDIA, ""),
    (NVIDIA, "--features buffered-printf,cuda-vprintf"),
];

pub fn all(steps: &mut Steps) {
    steps.run("format", &mut steps.cargo("fmt --all --check"));
    // Only the builder compiles these.
    let mut rustfmt = Command::new("rustfmt");
    let layer = fs::read_dir(root().join("host/build/std"))
        .into_iter()
        .flatten()
        .flatten();
    rustfmt.args(
        layer
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|end| end == "rs")),
    );
    rustfmt.args(["--check", "--edition=2024", "--config=skip_children=true"]);
    steps.run("format the layer under std", &mut rustfmt);
    steps.run(
        "check",
        &mut steps.cargo("check --locked --workspace --all-targets"),
    );
    steps.run(
        "clippy",
        &mut steps.cargo("clippy --locked --workspace --all-targets -- -D warnings"),
    );
    steps.run(
        "clippy without the emulator",
        &mut steps
            .cargo("clippy --locked --package wavelibc-host --no-default-features -- -D warnings"),
    );
    steps.run(
        "docs",
        steps
            .cargo("doc --locked --workspace --no-deps --lib")
            .env("RUSTDOCFLAGS", "-D warnings"),
    );

    for target in [AMD, NVIDIA] {
        let mut intrinsics = for_gpu(
            steps,
            "clippy --package wavelibc-intrinsics --features exports",
            target,
        );
        steps.run(
            &format!("clippy of the intrinsics for {target}"),
            intrinsics.args(["--", "-D", "warnings"]),
        );
        steps.run(
            &format!("check for {target}"),
            &mut for_gpu(steps, "check --package wavelibc", target),
        );
    }
    for (target, features) in DEVICE_FEATURES {
        let mut clippy = for_gpu(
            steps,
            &format!("clippy --package wavelibc {features}"),
            target,
        );
        steps.run(
            &format!("clippy for {target} {features}"),
            clippy.args(["--", "-D", "warnings"]),
        );
    }

    for folder in crates_outside_the_workspace(root()) {
        let name = folder
            .strip_prefix(root())
            .unwrap_or(&folder)
            .display()
            .to_string();
        let is_workspace = folder == root().join("kernels");
        let format = if is_workspace {
            "fmt --all --check"
        } else {
            "fmt --check"
        };
        steps.run(
            &format!("format {name}"),
            steps.cargo(format).current_dir(&folder),
        );
        let is_kernel = is_workspace
            || fs::read_to_string(folder.join("src/lib.rs"))
                .is_ok_and(|source| source.contains("#![no_std]"));
        let mut clippy = match is_kernel {
            true => for_gpu(steps, "clippy", AMD),
            // The fuzzer's default feature only compiles libFuzzer.
            false => steps.cargo("clippy --locked --all-targets --no-default-features"),
        };
        // In the workspace's folder and with its settings, most dependencies are built already.
        clippy
            .current_dir(&folder)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_TARGET_DIR", root().join("target"));
        steps.run(
            &format!("clippy {name}"),
            clippy.args(["--", "-D", "warnings"]),
        );
    }
}

/// Even for a check, cargo would generate code for `core`, which is slow. `--release` keeps these
/// builds apart from the tests': a change of `RUSTC_BOOTSTRAP` has all macros built again.
fn for_gpu(steps: &Steps, arguments: &str, target: &str) -> Command {
    let mut command = steps.cargo(&format!(
        "{arguments} --locked --release --target {target} -Zbuild-std=core,alloc \
         --config target.{target}.rustflags=['-Zno-codegen']"
    ));
    command.env("RUSTC_BOOTSTRAP", "1");
    command
}

/// Such a crate has its own lock file.
fn crates_outside_the_workspace(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries
        .filter(|entry| {
            entry.path().is_dir() && entry.file_name() != "target" && entry.file_name() != ".git"
        })
        .map(|entry| entry.path())
        .collect();
    folders.sort();
    let with_descendants = |folder: PathBuf| {
        let below = crates_outside_the_workspace(&folder);
        folder
            .join("Cargo.lock")
            .is_file()
            .then_some(folder)
            .into_iter()
            .chain(below)
    };
    folders.into_iter().flat_map(with_descendants).collect()
}
