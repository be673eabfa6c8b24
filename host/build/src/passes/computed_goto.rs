//! Turns `goto *label` into a switch, and each label's address into its number.
//!
//! The lanes of a wave share a program counter, so the back end has no jump through a pointer.

use std::collections::HashSet;

use crate::llvm::{Emitter, Module, Opcode};

pub fn apply(module: &mut Module) {
    module.delete(|module| {
        let jumps = (module.instructions()).filter(|each| each.opcode() == Opcode::ComputedGoto);
        // One that has no label to go to is never reached.
        let jumps: Vec<_> = jumps.filter(|jump| !jump.successors().is_empty()).collect();
        let mut labels = Vec::new();
        for &jump in &jumps {
            let (mut cases, mut seen) = (Vec::new(), HashSet::new());
            for label in jump.successors() {
                // A block can be listed twice, and then needs both edges for its phis.
                let known = labels.iter().position(|&each| each == label);
                let index = seen.insert(*label).then_some(known).flatten();
                let index = index.unwrap_or_else(|| {
                    labels.push(label);
                    labels.len() - 1
                });
                let number = index as u64 + 1;
                label.block_address().replace_with(module.address(number));
                cases.push((number, label));
            }
            let emitter = Emitter::before(jump);
            let number = emitter.cast_pointer(jump.operands()[0], module.integer_type(32));
            emitter.end_with_switch(number, &cases);
        }
        jumps.into_iter().map(|jump| *jump).collect()
    });
}
