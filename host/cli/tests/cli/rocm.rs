//! The command on AMD's real runtimes, over the mock driver.

use std::fs;

use crate::kernel_tests::{TESTED, check_ends, output_of};
use crate::support::*;

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_gpu_present_is_listed_built_for_and_tested() {
    if !has_rocm("the_gpu_present_is_listed_built_for_and_tested") {
        return;
    }
    let devices = with_rocm("gfx1100,gfx942", "devices").prints();
    assert_holds(
        &devices,
        &[
            "hsa 0: gfx1100",
            "hsa 1: gfx942:sramecc",
            "hip 1: gfx942:sramecc",
        ],
    );

    let dir = folder(&[]);
    with_rocm("gfx942", "build -o k.elf")
        .arg(repository("examples/reduction"))
        .current_dir(&dir)
        .prints();
    assert_holds(
        &wavelibc("inspect k.elf").current_dir(&dir).prints(),
        &["target: gfx942\n"],
    );
    let run = |device| {
        let flags = format!("run k.elf --kernel sum --arg buf:4 {device}");
        let mut command = with_rocm("gfx1100,gfx942", &flags);
        command.current_dir(&dir);
        command
    };
    assert_eq!(run("--device 1").prints(), "sum = 1\n");
    assert_eq!(run("").prints(), "sum = 1\n");
    assert_holds(
        &run("--device 0").ends_with(2).stderr,
        &["for gfx942", "--gpu gfx1100"],
    );

    for backend in ["hsa", "hip"] {
        let flags = format!("selftest --workgroups 2 --backend {backend}");
        let report = with_rocm("gfx1100", &flags).prints();
        let device = format!("device: {backend} 0: gfx1100");
        assert_holds(&report, &[&device, "a panic: ok", "result: passed"]);
        assert!(!report.contains("Kernel Name"), "{report}");
    }
}

#[test]
fn the_command_outlives_hips_failure() {
    if !has_rocm("the_command_outlives_hips_failure") {
        return;
    }
    for (how, status) in [(-3, 1), (-2, 1), (42, 42), (0, 0)] {
        let dir = folder(&[]);
        let flags =
            format!("run --backend hip --kernel ending --arg i32:{how} --sort --stats s.json");
        let finished = with_rocm("gfx1100", &flags)
            .arg(KERNELS.path())
            .current_dir(&dir)
            .ends_with(status);
        assert_eq!(finished.stdout, "before\n");
        assert_holds(
            &fs::read_to_string(dir.path().join("s.json")).unwrap(),
            &["\"calls\":1"],
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn exit_0_saves_every_workgroups_stores_or_fails() {
    let test = "exit_0_saves_every_workgroups_stores_or_fails";
    if !has_rocm(test) || !has_tools(test, &["clang-22"]) {
        return;
    }
    let source = r#"
        #include <gpuintrin.h>
        #include <stdio.h>
        #include <stdlib.h>
        __gpu_kernel void last_one_exits(int *out, int *done) {
            out[__gpu_block_id_x()] = 7;
            if (__atomic_fetch_add(done, 1, __ATOMIC_RELAXED) == 15) puts("all stored"), exit(0);
        }"#;
    for backend in ["emulator --weak-memory", "hsa", "hip"] {
        let dir = folder(&[("exit.c", source.as_bytes()), ("out.bin", b"stale")]);
        let run = |file: &str| {
            let flags = format!("run exit.c --gpu gfx942 --backend {backend} --grid 16");
            let mut command = with_rocm(
                "gfx942",
                &format!("{flags} --arg out:64:{file} --arg buf:4"),
            );
            command.current_dir(&dir);
            command
        };
        assert_eq!(run("out.bin").prints(), "all stored\n", "{backend}");
        let saved = fs::read(dir.path().join("out.bin")).unwrap();
        assert_eq!(saved, 7u32.to_le_bytes().repeat(16), "{backend}");
        assert_holds(
            &run("/dev/full").ends_with(1).stderr,
            &["cannot write /dev/full"],
        );
    }
}

#[test]
fn constructors_and_destructors_have_the_heap_and_the_server() {
    let test = "constructors_and_destructors_have_the_heap_and_the_server";
    if !has_rocm(test) || !has_tools(test, &["clang-22"]) {
        return;
    }
    for backend in ["emulator", "hsa", "hip"] {
        let mut run = with_rocm("gfx1100", &format!("run --backend {backend}"));
        let printed = run.arg(repository("host/cli/tests/c/lifetime.c")).prints();
        assert_eq!(printed, "made\nused: kept\ndropped: kept\n", "{backend}");
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn no_test_takes_another_down_with_it() {
    if !has_rocm("no_test_takes_another_down_with_it") {
        return;
    }
    for backend in ["hsa", "hip"] {
        // A trap or fault may leave a dump of the GPU's memory in the current folder.
        let dir = folder(&[]);
        let test = |arguments: &str| {
            let mut command = with_rocm("gfx1100", &format!("test --backend {backend}"));
            command.arg(&*TESTED).args(arguments.split(' '));
            command.current_dir(&dir).ends_with(1).stdout
        };
        check_ends(test);
        let report = test("as_expected prints_and_fails the_last_thread statics");
        assert_holds(&report, &["5 passed; 1 failed"]);
        let shown = output_of(&report, "portable::prints_and_fails");
        assert_holds(shown, &["last words\n", "right: 2"]);
    }
}
