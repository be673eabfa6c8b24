//! Finds all that can lead to a function. It is no rewrite, but several need it.

use std::collections::HashSet;

use crate::llvm::{Function, Instruction, Module};

/// These functions, and their callers at any depth. One whose address is taken may be reached by any
/// call through a pointer.
pub fn of<'m>(module: &'m Module, mut found: Vec<Function<'m>>) -> Vec<Function<'m>> {
    let (mut seen, mut all, mut through_pointers) = (HashSet::new(), Vec::new(), false);
    while let Some(function) = found.pop() {
        if !seen.insert(*function) {
            continue;
        }
        all.push(function);
        if function.is_kernel() {
            continue;
        }
        let calls = function.calls();
        if calls.len() < function.users().len() && !std::mem::replace(&mut through_pointers, true) {
            let calls = module.instructions().filter_map(Instruction::as_call);
            found.extend(
                calls
                    .filter(|call| call.callee().is_none() && call.calls_code())
                    .map(|call| call.function()),
            );
        }
        found.extend(calls.iter().map(|call| call.function()));
    }
    all
}
