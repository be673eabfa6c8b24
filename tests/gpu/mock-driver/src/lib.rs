//! Stands in for the amdgpu kernel driver, so that unmodified ROCm libraries run on the emulator.
//!
//! `tests/gpu/with-rocm` preloads this library. It answers for `/dev/kfd`, the render nodes and the
//! topology in sysfs, and gives every queue a thread that plays the GPU's command processor. A
//! process that touches none of those files is left alone.

mod aql;
mod config;
mod dispatch;
mod events;
mod interpose;
mod ioctl;
mod memory;
mod queue;
mod sdma;
mod topology;

use std::fmt::Display;
use std::sync::LazyLock;

/// The driver's state, made when the process first opens one of its device files.
struct Driver {
    memory: memory::Memory,
    events: events::Events,
    queues: queue::Queues,
}

static DRIVER: LazyLock<Driver> = LazyLock::new(|| Driver {
    memory: memory::Memory::new(),
    events: events::Events::default(),
    queues: queue::Queues::default(),
});

/// Ends the process: carrying on would test ROCm against a guess.
fn give_up(why: impl Display) -> ! {
    eprintln!("mock driver: {why}");
    // SAFETY: `_exit` has no preconditions. It skips ROCm's exit handlers, which wait for the GPU.
    unsafe { libc::_exit(70) }
}
