//! Makes the device library's addresses pointers to global memory, which Rust cannot.
//!
//! A generic pointer takes more registers, and a 64-bit atomic through one has a second path for scratch.

use std::convert::Infallible;

use crate::llvm::{Emitter, Function, Module};

/// Takes an address. It does not exist.
const MARKER: &str = "__wavelibc_global_pointer";

pub fn apply(module: &mut Module) {
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let calls = module
            .function(MARKER)
            .into_iter()
            .flat_map(Function::calls);
        Ok(calls
            .map(|call| {
                (
                    call,
                    Emitter::before(*call).global_pointer(call.operands()[0]),
                )
            })
            .collect())
    });
}
