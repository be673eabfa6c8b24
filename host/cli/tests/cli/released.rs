//! The examples of a release, unchanged, against today's crates.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

/// The stored `examples` folder, whose manifests now name this checkout's crates.
fn released_examples() -> TempDir {
    let dir = folder(&[]);
    let archive = repository("tests/gpu/released/wire-2/examples.tar.gz");
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(archive).current_dir(&dir).prints();
    let root = repository("").display().to_string();
    for example in [
        "hello",
        "reduction",
        "embedded",
        "embedded/kernels",
        "hip-attach/kernel",
    ] {
        let manifest = dir.path().join("examples").join(example).join("Cargo.toml");
        let text = fs::read_to_string(&manifest).unwrap();
        let text = text
            .replace("\"../../../", "\"../../")
            .replace("\"../../", &format!("\"{root}"));
        fs::write(manifest, text).unwrap();
    }
    dir
}

#[test]
fn the_kernels_run() {
    let dir = released_examples();
    let run = |arguments: &str| {
        wavelibc(&format!("run --backend emulator --quiet {arguments}"))
            .current_dir(dir.path().join("examples"))
            .prints()
    };
    assert_eq!(run("hello"), "Hello from block 0, thread 0\n");
    let sum = run("reduction --kernel sum --block 100 --arg buf:4K");
    assert_eq!(sum.lines().last(), Some("sum = 5050"));
    assert_holds(&run("hip-attach/kernel --arg u32:10"), &["100"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_host_programs_build() {
    let dir = released_examples();
    // `hip-attach` was a member of the workspace, so it becomes a second program of `embedded`.
    let embedded = dir.path().join("examples/embedded");
    let manifest = fs::read_to_string(embedded.join("Cargo.toml")).unwrap();
    let manifest = manifest
        .replace("[dependencies]", "[dependencies]\nlibloading = '0.8'")
        .replace("name = \"embedded\"", "name = 'released'")
        + "[lib]\nname = 'hip_attach'\npath = '../hip-attach/src/lib.rs'\ndoctest = false\n\
           [[bin]]\nname = 'attach'\npath = '../hip-attach/src/main.rs'\n";
    fs::write(embedded.join("Cargo.toml"), manifest).unwrap();

    let tested = test_embedded(&embedded).ends_with(0);
    assert_holds(&tested.stdout, &["1 passed"]);
    assert_holds(&tested.stderr, &["hip-attach/src/main.rs"]);
}
