//! Gives each thread its own copy of the thread-local variables, `errno` among them.
//!
//! The back ends have no such thing. So a kernel that needs them keeps them on its stack. That is at
//! the same address in every thread, and a word of shared memory tells it to the called functions.
//! Where those are inlined, the optimiser removes the word and keeps the variables in registers.

use std::collections::HashSet;

use crate::llvm::{Call, Emitter, Function, Instruction, Module, Value};

/// All other functions must be internal by now, but for those that machine code calls.
pub fn apply(module: &mut Module) -> Result<(), String> {
    module.replace_calls(addresses)
}

/// Sets the variables up, and gives each request for an address with what takes its place.
fn addresses<'m>(module: &'m Module) -> Result<Vec<(Call<'m>, Value<'m>)>, String> {
    let variables: Vec<Value> = (module.variables())
        .filter(|each| {
            each.is_thread_local() && each.initializer().is_some() && each.used_by().is_some()
        })
        .collect();
    if variables.is_empty() {
        return Ok(Vec::new());
    }
    let kernels = kernels_that_reach(module, &variables)?;
    let (mut offsets, mut size, mut alignment) = (Vec::new(), 0u64, 1);
    for variable in &variables {
        offsets.push(size.next_multiple_of(variable.alignment().into()));
        size = offsets[offsets.len() - 1] + variable.size();
        alignment = alignment.max(variable.alignment());
    }

    let word = module.add_shared(Some(8), 8);
    let mut replacements = Vec::new();
    for (variable, &offset) in variables.iter().zip(&offsets) {
        for request in variable
            .using_instructions()
            .into_iter()
            .filter_map(as_request)
        {
            let emitter = Emitter::before(*request);
            let address = emitter.offset(emitter.load(module.pointer_type(), word, 8), offset);
            // The optimiser folds this cast with the one back to a generic pointer, which follows.
            replacements.push((request, emitter.cast_pointer(address, request.ty())));
        }
    }
    for kernel in kernels {
        let emitter = Emitter::before(kernel.instructions().next().expect("it has a body"));
        let block = emitter.allocate(size, alignment);
        for (variable, &offset) in variables.iter().zip(&offsets) {
            emitter.copy(emitter.offset(block, offset), *variable, variable.size());
        }
        emitter.store(block, word);
    }
    for variable in variables {
        variable.make_template();
    }
    Ok(replacements)
}

fn as_request(instruction: Instruction) -> Option<Call> {
    let call = instruction.as_call()?;
    (call
        .callee()?
        .name()
        .starts_with("llvm.threadlocal.address"))
    .then_some(call)
}

/// A function whose address is taken may be reached by any call through a pointer.
fn kernels_that_reach<'m>(
    module: &'m Module,
    variables: &[Value<'m>],
) -> Result<Vec<Function<'m>>, String> {
    let mut found = Vec::new();
    for variable in variables {
        let name = rustc_demangle::demangle(&variable.name()).to_string();
        for user in variable.using_instructions() {
            if as_request(user).is_none() {
                let function = user.function().source_name();
                return Err(format!(
                    "error: `{function}` uses the thread-local variable `{name}` in a way that GPUs cannot"
                ));
            }
            found.push(user.function());
        }
    }
    let (mut seen, mut kernels, mut through_pointers) = (HashSet::new(), Vec::new(), false);
    while let Some(function) = found.pop() {
        if !seen.insert(*function) {
            continue;
        }
        if function.is_kernel() {
            kernels.push(function);
            continue;
        }
        if function.is_exported() {
            return Err(format!(
                "error: `{}` needs `errno` or another thread-local variable, which a caller in machine code cannot \
                 give it: compile that file with -flto",
                function.source_name()
            ));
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
    Ok(kernels)
}
