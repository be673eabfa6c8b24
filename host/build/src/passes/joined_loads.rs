//! Keeps a scalar load that LLVM joins from several from overwriting its own address.
//!
//! With XNACK a load that crosses into a missing page runs again. LLVM lets it overwrite its address
//! if it is too well aligned to cross, but may take that alignment from the wrong part.

use super::target_features;
use crate::llvm::{CONSTANT_SPACE, Function, GLOBAL_SPACE, Module, Opcode};

pub fn apply(module: &mut Module) {
    let instructions = (module.functions().filter(may_replay)).flat_map(Function::instructions);
    for load in instructions.filter(|each| each.opcode() == Opcode::Load) {
        let space = load.operands()[0].ty().space();
        if matches!(space, GLOBAL_SPACE | CONSTANT_SPACE) {
            let own_size = load.ty().size().next_power_of_two().max(4) as u32;
            load.set_alignment(load.alignment().min(own_size));
        }
    }
}

fn may_replay(function: &Function) -> bool {
    let processor = function.setting("target-cpu").unwrap_or_default();
    (processor.starts_with("gfx9") || processor.starts_with("gfx101"))
        && !target_features::of(*function).contains(&"-xnack".into())
}
