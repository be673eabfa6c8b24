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
mod outcome;
pub mod output;
mod report;
mod server;
mod settings;
#[doc(hidden)]
pub mod tool;

pub use buffer::{Buffer, HostBuffer};
pub use bytemuck::{self, Pod};
pub use code_object::CodeObject;
pub use error::Error;
pub use gpu::{Gpu, GpuBuilder, devices};
pub use launch::{Arg, Dim3, Launch};
pub use module::Module;
pub use outcome::{EmulatorStats, Failure, Outcome};
pub use report::{Ending, Report};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use server::fuzzing::play as fuzz_ring;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use server::scan::differential::play as fuzz_scan;
pub use server::{LogLevel, Options, PrintfKind, Server, drain_on_abort};
pub use settings::{BackendKind, DeviceInfo, EmulatorSettings, Schedule};
pub use wavelibc_wire::function::HostFunction;
pub use wavelibc_wire::target::{Mode, TargetError, TargetId, Vendor};
