//! Makes every function but the kernels internal, so that the file holds only what they call.

use std::collections::BTreeSet;

use wavelibc_wire::stack::OVERFLOW_SYMBOL;
use wavelibc_wire::{call, heap, process};

use super::{Facts, large_locals, program, stack_checks};
use crate::llvm::Module;

/// A host looks for these, and acts only if the code object has them.
const FOR_THE_HOST: [&str; 3] = [heap::SYMBOL, process::SYMBOL, call::UNSERVED_SYMBOL];

/// `kept` are the functions that stay too.
pub fn apply(module: &mut Module, kept: &BTreeSet<String>) {
    for alias in module
        .aliases()
        .filter(|each| each.aliased().as_function().is_some())
    {
        alias.replace_with(alias.aliased());
        if !kept.contains(&alias.name()) {
            alias.make_internal();
        }
    }
    for function in module.functions().filter(|each| each.is_exported()) {
        if !function.is_kernel() && !kept.contains(&function.name()) {
            function.make_internal();
        }
    }
    module.run_passes(c"globaldce");
}

/// Keeps the device library's functions that a later pass may call.
pub fn but_for_passes(module: &mut Module, facts: &Facts) {
    let names = module.functions().map(|function| function.name());
    let ours =
        names.filter(|name| name.starts_with("__wavelibc_") && name != program::ADD_EXIT_HANDLER);
    let kept = ours.chain(facts.of_machine_code.iter().cloned()).collect();
    apply(module, &kept);
}

/// Keeps only those for large locals and for the report of an overflow.
pub fn but_for_stacks(module: &mut Module, facts: &Facts) {
    let ours = large_locals::FUNCTIONS.into_iter().chain([OVERFLOW_SYMBOL]);
    apply(
        module,
        &(&ours.map(String::from).collect() | &facts.of_machine_code),
    );
}

/// Keeps that report if the module may need it.
pub fn all(module: &mut Module, facts: &Facts) {
    let mut kept = facts.of_machine_code.clone();
    kept.extend(stack_checks::may_be_needed(module).then(|| OVERFLOW_SYMBOL.into()));
    apply(module, &kept);
}

/// After the optimiser, shows a host just the variables that the code still uses.
pub fn unused_variables(module: &mut Module) {
    for name in FOR_THE_HOST {
        if let Some(unused) = module.symbol(name).filter(|each| each.used_by().is_none()) {
            unused.make_internal();
        }
    }
    module.run_passes(c"globaldce");
}
