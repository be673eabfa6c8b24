//! A HIP program with `<<<>>>`, built with `wavelibc flags --hip`.

use super::*;

const PRINTED: &str = "before 1\n[     right] 42\n1 2|7 9|1.5 x\nthread 0\nplain\n";

fn build(name: &str, lanes: u32, flags: &str) -> PathBuf {
    let program = scratch(name);
    let mut clang = Command::new(repository("tests/gpu/hip-sdk"));
    clang
        .args(["--compile", &lanes.to_string()])
        .arg(source("whole.hip"));
    clang
        .args(shlex::split(flags).unwrap())
        .arg("-o")
        .arg(&program)
        .prints();
    program
}

#[test]
fn it_prints_rightly_without_pcie_atomics_and_asserts() {
    if !is_ready() {
        return;
    }
    for (gpu, lanes) in [("gfx1100", 32), ("gfx942", 64)] {
        let program = build("whole", lanes, &flags(&format!("--hip --gpu {gpu}")));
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

/// `docs/launchers.md` says so.
#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn stock_hip_fails_both() {
    if !is_ready() {
        return;
    }
    let program = build("stock", 32, "--offload-arch=gfx1100");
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
