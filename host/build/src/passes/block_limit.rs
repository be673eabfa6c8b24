//! Tells NVIDIA's assembler that a kernel may be launched with the largest block.
//!
//! A block has 65,536 registers. Otherwise a thread takes up to 255, and a large block cannot start.

use crate::llvm::Module;

const LIMITS: [&str; 2] = ["nvvm.maxntid", "nvvm.reqntid"];

pub fn apply(module: &mut Module) {
    for kernel in module.functions().filter(|each| each.is_kernel()) {
        if LIMITS.iter().all(|key| kernel.setting(key).is_none()) {
            kernel.set(LIMITS[0], "1024");
        }
    }
}
