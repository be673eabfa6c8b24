//! Declares the variables of `shared!` and `dynamic_shared`, which Rust cannot.
//!
//! The device library calls two functions that do not exist, with constants as their arguments.

use crate::llvm::{Call, Function, Module, Value};

/// Takes a site, a key for the type, a size and an alignment.
const VARIABLE: &str = "wavelibc_shared_memory_needs_the_builder";
/// Takes an alignment.
const DYNAMIC: &str = "wavelibc_dynamic_shared_memory_needs_the_builder";

/// What a vector of four words needs, for which a kernel may cast the pointer.
const LEAST_DYNAMIC_ALIGNMENT: u32 = 16;

/// This comes before the optimiser, which would merge calls.
pub fn apply(module: &mut Module) -> Result<(), String> {
    module.replace_calls(|module| {
        // rustc copies a call site when it inlines a function.
        let mut declared: Vec<(Vec<Value>, Value)> = Vec::new();
        let mut replacements = Vec::new();
        for call in calls_of(module, VARIABLE) {
            let arguments = call.operands();
            let variable = match declared.iter().find(|(earlier, _)| *earlier == arguments) {
                Some(&(_, variable)) => variable,
                // AMD's back end takes a variable with no bytes for the dynamic one.
                None => module.add_shared(Some(number(call, 2)?.max(1)), number(call, 3)? as u32),
            };
            declared.push((arguments, variable));
            replacements.push((call, variable));
        }

        let calls = calls_of(module, DYNAMIC);
        let mut alignment = LEAST_DYNAMIC_ALIGNMENT;
        for &call in &calls {
            alignment = alignment.max(number(call, 0)? as u32);
        }
        if !calls.is_empty() {
            let variable = module.add_shared(None, alignment);
            replacements.extend(calls.into_iter().map(|call| (call, variable)));
        }
        Ok(replacements)
    })
}

fn calls_of<'m>(module: &'m Module, name: &str) -> Vec<Call<'m>> {
    module
        .function(name)
        .map(Function::calls)
        .unwrap_or_default()
}

fn number(call: Call, index: usize) -> Result<u64, String> {
    let arguments = call.operands();
    let are_constant = arguments.iter().all(|argument| argument.is_constant());
    let number = arguments.get(index).and_then(|number| number.as_integer());
    let number = number.filter(|_| are_constant).map(|number| number as u64);
    number.ok_or_else(|| {
        let function = call.function().source_name();
        format!(
            "error: rustc has hidden the size or the place of the shared memory in `{function}`"
        )
    })
}
