//! The part of LLVM's C interface that reads, changes and writes modules.
//!
//! The library is the toolchain's own, loaded at run time. Work that can crash or that takes the
//! user's options is left to `rust-lld`, in a process of its own.

/// Calls a function of LLVM's, with the types that `llvm-sys` declares for it.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        static ADDRESS: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
        let declared = || -> unsafe extern "C" fn($(call!(@any $argument)),*) -> _ {
            $crate::llvm::api::sys::$function
        };
        // SAFETY: `declared` gives that function's type. Each wrapper passes handles that borrow
        // their module, and nothing is deleted from a module that is borrowed.
        unsafe { $crate::llvm::api::bound(&ADDRESS, stringify!($function), declared)($($argument),*) }
    }};
    (@any $argument:expr) => { _ };
}

mod address;
mod api;
mod atomic;
mod block;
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

pub use address::Address;
pub use api::{Loaded, MAJOR, load};
pub use atomic::{Order, Scope};
pub use block::Block;
pub use emit::Emitter;
pub use function::Function;
pub use instruction::{Call, Instruction, Location};
pub use module::{Context, Module};
pub use opcode::Opcode;
pub use signature::Signature;
pub use symbol::{CONSTANT_SPACE, GLOBAL_SPACE, PRIVATE_SPACE, SHARED_SPACE};
pub use types::{Kind, Type};
pub use value::Value;
