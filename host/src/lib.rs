//! Launches GPU kernels and completes their wavelibc calls.

mod aborting;
mod backend;
mod buffer;
pub mod code_object;
mod core_dumps;
pub mod cuda;
mod error;
mod gpu;
pub mod hip;
mod launch;
mod module;
pub mod output;
mod server;

pub use buffer::{Buffer, HostBuffer};
pub use code_object::CodeObject;
pub use error::Error;
pub use gpu::{BackendKind, DeviceInfo, EmulatorSettings, Gpu, GpuBuilder, Schedule, devices};
pub use launch::{Arg, Dim3, EmulatorStats, Failure, Launch, Outcome};
pub use module::Module;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use server::fuzzing::play as fuzz_ring;
pub use server::{Ending, Options, PrintfKind, Report, Server, drain_on_abort};
