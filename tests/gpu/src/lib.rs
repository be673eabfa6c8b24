//! The harness that runs one suite of kernels on every back end.
//!
//! | Variable | Meaning | Default |
//! |---|---|---|
//! | `WAVELIBC_TEST_BACKEND` | `emulator`, `hsa`, `hip` or `cuda`; it never falls back | `emulator` |
//! | `WAVELIBC_TEST_GPU` | the target to build for | the GPU's own, or gfx1100 |
//! | `WAVELIBC_ALL_PROCESSORS` | tests that choose their own processors take five | two |
//! | `WAVELIBC_TEST_RUNS` | how often the tests that repeat do so | a few times |
//! | `WAVELIBC_TEST_PREBUILT` | a folder from [`export`], for a machine without Rust | none |

mod checks;
mod doomed;
pub mod examples;
mod kernels;
mod llvm_launcher;
pub mod math;
mod run;
mod std_cases;
pub mod strings;

use std::env;

use wavelibc_host::{BackendKind, EmulatorSettings, Gpu};
use wavelibc_wire::target::TargetId;

pub use checks::{assert_ordered, long_strings};
pub use doomed::{Remains, doomed, drain_on_abort};
pub use kernels::{Variant, build, build_for, expected_outputs, export, kernel_crate};
pub use llvm_launcher::LlvmLauncher;
pub use run::{Finished, assert_same_lines, load, run, run_on};
pub use std_cases::assert_calls_equal_std;

fn variable<T: std::str::FromStr<Err: std::fmt::Display>>(name: &str) -> Option<T> {
    let value = env::var(name).ok()?;
    Some(
        value
            .parse()
            .unwrap_or_else(|error| panic!("{name}={value}: {error}")),
    )
}

/// The back end under test.
pub fn backend() -> BackendKind {
    variable("WAVELIBC_TEST_BACKEND").unwrap_or(BackendKind::Emulator)
}

/// The target that kernels are built for.
pub fn target() -> TargetId {
    variable("WAVELIBC_TEST_GPU").unwrap_or_else(|| gpu().info().target.processor())
}

/// Whether to take the processors that `cargo xtask test` leaves out, too.
pub fn all_processors() -> bool {
    env::var_os("WAVELIBC_ALL_PROCESSORS").is_some()
}

/// One processor of each wave size or, with [`all_processors`], of each emulated family.
pub fn processors() -> &'static [&'static str] {
    let all = &["gfx1100", "gfx942", "gfx1201", "gfx90a", "gfx1030"];
    if all_processors() { all } else { &all[..2] }
}

/// The major and minor number of the release that `with-rocm` runs.
pub fn rocm_release() -> [u32; 2] {
    let release = variable("WAVELIBC_MOCK_ROCM").unwrap_or("6.3".to_owned());
    let mut numbers = release.split('.').map(|number| number.parse().unwrap());
    [(); 2].map(|()| numbers.next().unwrap())
}

/// Debian's ROCr has its debugging checks on, and finds leaks in AMD's and LLVM's runtimes.
pub fn without_rocrs_warning(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines
        .filter(|line| !line.starts_with("Warning: Resource leak detected by SharedSignalPool"))
        .collect()
}

/// How often to repeat a test that is repeated `default` times in CI.
pub fn runs(default: u64) -> u64 {
    variable("WAVELIBC_TEST_RUNS").unwrap_or(default)
}

/// The GPU under test. An emulated one has weak memory and no PCIe atomics.
pub fn gpu() -> Gpu {
    gpu_with(|_| {})
}

/// As [`gpu`], with changes to the emulator's settings. Other back ends ignore them.
pub fn gpu_with(change: impl FnOnce(&mut EmulatorSettings)) -> Gpu {
    let mut settings = EmulatorSettings::default();
    settings.weak_memory = true;
    change(&mut settings);
    let mut builder = Gpu::builder().backend(backend()).emulator(settings);
    if let Some(target) = variable("WAVELIBC_TEST_GPU") {
        builder = builder.target(target);
    }
    builder.open().unwrap_or_else(|error| panic!("{error}"))
}
