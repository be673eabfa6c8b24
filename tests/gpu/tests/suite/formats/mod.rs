//! Formats in real kernels, against glibc and `std`.

use std::time::Duration;

use wavelibc_c_calls::{generate, glibc, selection};
use wavelibc_gpu_tests::{Variant, build, gpu, load};
use wavelibc_host::output::Capture;
use wavelibc_host::{Gpu, Launch, Module, Options, Report};

mod c;
mod formatted;
mod rust;

/// The kernels, loaded once for several launches.
struct Loaded {
    gpu: Gpu,
    module: Module,
    output: Capture,
}

impl Loaded {
    fn new() -> Self {
        let gpu = gpu();
        let (module, output) = load(&gpu, &build(Variant::FORMATS), Options::new());
        Self {
            gpu,
            module,
            output,
        }
    }

    /// Afterwards `output` has what this launch printed.
    #[track_caller]
    fn run(&mut self, launch: Launch) -> Report {
        self.output.clear();
        self.module
            .launch(&launch.timeout(Duration::from_secs(240)))
            .unwrap()
            .report
    }
}
