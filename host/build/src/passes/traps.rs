//! Keeps a trap from being the last instruction of its block.
//!
//! Most gfx11 processors need a sequence in place of `s_trap`. For a trap that ends a block without
//! successors, LLVM 22 puts that sequence at the end of the function and carries on from there. The
//! blocks between are never finished, and it stops with "Unsupported instruction".

use crate::llvm::{Emitter, Function, Module};

/// The optimiser would delete what follows a trap, so this comes after it.
pub fn apply(module: &mut Module) {
    let traps = module.function("llvm.trap").into_iter();
    for next in traps
        .flat_map(Function::calls)
        .filter_map(|trap| trap.next())
    {
        // It stays until the end of code generation, and then leaves no machine code.
        Emitter::before(next).call("llvm.amdgcn.wave.barrier", &[], module.void_type());
    }
}
