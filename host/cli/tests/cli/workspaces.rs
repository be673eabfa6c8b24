//! Kernel crates inside a cargo workspace.

use std::fs;

use tempfile::TempDir;

use crate::support::*;

fn workspace(manifest: &str) -> TempDir {
    let app = "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2024'\n";
    folder(&[
        ("Cargo.toml", manifest.as_bytes()),
        ("crates/app/Cargo.toml", app.as_bytes()),
        ("crates/app/src/main.rs", b"fn main() {}"),
    ])
}

fn check_workspace(dir: &TempDir) {
    cargo("check --workspace", dir.path()).prints();
}

#[test]
fn new_crates_leave_the_workspace_working() {
    for members in [
        r#""crates/*""#,
        r#""./crates/*/""#,
        r#""crates/app", "crates/k""#,
    ] {
        let manifest = format!("# Ours.\n[workspace]\nresolver = \"3\"\nmembers = [{members}]\n");
        let dir = workspace(&manifest);
        let finished = wavelibc("new crates/k").current_dir(&dir).ends_with(0);
        assert_holds(&finished.stderr, &["excluded crates/k"]);
        wavelibc("new crates/other").current_dir(&dir).prints();
        check_workspace(&dir);
        let changed = fs::read_to_string(dir.path().join("Cargo.toml")).unwrap();
        assert!(changed.starts_with("# Ours.\n[workspace]\n"), "{changed}");
        if members == r#""crates/*""# {
            let mut run = wavelibc("run crates/k --backend emulator");
            assert_holds(&run.current_dir(&dir).prints(), &["thread 0"]);
        }
    }
}

#[test]
fn a_workspace_that_would_not_take_the_crate_is_left_alone() {
    let manifest = "[workspace]\nmembers = ['crates/*']\nexclude = ['crates/gpu']\n";
    let dir = workspace(manifest);
    for folder in ["kernels", "crates/app/kernels", "crates/gpu"] {
        wavelibc("new").arg(folder).current_dir(&dir).prints();
    }
    assert_eq!(
        fs::read_to_string(dir.path().join("Cargo.toml")).unwrap(),
        manifest
    );
    check_workspace(&dir);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_kernel_crate_may_also_be_a_member() {
    let dir = workspace(&format!(
        "[workspace]\nresolver = '3'\nmembers = ['crates/*']\n\
         [workspace.dependencies]\nwavelibc.path = {:?}\n\
         [profile.release]\nopt-level = 0\nlto = false\n",
        repository("device")
    ));
    let manifest = "[package]\nname = 'k'\nversion = '0.1.0'\nedition = '2024'\n\
                    [dependencies]\nwavelibc.workspace = true\n";
    let source = format!(
        "#![no_std]\n#![cfg(any(target_arch = \"amdgpu\", target_arch = \"nvptx64\"))]\n\
         #![feature(abi_gpu_kernel)]\n{}",
        kernel_printing("from a member")
    );
    fs::create_dir_all(dir.path().join("crates/k/src")).unwrap();
    fs::write(dir.path().join("crates/k/Cargo.toml"), manifest).unwrap();
    fs::write(dir.path().join("crates/k/src/lib.rs"), source).unwrap();
    fs::copy(
        repository("examples/hello/Cargo.lock"),
        dir.path().join("Cargo.lock"),
    )
    .unwrap();
    check_workspace(&dir);
    let mut run = wavelibc("run crates/k --backend emulator");
    assert_eq!(run.current_dir(&dir).prints(), "from a member\n");
}
