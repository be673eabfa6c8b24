//! Tells LLVM that the walk over a printed value comes to an end.
//!
//! A call asks its values whether any needs formatting on the device. For a recursive type that
//! has no such field LLVM finds the answer, but would keep the walk in case it is endless.

use crate::llvm::Module;

pub fn apply(module: &mut Module) {
    for function in module
        .functions()
        .filter(|each| each.name().contains("needs_formatting"))
    {
        if function
            .source_name()
            .contains(" as wavelibc::args::format::Encode>::needs_formatting")
        {
            function.mark("mustprogress");
            function.mark("willreturn");
        }
    }
}
