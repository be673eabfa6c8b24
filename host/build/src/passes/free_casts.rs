//! Keeps the values that meet in a phi from being moved out of their blocks.
//!
//! While it structures the control flow, LLVM hoists an instruction that costs nothing, such as a
//! cast, and then hands its value to paths that had another. A select with a constant condition
//! seems to cost something, and leaves no machine code.

use crate::llvm::{Module, Opcode};

pub fn apply(module: &mut Module) {
    let always = module.integer_type(1).constant(1);
    for phi in (module.instructions()).filter(|each| each.opcode() == Opcode::Phi) {
        for (index, value) in phi.operands().into_iter().enumerate() {
            let source = value.as_instruction();
            let source = source.filter(|each| each.opcode() != Opcode::Phi);
            if source.is_some_and(|source| source.terminator() == phi.place_of_use(index)) {
                phi.map_operand(index, |emitter, value| emitter.select(always, value, value));
            }
        }
    }
}
