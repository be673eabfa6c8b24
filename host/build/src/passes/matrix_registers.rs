//! Keeps functions out of the matrix unit's registers, unless inline assembly names them.
//!
//! LLVM gives some functions all of a thread's registers as vector ones, and others half of them as
//! matrix ones. A kernel that may call both kinds takes the sum, and its largest block cannot start.

use crate::llvm::{Instruction, Module};

pub fn apply(module: &mut Module) {
    let mut constraints = (module.instructions().filter_map(Instruction::as_call))
        .filter_map(|call| call.constraints());
    if !constraints.any(|list| list.split(',').any(is_for_matrix_register)) {
        for function in module.functions().filter(|each| each.has_body()) {
            function.set("amdgpu-agpr-alloc", "0");
        }
    }
}

/// Such as `=a`, `+&a` and `~{a7}`.
fn is_for_matrix_register(constraint: &str) -> bool {
    (constraint.trim_start_matches(['=', '+', '&', '~', '{'])).starts_with('a')
}
