//! Hides a subtraction from the operations that take its absolute value.
//!
//! LLVM selects one scalar instruction for both. If an operand then turns out to be in a vector
//! register, it makes an illegal instruction of that, and stops.

use crate::llvm::{Instruction, Module, Opcode, Value};

pub fn apply(module: &mut Module) {
    for instruction in module.instructions().collect::<Vec<_>>() {
        let is = |index: usize, test: fn(Instruction) -> bool| {
            let operand: Value = instruction.operands()[index];
            operand.as_instruction().is_some_and(test)
        };
        let hidden = match instruction.opcode() {
            _ if instruction.ty().scalar().size() > 4 => continue,
            Opcode::Call if instruction.calls_intrinsic(&["llvm.abs."]) && is(0, subtracts) => 0,
            Opcode::Select if is(1, subtracts) && is(2, subtracts) => 1,
            Opcode::Subtract if is(0, is_extreme) && is(1, is_extreme) => 0,
            _ => continue,
        };
        instruction.map_operand(hidden, |emitter, value| emitter.hide(value));
    }
}

fn subtracts(instruction: Instruction) -> bool {
    instruction.opcode() == Opcode::Subtract
}

fn is_extreme(instruction: Instruction) -> bool {
    instruction.calls_intrinsic(&["llvm.smax.", "llvm.smin.", "llvm.umax.", "llvm.umin."])
}
