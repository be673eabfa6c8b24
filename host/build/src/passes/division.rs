//! Divides integers in a way that holds for all operands, with any reciprocal that the manuals allow.
//!
//! With operands that it knows to be narrow, LLVM takes a float's quotient, which can be one too
//! large, or a type too small for the most negative number by -1. Its estimate for 32 bits leaves too
//! little room for the reciprocal's error. The method here is Tom Rodeheffer's, "Software Integer
//! Division", 2008.

use crate::llvm::Opcode::{
    Add, FloatProduct, FloatToInteger, IntegerToFloat, Product, ShiftRight, Subtract, Xor,
};
use crate::llvm::{Emitter, Kind, Module, Opcode, Value};

/// 2^32, less twice what two roundings and the reciprocal's error can add to an estimate.
const SCALE: f32 = 4_294_965_248.0;

pub fn apply(module: &mut Module) {
    module.replace_instructions(|module, division| {
        let opcode @ Opcode::Division { signed, remainder } = division.opcode() else {
            return None;
        };
        // Wider ones have become loops by now, but for those by a constant.
        let (ty, emitter) = (division.ty(), Emitter::before(division));
        let Kind::Integer(bits @ ..=64) = ty.scalar().kind() else {
            return None;
        };
        let wide = module.integer_type(bits.next_multiple_of(32));
        // LLVM multiplies in place of a division by a constant, unless it is told to save bytes.
        let multiplies = !division.function().is_marked("minsize");
        Some(emitter.by_lane(ty, |lane| {
            let [dividend, divisor] = [0, 1].map(|index| {
                emitter.convert(emitter.lane(division.operands()[index], lane), wide, signed)
            });
            let result = match bits {
                33.. => emitter.compute(opcode, emitter.hide(dividend), divisor),
                _ if multiplies && divisor.as_integer().is_some() => {
                    emitter.compute(opcode, dividend, divisor)
                }
                _ if signed => with_signs(&emitter, dividend, divisor, remainder),
                _ => unsigned(&emitter, dividend, divisor, remainder),
            };
            emitter.convert(result, ty.scalar(), signed)
        }))
    });
}

fn with_signs<'m>(emitter: &Emitter<'m>, x: Value<'m>, y: Value<'m>, remainder: bool) -> Value<'m> {
    let op = |opcode, left, right| emitter.compute(opcode, left, right);
    let sign_of = |value| op(ShiftRight { signed: true }, value, x.ty().constant(31));
    let negate_if = |sign, value| op(Subtract, op(Xor, value, sign), sign);
    // LLVM would otherwise see an absolute value, perhaps that of a difference.
    let (x_sign, y_sign) = (sign_of(emitter.hide(x)), sign_of(emitter.hide(y)));
    let size = unsigned(
        emitter,
        negate_if(x_sign, x),
        negate_if(y_sign, y),
        remainder,
    );
    match remainder {
        true => negate_if(x_sign, size),
        false => negate_if(op(Xor, x_sign, y_sign), size),
    }
}

fn unsigned<'m>(emitter: &Emitter<'m>, x: Value<'m>, y: Value<'m>, remainder: bool) -> Value<'m> {
    let op = |opcode, left, right| emitter.compute(opcode, left, right);
    let (word, float) = (x.ty(), x.module().f32_type());

    // An estimate of 2^32 / y that is never too large. One step of Newton's brings it within 2.
    let as_float = emitter.cast(IntegerToFloat { signed: false }, y, float);
    let reciprocal = emitter.call("llvm.amdgcn.rcp.f32", &[as_float], float);
    let scale = emitter.convert(word.constant(SCALE.to_bits().into()), float, false);
    let scaled = op(FloatProduct, reciprocal, scale);
    let estimate = emitter.cast(FloatToInteger { signed: false }, scaled, word);
    let shortfall = op(Product, op(Subtract, word.constant(0), y), estimate);
    let inverse = op(Add, estimate, emitter.upper_product(estimate, shortfall));

    let mut quotient = emitter.upper_product(x, inverse);
    let mut rest = op(Subtract, x, op(Product, quotient, y));
    for _ in 0..2 {
        let is_done = emitter.is_below(rest, y);
        quotient = emitter.select(is_done, quotient, op(Add, quotient, word.constant(1)));
        rest = emitter.select(is_done, rest, op(Subtract, rest, y));
    }
    if remainder { rest } else { quotient }
}
