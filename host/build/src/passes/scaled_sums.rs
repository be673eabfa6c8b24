//! Keeps a small shift and the addition after it from becoming one scalar instruction.
//!
//! LLVM selects `s_lshl2_add_u32` and its kin even for values that differ by lane, and mends that
//! afterwards only if few of them follow each other. Otherwise all lanes get the first one's result.
//! It leaves alone a shift that has a second use.

use crate::llvm::{Emitter, Instruction, Kind, Module, Opcode, Value};

pub fn apply(module: &mut Module) {
    for sum in module.instructions().collect::<Vec<_>>() {
        if !matches!(sum.opcode(), Opcode::Add | Opcode::Offset) || sum.ty().scalar().size() != 4 {
            continue;
        }
        let emitter = Emitter::before(sum);
        let use_again = |value| {
            emitter.call_variadic("llvm.fake.use", 0, &[value], module.void_type());
        };
        for operand in sum.operands() {
            if operand.as_instruction().is_some_and(is_small_shift) {
                use_again(operand);
            }
        }
        // The code generator makes the same shift of an index, and takes the two for one.
        for (index, stride) in sum.scaled_indices() {
            let is_word = index.ty().kind() == Kind::Integer(32);
            if is_word && !index.is_constant() && [2, 4, 8, 16].contains(&stride) {
                let bits = index.ty().constant(stride.ilog2().into());
                use_again(emitter.compute(Opcode::ShiftLeft, index, bits));
            }
        }
    }
}

fn is_small_shift(instruction: Instruction) -> bool {
    let is_small = |bits: &Value| matches!(bits.as_integer(), Some(1..=4));
    instruction.opcode() == Opcode::ShiftLeft
        && (instruction.operands()[1].constant_lanes().iter()).any(is_small)
}
