//! The part of LLVM's C interface that reads, changes and writes modules.
//!
//! The library is the toolchain's own, loaded at run time. Work that can crash or that takes the
//! user's options is left to `rust-lld`, in a process of its own.

/// Calls a function of [`api::Api`].
macro_rules! call {
    ($owner:expr, $function:ident($($argument:expr),*)) => {{
        let function = $owner.api().$function;
        // SAFETY: each wrapper passes handles of the kind that their Rust types stand for. They
        // borrow their module, and nothing is deleted from a module that is borrowed.
        unsafe { function($($argument),*) }
    }};
}

mod api;
mod atomic;
mod emit;
mod function;
mod instruction;
mod module;
mod opcode;
mod signature;
mod symbol;
mod types;
mod value;
mod variables;

pub use api::Api;
pub use atomic::{Order, Scope};
pub use emit::Emitter;
pub use function::Function;
pub use instruction::{Call, Instruction, Location};
pub use module::{Context, Module};
pub use opcode::Opcode;
pub use signature::Signature;
pub use symbol::{CONSTANT_SPACE, GLOBAL_SPACE, PRIVATE_SPACE, SHARED_SPACE};
pub use types::{Kind, Type};
pub use value::Value;
