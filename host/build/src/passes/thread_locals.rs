//! Gives each thread its own copy of the thread-local variables, `errno` among them.
//!
//! The back ends have no such thing. So a kernel that needs them keeps them on its stack. That is at
//! the same address in every thread, and a word of shared memory tells it to the called functions.
//! Where those are inlined, the optimiser removes the word and keeps the variables in registers.
//!
//! A program's first thread lives through three kernels, so its variables are in global memory. There
//! the word leads to a pointer on the stack, and that to the thread's variables.

use wavelibc_wire::process::{MAIN_KERNEL, START_KERNEL};

use super::callers;
use crate::llvm::{Call, Emitter, Function, Instruction, Module, Opcode, Value};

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
    let start = module.function(START_KERNEL);
    let of_first_thread = start.map(|_| module.add_zeros(size, alignment));
    let mut replacements = Vec::new();
    for (variable, &offset) in variables.iter().zip(&offsets) {
        for request in variable
            .using_instructions()
            .into_iter()
            .filter_map(as_request)
        {
            let emitter = Emitter::before(*request);
            let follow = |pointer| emitter.load(module.pointer_type(), pointer, 8);
            let block = of_first_thread
                .iter()
                .fold(follow(word), |cell, _| follow(cell));
            let address = emitter.offset(block, offset);
            // The optimiser folds this cast with the one back to a generic pointer, which follows.
            replacements.push((request, emitter.cast_pointer(address, request.ty())));
        }
    }
    let initialise = |emitter: &Emitter<'m>, block| {
        for (variable, &offset) in variables.iter().zip(&offsets) {
            emitter.copy(emitter.offset(block, offset), *variable, variable.size());
        }
        block
    };
    for kernel in kernels {
        let emitter = Emitter::before(kernel.first());
        let own = || initialise(&emitter, emitter.allocate(size, alignment));
        let Some(of_first_thread) = of_first_thread else {
            emitter.store(own(), word);
            continue;
        };
        let block = match kernel.name() == MAIN_KERNEL {
            true => emitter.select(is_first_thread(module, &emitter), of_first_thread, own()),
            false => of_first_thread,
        };
        let cell = emitter.allocate(8, 8);
        emitter.store(block, cell);
        emitter.store(cell, word);
    }
    if let Some((start, block)) = start.zip(of_first_thread) {
        initialise(&Emitter::before(start.first()), block);
    }
    for variable in variables {
        variable.make_template();
    }
    Ok(replacements)
}

fn is_first_thread<'m>(module: &'m Module, emitter: &Emitter<'m>) -> Value<'m> {
    let places = match module.triple().starts_with("nvptx") {
        true => ["nvvm.read.ptx.sreg.tid", "nvvm.read.ptx.sreg.ctaid"],
        false => ["amdgcn.workitem.id", "amdgcn.workgroup.id"],
    };
    let word = module.integer_type(32);
    let names = places.map(|place| ["x", "y", "z"].map(|axis| format!("llvm.{place}.{axis}")));
    let any = (names.as_flattened().iter()).fold(word.constant(0), |any, name| {
        emitter.compute(Opcode::Or, any, emitter.call(name, &[], word))
    });
    emitter.is_below(any, word.constant(1))
}

fn as_request(instruction: Instruction) -> Option<Call> {
    let call = instruction.as_call()?;
    (call
        .callee()?
        .name()
        .starts_with("llvm.threadlocal.address"))
    .then_some(call)
}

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
    let (kernels, others): (Vec<_>, Vec<_>) =
        (callers::of(module, found).into_iter()).partition(|each| each.is_kernel());
    // Those of ours that wait for a later pass lead there only through a panic that cannot happen.
    match others
        .into_iter()
        .find(|each| each.is_exported() && !each.name().starts_with("__wavelibc_"))
    {
        Some(function) => Err(format!(
            "error: `{}` needs `errno` or another thread-local variable, which a caller in machine code cannot \
             give it: compile that file with -flto",
            function.source_name()
        )),
        None => Ok(kernels),
    }
}
