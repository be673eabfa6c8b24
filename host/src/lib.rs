//! Launches GPU kernels and completes their wavelibc calls.

pub mod code_object;
mod error;
pub mod output;
mod server;

pub use code_object::CodeObject;
pub use error::Error;
pub use server::{Ending, Options, PrintfKind, Report, Server, drain_on_abort};
