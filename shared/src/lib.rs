//! The layouts and grammars that wavelibc's device and host share.

#![no_std]

pub mod c_format;
pub mod call;
pub mod client;
pub mod llvm_rpc;
mod processors;
pub mod record;
pub mod ring;
pub mod rust_format;
pub mod site;
pub mod target;
pub mod value;
pub mod varargs;

/// The version of every layout here. A code object carries it in its client.
pub const VERSION: u32 = 1;
