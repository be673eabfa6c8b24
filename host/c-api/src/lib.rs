//! The body of `libwavelibc.so`: the C API, and the entry through which ROCr loads it as a tool.
//!
//! Both take the `wavelibc` command's flags for a server, so those are defined here. The command
//! builds the library; nothing here is meant to be called from Rust.

mod api;
mod callback;
pub mod flags;
mod tool;

pub use tool::{FLAGS_VARIABLE, LOSS_MARK, MARKS_VARIABLE, NOTHING_SERVED, SERVED_MARK};

/// The text of `wavelibc.h`.
pub const HEADER: &str = include_str!("wavelibc.h");

wavelibc_wire::source!("src" = "$CARGO_MANIFEST_DIR/src");
