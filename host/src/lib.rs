//! Launches GPU kernels and completes their wavelibc calls.

mod backend;
mod buffer;
pub mod code_object;
pub mod cuda;
mod error;
mod gpu;
pub mod hip;
mod launch;
mod module;
mod outcome;
pub mod output;
mod process;
mod report;
mod server;
mod settings;
#[doc(hidden)]
pub use process::tool;

pub use buffer::{Buffer, HostBuffer};
pub use bytemuck::{self, Pod};
pub use code_object::CodeObject;
pub use error::Error;
pub use gpu::{Gpu, GpuBuilder, devices};
pub use launch::{Arg, Argument, Arguments, Dim3, Element, Launch};
pub use module::Module;
pub use outcome::{EmulatorStats, Failure, Outcome};
pub use process::abort::drain_on_abort;
pub use report::{Ending, Report};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use server::calls::scan::differential::play as fuzz_scan;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use server::fuzzing::play as fuzz_ring;
pub use server::{LogLevel, Options, PrintfKind, Server};
pub use settings::{BackendKind, DeviceInfo, EmulatorSettings, Schedule};
pub use wavelibc_wire::function::HostFunction;
pub use wavelibc_wire::kernel::Kernel;
pub use wavelibc_wire::target::{Mode, TargetError, TargetId, Vendor};

wavelibc_wire::source!("src" = "$CARGO_MANIFEST_DIR/src");
