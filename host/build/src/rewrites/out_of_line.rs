//! Keeps the device library's large functions out of line.
//!
//! On amdgcn rustc drops `#[inline(never)]`, and LLVM inlines nearly any function that is passed a
//! pointer to the stack, so a kernel would carry kilobytes for each call. The library marks such a
//! function `#[cold]` and `#[optimize(size)]`, which do arrive.

use crate::llvm::Module;

pub fn apply(module: &Module) {
    for function in module.functions() {
        let is_marked = function.is_marked("cold") && function.is_marked("optsize");
        if is_marked && function.source_name().starts_with("wavelibc::") {
            function.mark("noinline");
        }
    }
}
