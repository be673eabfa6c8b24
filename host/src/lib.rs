//! Launches GPU kernels and completes their wavelibc calls.

mod error;

pub use error::Error;
