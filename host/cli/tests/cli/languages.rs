//! Kernels in C++, HIP and OpenCL C.

use std::fs;
use std::process::Command;

use crate::support::*;

fn run(file: &str, flags: &str) -> Command {
    let mut command = wavelibc(&format!("run {file} --backend emulator --quiet {flags}"));
    command.current_dir(repository("host/cli/tests/c"));
    command
}

#[test]
fn a_cpp_program_prints_what_it_does_on_the_cpu() {
    if !has_tools(
        "a_cpp_program_prints_what_it_does_on_the_cpu",
        &["clang++-22"],
    ) {
        return;
    }
    let dir = folder(&[]);
    let on_cpu = dir.path().join("on-cpu");
    Command::new("clang++-22")
        .arg(repository("host/cli/tests/c/program.cpp"))
        .arg("-o")
        .arg(&on_cpu)
        .prints();
    assert_eq!(
        run("program.cpp", "-- word").prints(),
        Command::new(on_cpu).arg("word").prints()
    );
}

#[test]
fn a_hip_kernel_prints_and_asserts() {
    if !has_tools("a_hip_kernel_prints_and_asserts", &["clang-22"]) {
        return;
    }
    let total = (0..8).map(|thread| 2 * thread + 4).sum::<i32>();
    for (gpu, lanes) in [("gfx1100", 32), ("gfx942", 64)] {
        let finished = run(
            "kernel.hip",
            &format!("--gpu {gpu} --grid 2 --block 8 --arg i32:99"),
        )
        .ends_with(0);
        assert_eq!(
            finished.stdout,
            format!("[       lds] {lanes} constant {total}\n")
        );
        assert_eq!(finished.stderr, "last 16\n");
    }
    let failed = run("kernel.hip", "--arg i32:0").ends_with(1);
    assert_holds(&failed.stderr, &["assertion `total < limit` failed"]);
}

#[test]
fn opencl_prints_vectors_and_every_address_space_under_both_kinds() {
    if !has_tools(
        "opencl_prints_vectors_and_every_address_space_under_both_kinds",
        &["clang-22"],
    ) {
        return;
    }
    for kind in ["hostcall", "buffered --features wavelibc/buffered-printf"] {
        let dir = folder(&[]);
        let count = dir.path().join("count");
        let printed = run(
            "kernel.cl",
            &format!("--grid 2 --block 4 --printf-kind {kind} --arg str:global --arg"),
        )
        .arg(format!("out:4:{}", count.display()))
        .prints();
        let expected = "constant global xyz f literal\n\
            0 1.0,2.0,3.0,4.0 0x1,0x2,0xff 0,1099511627776 4,9 3.000000\n1 2 4 1 1\n";
        assert_eq!(printed, expected, "{kind}");
        assert_eq!(std::fs::read(count).unwrap(), 8i32.to_le_bytes());
    }
}

#[test]
fn a_local_static_is_made_once_however_many_threads_come() {
    if !has_tools("a_local_static_is_made_once", &["clang-22"]) {
        return;
    }
    let expected: Vec<u8> = (0..300u32)
        .map(|me| 1000 + (me % 3 + 1) * ((me % 8).pow(2) + 100 + 2 - me % 2))
        .flat_map(u32::to_le_bytes)
        .collect();
    let dir = folder(&[]);
    for gpu in processors() {
        let mut build = wavelibc(&format!("build --gpu {gpu} -o k.elf"));
        let source = repository("host/cli/tests/c/statics.cpp");
        build.arg(source).current_dir(&dir).prints();
        for seed in 0..5 {
            let launch = "--grid 3 --block 100 --arg out:1200:sums --arg out:4:count --timeout 60";
            let mut run = wavelibc(&format!(
                "run k.elf --backend emulator --seed {seed} {launch}"
            ));
            run.current_dir(&dir).prints();
            let read = |name| fs::read(dir.path().join(name)).unwrap();
            assert_eq!(read("count"), 4u32.to_le_bytes(), "{gpu}, seed {seed}");
            assert_eq!(read("sums"), expected, "{gpu}, seed {seed}");
        }
    }
}
