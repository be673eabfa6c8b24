//! Tells the libc which of its parts the program uses, so that no other code serves the rest.
//!
//! The device library calls functions that do not exist: one to use a part, and one to ask about it.

use std::convert::Infallible;

use crate::llvm::{Function, Module};

const USES: &str = "__wavelibc_uses_";
const IS_USED: &str = "__wavelibc_is_used_";

/// The functions that use this part. The module must hold no dead code.
pub fn users<'m>(module: &'m Module, part: &str) -> Vec<Function<'m>> {
    let calls = module
        .function(&format!("{USES}{part}"))
        .into_iter()
        .flat_map(Function::calls);
    calls.map(|call| call.function()).collect()
}

pub fn apply(module: &mut Module) {
    let mut askers = Vec::new();
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let mut replaced = Vec::new();
        for function in module.functions() {
            let name = function.name();
            if let Some(part) = name.strip_prefix(IS_USED) {
                let answer = function
                    .result()
                    .constant((!users(module, part).is_empty()).into());
                askers.extend(function.calls().iter().map(|call| call.function().name()));
                replaced.extend(function.calls().into_iter().map(|call| (call, answer)));
            } else if name.starts_with(USES) {
                replaced.extend(
                    function
                        .calls()
                        .into_iter()
                        .map(|call| (call, call.ty().poison())),
                );
            }
        }
        Ok(replaced)
    });
    // Later passes must not see the branches that are never taken.
    module.run_passes_on(
        |module| {
            askers
                .iter()
                .filter_map(|name| module.function(name))
                .collect()
        },
        c"lower-expect,sroa,sccp,simplifycfg",
    );
}
