//! What only the emulator or the machine code can show. These tests choose their own processors.

mod backlog;
mod faults;
mod fences;
mod footprint;
mod libc;
mod math;
mod platform;
mod readme;
mod schedules;
mod standard_input;
mod strings;

use wavelibc_gpu_tests::{Variant, build_for, processors};
use wavelibc_host::{BackendKind, CodeObject, EmulatorSettings, Gpu};

const WORKLOADS: Variant = Variant {
    folder: "workloads",
    features: &[],
};

fn build(variant: Variant, processor: &str) -> CodeObject {
    build_for(variant, processor.parse().unwrap())
}

/// An emulated GPU with weak memory.
fn emulated(processor: &str, change: impl FnOnce(&mut EmulatorSettings)) -> Gpu {
    let mut settings = EmulatorSettings::default();
    settings.weak_memory = true;
    change(&mut settings);
    let builder = Gpu::builder()
        .backend(BackendKind::Emulator)
        .target(processor.parse().unwrap());
    builder.emulator(settings).open().unwrap()
}
