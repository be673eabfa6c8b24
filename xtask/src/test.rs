//! The tests, and the suite on each back end.

use std::process::Command;
use std::thread;

use crate::setup;
use crate::steps::{Steps, root};

/// With the whole workspace selected, cargo reuses the first step's build.
const SUITE: &str = "test --locked --workspace --test suite -- --quiet";

/// What drives ROCm, apart from the suite.
const LAUNCHER_TESTS: [&str; 3] = [
    "cli -- launchers:: rocm::",
    "rocm -- --skip nvidia::",
    "llvm_offload",
];

const NO_ROCM: &str = "installing ROCm needs micromamba, mamba or conda";

/// One processor of each wave size, and then one of each other emulated family.
const PROCESSORS: [&str; 5] = ["gfx1100", "gfx942", "gfx1201", "gfx90a", "gfx1030"];

type Runs = Vec<(String, Command)>;

/// Every kind of test once.
pub fn quick(steps: &mut Steps) {
    let mut tests = steps.cargo("test --locked --workspace --no-fail-fast -- --test-threads");
    // One more than there are cores, since tests often wait for each other's builds.
    let cores = thread::available_parallelism().map_or(1, usize::from);
    tests.arg((cores + 1).to_string());
    let mut runs = vec![("the tests, with the suite on gfx1100".to_owned(), tests)];
    runs.push(emulated_suite(steps, "gfx942"));
    runs.extend(mock_suite(steps, "hsa", "gfx942"));
    runs.extend(mock_suite(steps, "hip", "gfx1100"));
    for (_, command) in &mut runs {
        fewer_formats(command);
    }
    run(steps, runs);
    eprintln!("SKIPPED the other processors and the ignored tests: run `cargo xtask test-all`");
}

/// Those, with the other processors, the installations and the long runs.
pub fn all(steps: &mut Steps) {
    let mut tests =
        steps.cargo("test --locked --workspace --no-fail-fast --tests -- --include-ignored");
    tests.env("WAVELIBC_ALL_PROCESSORS", "1");
    let mut runs = vec![("all tests, with the suite on gfx1100".to_owned(), tests)];
    runs.push((
        "the docs' examples".into(),
        steps.cargo("test --locked --workspace --doc"),
    ));
    for (index, gpu) in PROCESSORS.into_iter().enumerate() {
        let mut suites = Runs::from_iter((index > 0).then(|| emulated_suite(steps, gpu)));
        // The mock driver has the other four.
        if gpu != "gfx1201" {
            suites.extend(
                ["hsa", "hip"]
                    .into_iter()
                    .filter_map(|backend| mock_suite(steps, backend, gpu)),
            );
        }
        for (_, command) in suites.iter_mut().filter(|_| index >= 2) {
            fewer_formats(command);
        }
        runs.extend(suites);
    }
    for gpu in &PROCESSORS[..2] {
        for backend in ["hsa", "hip"] {
            runs.extend(mock_suite(steps, backend, gpu).map(|run| on_release("7.2.4", run)));
        }
    }
    runs.extend(mock_suite(steps, "hsa", "gfx1100").map(|run| on_release("6.4.3", run)));
    runs.extend(mock_suite(steps, "hip", "gfx942").map(|run| on_release("6.4.3", run)));
    for tests in LAUNCHER_TESTS {
        let mut command = steps.cargo(&format!("test --locked --workspace --test {tests}"));
        command.env("WAVELIBC_ALL_PROCESSORS", "1");
        runs.push(on_release("7.2.4", (format!("the tests {tests}"), command)));
    }
    for (kind, count) in [("expressions", 2000), ("programs", 20), ("kernels", 20)] {
        let flags = format!("--kind {kind} --count {count} --first 1000");
        let generate = steps.cargo(&format!(
            "run --locked --quiet --package wavelibc-generator -- {flags}"
        ));
        runs.push((format!("generated {kind}"), generate));
    }
    let installation = "the installation check";
    match setup::conda() {
        Some(_) => runs.push((
            installation.to_owned(),
            steps.command(root().join("host/cli/tests/installed.sh"), ""),
        )),
        None => steps.skip(installation, NO_ROCM),
    }
    run(steps, runs);
}

fn run(steps: &mut Steps, runs: Runs) {
    setup::system_packages(steps);
    let mut build = steps.cargo("test --locked --workspace --no-run");
    if steps.run("build the tests", &mut build) {
        steps.run_side_by_side(runs);
    }
    eprintln!(
        "SKIPPED the suite on a real GPU: run `cargo xtask test-gpu` on a machine that has one"
    );
}

fn emulated_suite(steps: &Steps, gpu: &str) -> (String, Command) {
    let mut command = steps.cargo(SUITE);
    command.env("WAVELIBC_TEST_GPU", gpu);
    (format!("the suite on an emulated {gpu}"), command)
}

fn mock_suite(steps: &mut Steps, backend: &str, gpu: &str) -> Option<(String, Command)> {
    let name = format!("the suite through {backend} on a mock {gpu}");
    if setup::conda().is_none() {
        steps.skip(&name, NO_ROCM);
        return None;
    }
    let arguments = format!("{gpu} cargo {SUITE}");
    let mut command = steps.command(root().join("tests/gpu/with-rocm"), &arguments);
    command
        .env("WAVELIBC_TEST_BACKEND", backend)
        .env("WAVELIBC_TEST_GPU", gpu);
    Some((name, command))
}

fn on_release(release: &str, (name, mut command): (String, Command)) -> (String, Command) {
    fewer_formats(command.env("WAVELIBC_MOCK_ROCM", release));
    (format!("{name}, on ROCm {release}"), command)
}

/// The generated format calls are slow to compile.
fn fewer_formats(suite: &mut Command) {
    suite.env("WAVELIBC_FORMAT_KERNELS", "3");
}

/// A named back end never falls back, so this fails where there is no GPU.
pub fn on_hardware(steps: &mut Steps, backend: &str) {
    steps.run(
        &format!("the suite through {backend}"),
        steps.cargo(SUITE).env("WAVELIBC_TEST_BACKEND", backend),
    );
}
