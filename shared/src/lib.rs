//! The layouts and grammars that wavelibc's device and host share.

#![no_std]

pub mod c_format;
pub mod call;
pub mod client;
pub mod file;
pub mod function;
pub mod heap;
pub mod input;
pub mod kernel;
pub mod llvm_rpc;
pub mod log;
pub mod mailbox;
pub mod panic;
pub mod plan;
pub mod process;
mod processors;
pub mod record;
pub mod ring;
pub mod rust_format;
pub mod site;
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod source;
pub mod stack;
pub mod stream;
pub mod target;
pub mod time;
pub mod value;
pub mod varargs;
pub mod wide;

/// The version of every layout here. A code object carries it in its client, and a host serves no
/// other.
pub const VERSION: u32 = 2;

#[cfg(feature = "source")]
source!("src" = "$CARGO_MANIFEST_DIR/src");
