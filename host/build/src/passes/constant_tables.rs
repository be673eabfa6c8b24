//! Has the scalar unit load a polynomial's coefficients, many at a time.
//!
//! A 64-bit constant otherwise takes two moves, and on gfx9 the constant term of a fused product takes
//! one in 32 bits too.

use std::collections::BTreeMap;

use crate::llvm::{Emitter, Function, Instruction, Module, Opcode, Value};

/// Finding a table, loading it and waiting for it take this many instructions.
const COST_OF_A_TABLE: usize = 5;
/// The widest load.
const ROW_BYTES: usize = 64;
/// With more, a function runs out of the scalar registers that it need not save on the stack.
const MOST_BYTES_IN_A_CALL: usize = 80;

/// Of a fused product.
const ADDEND: usize = 2;

/// An operand that is such a constant.
struct Use<'m> {
    user: Instruction<'m>,
    operand: usize,
    bytes: Vec<u8>,
}

pub fn apply(module: &mut Module) {
    for function in module.functions() {
        // The uses of each block, by their size.
        let mut groups: BTreeMap<usize, Vec<Use>> = BTreeMap::new();
        for instruction in function.instructions() {
            for found in costly_constants(function, instruction) {
                groups.entry(found.bytes.len()).or_default().push(found);
            }
            if instruction.next().is_none() {
                (std::mem::take(&mut groups).into_values()).for_each(|uses| load(module, &uses));
            }
        }
    }
}

fn costly_constants<'m>(function: Function, user: Instruction<'m>) -> Vec<Use<'m>> {
    let is_fused = user.calls_intrinsic(&["llvm.fma."]);
    if !is_fused && !matches!(user.opcode(), Opcode::FloatSum | Opcode::FloatProduct) {
        return Vec::new();
    }
    let takes_literals =
        !(function.setting("target-cpu")).is_some_and(|name| name.starts_with("gfx9"));
    let costly = |(operand, value): (usize, Value)| {
        let number = value.as_float()?;
        // LLVM would copy a constant term to the vector unit, unless the instruction has to negate it.
        let number = if operand == ADDEND { -number } else { number };
        // Every instruction can name these, and a table would not help a NaN keep its bits.
        if [0.0, 0.5, 1.0, 2.0, 4.0].contains(&number.abs()) || number.is_nan() {
            return None;
        }
        let bytes = match value.ty().size() {
            // A literal gives the upper half.
            8 if !takes_literals || number.to_bits() as u32 != 0 => number.to_le_bytes().to_vec(),
            4 if !takes_literals && is_fused => (number as f32).to_le_bytes().to_vec(),
            _ => return None,
        };
        Some(Use {
            user,
            operand,
            bytes,
        })
    };
    user.operands()
        .into_iter()
        .enumerate()
        .filter_map(costly)
        .collect()
}

/// The uses are in the order of their block.
fn load<'m>(module: &'m Module, uses: &[Use<'m>]) {
    let mut constants: Vec<&[u8]> = Vec::new();
    for each in uses {
        if !constants.contains(&&*each.bytes) {
            constants.push(&each.bytes);
        }
    }
    if !uses[0].user.function().is_kernel() {
        constants.truncate(MOST_BYTES_IN_A_CALL / uses[0].bytes.len());
    }
    let mut bytes = constants.concat();
    if bytes.len() / 4 <= COST_OF_A_TABLE {
        return;
    }
    bytes.resize(bytes.len().next_multiple_of(ROW_BYTES), 0);
    let table = module.add_scalar_constant(&bytes, ROW_BYTES as u32);
    // Hidden, its address is found once for all rows, and LLVM cannot fold the loads.
    let table = Emitter::before(uses[0].user).through_assembly(table, "=s,0");
    let ty = uses[0].user.ty();
    for (number, row) in constants.chunks(ROW_BYTES / ty.size() as usize).enumerate() {
        let mut loaded = None;
        for each in uses {
            let Some(lane) = row.iter().position(|&bytes| bytes == each.bytes) else {
                continue;
            };
            let emitter = Emitter::before(each.user);
            let whole = *loaded.get_or_insert_with(|| {
                let lanes = ty.lanes(row.len().next_power_of_two().max(2) as u32);
                let place = emitter.offset(table, (number * ROW_BYTES) as u64);
                emitter.load(lanes, place, ROW_BYTES as u32)
            });
            let value = emitter.lane(whole, lane as u32);
            let value = if each.operand == ADDEND {
                emitter.negate(value)
            } else {
                value
            };
            each.user.set_operand(each.operand, value);
        }
    }
}
