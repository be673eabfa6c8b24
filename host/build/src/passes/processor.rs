//! Names the real processor in the functions of `core` and our own libraries, which all AMD processors share.

use wavelibc_wire::target::TargetId;

use crate::llvm::Module;
use crate::toolchain::settings::ANY_AMD_PROCESSOR;

const KEY: &str = "target-cpu";

pub fn apply(module: &mut Module, gpu: TargetId) {
    for function in module.functions() {
        if function
            .setting(KEY)
            .map_or(function.has_body(), |name| name == ANY_AMD_PROCESSOR)
        {
            function.set(KEY, &gpu.processor().to_string());
        }
    }
}
