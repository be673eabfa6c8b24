//! Makes every function but the kernels internal, so that the file holds only what they call.

use std::collections::BTreeSet;

use crate::llvm::Module;

/// `shared` are the symbols that objects of machine code define or use, or that the libc may need.
pub fn apply(module: &mut Module, shared: &BTreeSet<String>) {
    for function in module.functions().filter(|each| each.is_exported()) {
        if !function.is_kernel() && !shared.contains(&function.name()) {
            function.make_internal();
        }
    }
    module.run_passes(c"globaldce");
}
