//! The command on AMD's real runtimes, over the mock driver.

use std::fs;

use crate::kernel_tests::{TESTED, check_ends, output_of};
use crate::support::*;

#[test]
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

    for (backend, hip7) in [("hsa", "0"), ("hip", "0"), ("hip", "1")] {
        let flags = format!("selftest --workgroups 2 --backend {backend}");
        let report = with_rocm("gfx1100", &flags)
            .env("WAVELIBC_MOCK_HIP7", hip7)
            .prints();
        let device = format!("device: {backend} 0: gfx1100");
        assert_holds(&report, &[&device, "a panic: ok", "result: passed"]);
    }
}

#[test]
fn the_command_outlives_hips_abort() {
    if !has_rocm("the_command_outlives_hips_abort") {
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
fn exit_0_on_hip_saves_the_buffers_or_fails() {
    if !has_rocm("exit_0_on_hip_saves_the_buffers_or_fails") {
        return;
    }
    for hip7 in ["0", "1"] {
        let dir = folder(&[("out.bin", b"stale")]);
        let run = |file: &str| {
            let arguments = format!("--arg out:4:{file} --arg i32:0");
            let flags = format!("run --backend hip --kernel store_then_exit {arguments}");
            let mut command = with_rocm("gfx1100", &flags);
            command
                .arg(KERNELS.path())
                .current_dir(&dir)
                .env("WAVELIBC_MOCK_HIP7", hip7);
            command
        };
        run("out.bin").prints();
        assert_eq!(
            fs::read(dir.path().join("out.bin")).unwrap(),
            7u32.to_le_bytes()
        );
        assert_holds(
            &run("/dev/full").ends_with(1).stderr,
            &["cannot write /dev/full"],
        );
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
