//! Has an `f32` result computed in full before it is narrowed to 16 bits.
//!
//! LLVM 22 joins a multiplication and its narrowing into a multiply-add of +0, which turns -0 into
//! +0 (llvm-project pull request 214544). Empty assembly between them leaves no machine code. The
//! obvious cures do not compile: `llvm.arithmetic.fence`, and taking away `fma-mix-insts`.

use crate::llvm::{Emitter, Kind, Module, Opcode};

pub fn apply(module: &mut Module) {
    let instructions = module.instructions();
    for narrowing in instructions.filter(|each| each.opcode() == Opcode::NarrowFloat) {
        let source = narrowing.operands()[0];
        if source.ty().scalar().kind() != Kind::Float(32) {
            continue;
        }
        let emitter = Emitter::before(narrowing);
        let hidden = emitter.by_lane(source.ty(), |lane| {
            emitter.through_assembly(emitter.lane(source, lane), "=v,0")
        });
        narrowing.set_operand(0, hidden);
    }
}
