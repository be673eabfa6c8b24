//! Chooses between floats by their bits.
//!
//! LLVM takes `x < y ? x : y` for a minimum, whose instruction puts -0 below +0.

use crate::llvm::{Emitter, Kind, Module, Opcode};

pub fn apply(module: &mut Module) {
    module.replace_instructions(|module, choice| {
        let (Opcode::Select, Kind::Float(bits)) = (choice.opcode(), choice.ty().scalar().kind())
        else {
            return None;
        };
        let operands = choice.operands();
        (operands[0].as_instruction()).filter(|each| each.opcode() == Opcode::FloatCompare)?;
        let integer = choice.ty().with_scalar(module.integer_type(bits));
        let emitter = Emitter::before(choice);
        let [then, or_else] = [1, 2].map(|index| emitter.convert(operands[index], integer, false));
        let chosen = emitter.select(operands[0], then, or_else);
        Some(emitter.convert(chosen, choice.ty(), false))
    });
}
