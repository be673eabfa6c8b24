//! Multiplies 64-bit integers by halves, as addresses often need.
//!
//! With plain selection LLVM would take the halves apart and join them with shifts of 64 bits, and
//! multiply by halves that are zero.

use crate::llvm::Opcode::{Add, Product, ShiftRight};
use crate::llvm::{Emitter, Kind, Module, Value};

pub fn apply(module: &mut Module) {
    module.replace_instructions(|module, product| {
        if product.opcode() != Product || product.ty().kind() != Kind::Integer(64) {
            return None;
        }
        let (emitter, word) = (Emitter::before(product), module.integer_type(32));
        let op = |opcode, left, right| emitter.compute(opcode, left, right);
        let halves = |index: usize| {
            let factor: Value = product.operands()[index];
            let source = factor.as_instruction().filter(|each| each.adds_zeros());
            match source.map(|each| each.operands()[0]) {
                Some(narrow) if narrow.ty().size() <= 4 => {
                    (emitter.convert(narrow, word, false), None)
                }
                _ if factor.is_constant() => {
                    let high = op(
                        ShiftRight { signed: false },
                        factor,
                        factor.ty().constant(32),
                    );
                    let [low, high] = [factor, high].map(|each| emitter.convert(each, word, false));
                    (low, Some(high))
                }
                _ => {
                    let pair = emitter.convert(factor, word.lanes(2), false);
                    (emitter.lane(pair, 0), Some(emitter.lane(pair, 1)))
                }
            }
        };
        let [(left, left_high), (right, right_high)] = [0, 1].map(halves);
        let crossed = [(left_high, right), (right_high, left)];
        let high = (crossed.into_iter())
            .filter_map(|(high, low)| Some(op(Product, high?, low)))
            .fold(emitter.upper_product(left, right), |sum, term| {
                op(Add, sum, term)
            });
        let pair = emitter.combine(word.lanes(2), [op(Product, left, right), high]);
        Some(emitter.convert(pair, product.ty(), false))
    });
}
