//! Keeps the optimiser from looking through a conversion to a 16-bit float.
//!
//! It takes an integer with few significant bits to fit one, whatever its size. Widened again, it is
//! then the integer and not infinity.

use crate::llvm::{Emitter, Module, Opcode};

const FENCE: &str = "llvm.arithmetic.fence.f16";

pub fn add_fences(module: &mut Module) {
    let conversions = module.instructions().filter(|each| {
        matches!(
            each.opcode(),
            Opcode::IntegerToFloat { .. } | Opcode::NarrowFloat
        ) && each.ty().scalar() == module.f16_type()
    });
    for conversion in conversions.collect::<Vec<_>>() {
        let users = conversion.users();
        let emitter = Emitter::before(conversion.next().expect("it does not end a block"));
        let fenced = emitter.by_lane(conversion.ty(), |lane| {
            emitter.call(FENCE, &[emitter.lane(*conversion, lane)], module.f16_type())
        });
        for user in users.into_iter().filter_map(|user| user.as_instruction()) {
            let operands = user.operands().into_iter().enumerate();
            for (index, _) in operands.filter(|&(_, operand)| operand == *conversion) {
                user.set_operand(index, fenced);
            }
        }
    }
}

/// The back ends cannot compile them.
pub fn remove_fences(module: &mut Module) {
    module
        .replace_instructions(|_, call| call.calls_intrinsic(&[FENCE]).then(|| call.operands()[0]));
}
