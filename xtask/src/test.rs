//! The tests, and the suite on each back end.

use std::process::Command;

use crate::setup;
use crate::steps::{Steps, root};

/// With the whole workspace selected, cargo reuses the first step's build.
const SUITE: &str = "test --locked --workspace --test suite -- --quiet";

const NO_ROCM: &str = "installing ROCm needs micromamba, mamba or conda";

pub fn all(steps: &mut Steps) {
    setup::system_packages(steps);
    let mut build = steps.cargo("test --locked --workspace --no-run");
    if !steps.run("build the tests", &mut build) {
        return;
    }
    let mut runs = vec![(
        "all tests, with the suite on an emulated gfx1100".to_owned(),
        steps.cargo("test --locked --workspace --no-fail-fast"),
    )];
    for gpu in ["gfx942", "gfx1201", "gfx90a", "gfx1030"] {
        let mut command = steps.cargo(SUITE);
        choose_gpu(&mut command, gpu);
        runs.push((format!("the suite on an emulated {gpu}"), command));
    }
    // By now the command's tests have built much of what it needs.
    let installation = "the installation check";
    match setup::conda() {
        Some(_) => runs.push((
            installation.to_owned(),
            steps.command(root().join("host/cli/tests/installed.sh"), ""),
        )),
        None => steps.skip(installation, NO_ROCM),
    }
    for gpu in ["gfx942", "gfx90a", "gfx1030", "gfx1100"] {
        for backend in ["hsa", "hip"] {
            let name = format!("the suite through {backend} on a mock {gpu}");
            if setup::conda().is_none() {
                steps.skip(&name, NO_ROCM);
                continue;
            }
            let mut command = steps.command(
                root().join("tests/gpu/with-rocm"),
                &format!("{gpu} cargo {SUITE}"),
            );
            command.env("WAVELIBC_TEST_BACKEND", backend);
            choose_gpu(&mut command, gpu);
            runs.push((name, command));
        }
    }
    steps.run_side_by_side(runs);
    eprintln!(
        "SKIPPED the suite on a real GPU: run `cargo xtask test-gpu` on a machine that has one"
    );
}

/// The generated format calls are slow to compile, so one processor of each wave size gets them all
/// and the others get the first quarter.
fn choose_gpu(suite: &mut Command, gpu: &str) {
    suite.env("WAVELIBC_TEST_GPU", gpu);
    if !["gfx1100", "gfx942"].contains(&gpu) {
        suite.env("WAVELIBC_FORMAT_KERNELS", "5");
    }
}

/// A named back end never falls back, so this fails where there is no GPU.
pub fn on_hardware(steps: &mut Steps, backend: &str) {
    steps.run(
        &format!("the suite through {backend}"),
        steps.cargo(SUITE).env("WAVELIBC_TEST_BACKEND", backend),
    );
}
