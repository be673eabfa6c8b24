//! Launches GPU kernels and completes their wavelibc calls.

pub mod code_object;
mod error;
pub mod output;

pub use code_object::CodeObject;
pub use error::Error;
