//! Hides from a wide `|` that 32 bits of an operand may be all ones.
//!
//! The operation is made of halves. If LLVM then finds that one has the operand -1, it keeps the
//! other operand in place of that one.

use crate::llvm::{Emitter, Kind, Module, Opcode, Value};

/// How far to follow an operand back. Beyond that it is hidden.
const DEPTH: u32 = 6;

pub fn apply(module: &mut Module) {
    for instruction in module.instructions().collect::<Vec<_>>() {
        let operands = match instruction.opcode() {
            // LLVM makes an `|` of a `^` whose operands share no bits.
            Opcode::Or | Opcode::Xor if instruction.ty().size() > 4 => 2,
            // Their parts are joined with `|`.
            Opcode::ShiftLeft | Opcode::ShiftRight { .. }
                if instruction.ty().scalar().size() > 8 =>
            {
                1
            }
            Opcode::Call if instruction.ty().size() > 4 => {
                2 * usize::from(instruction.calls_intrinsic(&["llvm.fsh"]))
            }
            _ => 0,
        };
        for index in 0..operands {
            if may_have_word_of_ones(
                &Emitter::before(instruction),
                instruction.operands()[index],
                DEPTH,
            ) {
                instruction.map_operand(index, |emitter, value| emitter.hide(value));
            }
        }
    }
}

/// Such a word comes from a constant, by way of the operations that LLVM folds at that point.
fn may_have_word_of_ones<'m>(emitter: &Emitter<'m>, value: Value<'m>, depth: u32) -> bool {
    let Some(source) = value.as_instruction() else {
        return (value.constant_lanes().into_iter()).any(|lane| has_word_of_ones(emitter, lane));
    };
    let operands = source.operands();
    let folded = match source.opcode() {
        Opcode::And | Opcode::Or | Opcode::Xor | Opcode::Cast | Opcode::Lanes => &operands[..],
        Opcode::ShiftLeft | Opcode::ShiftRight { .. } => &operands[..1],
        Opcode::Select => &operands[1..],
        Opcode::Phi if operands.len() == 1 => &operands[..],
        _ => return false,
    };
    let mut wide = folded.iter().filter(|each| each.ty().size() >= 4);
    wide.any(|&each| depth == 0 || may_have_word_of_ones(emitter, each, depth - 1))
}

/// At any bit, since a shift may follow.
fn has_word_of_ones<'m>(emitter: &Emitter<'m>, constant: Value<'m>) -> bool {
    let (Kind::Integer(bits) | Kind::Float(bits)) = constant.ty().kind() else {
        return false;
    };
    let module = constant.module();
    let integer = emitter.convert(constant, module.integer_type(bits), false);
    if let Some(number) = integer.as_integer() {
        return (0..=32).any(|shift| (number >> shift) as i32 == -1);
    }
    (0..bits).step_by(32).any(|shift| {
        let shift = integer.ty().constant(shift.into());
        let part = emitter.compute(Opcode::ShiftRight { signed: false }, integer, shift);
        let part = emitter.convert(part, module.integer_type(64), false);
        part.as_integer().is_some() && has_word_of_ones(emitter, part)
    })
}
