//! Executes amdgcn code objects on the CPU, wave by wave.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use std::sync::atomic::AtomicBool;
//! use wavelibc_emulator::{Config, Dispatch, Gpu};
//!
//! let gpu = Gpu::new(Config::new("gfx1100"))?;
//! let image = gpu.load(&std::fs::read("kernel.elf")?)?;
//! let kernel = image.symbol("fill.kd").ok_or("no such kernel")?;
//! let (output, arguments) = (gpu.allocate(256)?, gpu.allocate(8)?);
//! gpu.write(arguments, &output.to_le_bytes())?;
//!
//! let dispatch = Dispatch::new(kernel.address, arguments, [64, 1, 1], [64, 1, 1]);
//! gpu.run(&dispatch, &AtomicBool::new(false)).result?;
//! # Ok(()) }
//! ```

mod bus;
mod calls;
mod config;
mod counts;
mod deadlock;
mod dispatch;
mod error;
mod family;
mod gpu;
mod image;
mod isa;
mod launch;
mod listing;
mod llvm;
mod memory;
mod pages;
mod processor;
mod program;
mod scheduler;
mod scratch;
mod screen;
mod shared;
mod tables;
mod turns;
mod wave;
mod weak;

pub use config::{Config, Schedule};
pub use dispatch::{Dispatch, Outcome, Position, Statistics};
pub use error::{Error, Fault, FaultKind};
pub use gpu::Gpu;
pub use image::{Image, Symbol};
#[doc(hidden)]
pub use listing::{Listed, disassemble};
pub use memory::MemoryKind;
pub use processor::supports;

wavelibc_wire::source!("src" = "$CARGO_MANIFEST_DIR/src");
