//! Makes the device library's addresses pointers to global or constant memory, which Rust cannot.
//!
//! A generic pointer takes more registers, and a 64-bit atomic through one has a second path for scratch.

use std::convert::Infallible;

use crate::llvm::{CONSTANT_SPACE, Emitter, Function, GLOBAL_SPACE, Module};

/// Each takes an address. They do not exist.
const MARKERS: [(&str, u32); 2] = [
    ("__wavelibc_global_pointer", GLOBAL_SPACE),
    ("__wavelibc_constant_pointer", CONSTANT_SPACE),
];

pub fn apply(module: &mut Module) {
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let mut replaced = Vec::new();
        for (marker, space) in MARKERS {
            for call in module
                .function(marker)
                .into_iter()
                .flat_map(Function::calls)
            {
                replaced.push((
                    call,
                    Emitter::before(*call).pointer_into(space, call.operands()[0]),
                ));
            }
        }
        Ok(replaced)
    });
}
