//! Tells LLVM that any function may hold a barrier or a wave operation.
//!
//! Lanes must reach such a call together, so it may not be copied into the arms of a branch. rustc
//! marks nothing `convergent`, and LLVM then copies the call of a function that wraps a barrier.
//! The optimiser takes the mark off again wherever it can see that there is no need.

use crate::llvm::{Instruction, Module};

pub fn apply(module: &mut Module) {
    for function in module.functions().filter(|each| !each.is_intrinsic()) {
        function.mark("convergent");
    }
    let calls = module.instructions().filter_map(Instruction::as_call);
    // The lanes share a stack pointer, so they must leave an array's scope together too.
    for call in
        calls.filter(|call| call.callee().is_none() || call.calls_intrinsic(&["llvm.stackrestore"]))
    {
        call.mark("convergent");
    }
}
