//! HIP programs with `<<<>>>`, built by `wavelibc c++`, or by clang with `wavelibc flags --hip`.

use super::*;
use crate::faults;

const PRINTED: &str = "before 1\n[     right] 42\n1 2|7 9|1.5 x\nthread 0\nplain\n";

/// Has `compiler` find HIP, and build for this GPU.
fn with_sdk(mut compiler: Command, gpu: &str) -> Command {
    let lanes = if gpu.starts_with("gfx9") { "64" } else { "32" };
    let sdk = Command::new(repository("tests/gpu/hip-sdk"))
        .args(["--flags", lanes])
        .prints();
    compiler
        .args(sdk.lines())
        .arg(format!("--offload-arch={gpu}"));
    compiler
}

fn build(compiler: Command, file: &str, name: &str, gpu: &str) -> PathBuf {
    let program = scratch(name);
    with_sdk(compiler, gpu)
        .args(["-x", "hip"])
        .arg(source(file))
        .arg("-o")
        .arg(&program)
        .prints();
    program
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn it_prints_rightly_without_pcie_atomics_and_asserts() {
    if !is_ready() {
        return;
    }
    let mut clang = Command::new("clang++-22");
    clang.args(shlex::split(&flags("--hip --gpu gfx942")).unwrap());
    for (gpu, compiler) in [("gfx1100", wavelibc("cc")), ("gfx942", clang)] {
        let program = build(compiler, "whole.hip", "whole", gpu);
        let printed = exec_on(gpu, "")
            .arg(&program)
            .env("WAVELIBC_MOCK_PCIE_ATOMICS", "0")
            .prints();
        assert_eq!(printed, format!("{PRINTED}after 0\n"));

        let failed = Finished::from(exec_on(gpu, "").arg(&program).arg("fail").output().unwrap());
        assert_eq!(without_hips_text(&failed.stdout), PRINTED);
        assert_eq!(failed.status.is_none(), hip_aborts());
        assert_holds(
            &failed.stderr,
            &["assertion `limit < 2` failed", "whole.hip"],
        );
    }
}

/// `docs/reference/cc.md` says so.
#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn stock_hip_fails_both() {
    if !is_ready() {
        return;
    }
    let mut clang = Command::new("clang++-22");
    clang.args(["-w", "-DNUMBER=unsigned"]);
    let program = build(clang, "whole.hip", "stock", "gfx1100");
    let printed = |atomics| {
        Finished::from(
            on("gfx1100")
                .arg(&program)
                .env("WAVELIBC_MOCK_PCIE_ATOMICS", atomics)
                .output()
                .unwrap(),
        )
        .stdout
    };
    let with_atomics = printed("1");
    assert!(
        with_atomics.contains("plain") && !with_atomics.contains("[     right] 42"),
        "{with_atomics}"
    );
    assert!(!printed("0").contains("plain"));
}

#[test]
fn its_kernels_have_the_whole_libc() {
    if !is_ready() {
        return;
    }
    let program = build(wavelibc("c++"), "whole_libc.hip", "whole-libc", "gfx1100");
    let on_cpu = scratch("whole-libc-on-cpu");
    Command::new("g++")
        .args(["-x", "c++"])
        .arg(source("whole_libc.hip"))
        .arg("-o")
        .arg(&on_cpu)
        .prints();
    assert_eq!(
        exec_on("gfx1100", "").arg(program).prints(),
        Command::new(on_cpu).prints()
    );
}

/// Under the buffered kind, a call that waited for the host would fail.
#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn its_printf_does_not_wait() {
    if is_ready() {
        let program = build(
            wavelibc("cc -DNUMBER=unsigned"),
            "whole.hip",
            "not-waiting",
            "gfx1100",
        );
        let printed = exec_on("gfx1100", "--printf-kind buffered")
            .arg(program)
            .prints();
        assert_eq!(printed, format!("{PRINTED}after 0\n"));
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn it_has_every_cure() {
    if !is_ready() {
        return;
    }
    for gpu in ["gfx1100", "gfx942"] {
        let built = faults::whole_program(|| with_sdk(wavelibc("c++"), gpu), "hip");
        // HIP 6.3 finds no kernel in a program whose path has a space.
        let program = scratch("every-cure");
        std::fs::copy(built.path().join("a.out"), &program).unwrap();
        faults::assert_all_right(&exec_on(gpu, "--json").arg(program).prints());
    }
}
