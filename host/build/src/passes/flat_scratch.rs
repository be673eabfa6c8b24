//! Makes LLVM work out again which kernels reach their stack through a generic pointer.
//!
//! On gfx10, and on gfx9 up to gfx90a, a kernel has to set that up in its first instructions. The
//! optimiser marks those that need not, and never takes the mark off. An intrinsic that is linked
//! afterwards may need it after all: some float functions make a volatile load from the stack.

use crate::llvm::Module;

/// The optimiser must run again afterwards, or every kernel pays for the set-up.
pub fn apply(module: &mut Module) {
    for function in module.functions().filter(|each| each.has_body()) {
        function.unset("amdgpu-no-flat-scratch-init");
    }
}
