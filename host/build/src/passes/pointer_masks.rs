//! Masks a pointer as an integer.
//!
//! LLVM can take a masked pointer for the pointer itself, and then reuses what was read through the other.

use crate::llvm::{Emitter, Module, Opcode};

pub fn apply(module: &mut Module) {
    module.replace_instructions(|_, call| {
        call.calls_intrinsic(&["llvm.ptrmask."]).then(|| {
            let (emitter, operands) = (Emitter::before(call), call.operands());
            let address = emitter.cast_pointer(operands[0], operands[1].ty());
            emitter.pointer_at(
                emitter.compute(Opcode::And, address, operands[1]),
                call.ty(),
            )
        })
    });
}
