//! Hides a constant +0 from float additions and subtractions.
//!
//! LLVM takes `0 - x` for `-x`, which is -0 where the difference is +0. It also makes that
//! subtraction of `-x + 0`, and of a vector's lane.

use crate::llvm::{Instruction, Kind, Module, Opcode};

pub fn apply(module: &mut Module) {
    let sums = module.instructions().filter(|&each| may_add(each));
    for sum in sums.collect::<Vec<_>>() {
        for index in 0..sum.operands().len() {
            let operand = sum.operands()[index];
            let is_float = matches!(operand.ty().scalar().kind(), Kind::Float(_));
            if is_float && operand.constant_lanes().iter().any(|lane| lane.is_zero()) {
                sum.map_operand(index, |emitter, zero| emitter.hide(zero));
            }
        }
    }
}

fn may_add(instruction: Instruction) -> bool {
    match instruction.opcode() {
        Opcode::FloatSum | Opcode::Lanes => true,
        _ => instruction.calls_intrinsic(&["llvm.fma.", "llvm.fmuladd."]),
    }
}
