//! Lets a large local go to the heap when the stack, which has 256 KiB at most, has no room for it.
//!
//! A program has only a few threads and expects the CPU's 8 MiB, so this is for all its large locals and
//! variable-length arrays. A kernel's threads would fill the heap, so there it is only for what never fits.

use wavelibc_wire::process::START_KERNEL;
use wavelibc_wire::stack::most_bytes;
use wavelibc_wire::target::TargetId;

use crate::llvm::{Emitter, Function, Instruction, Module, Opcode, Value};

const STACK_END: &str = "__wavelibc_stack_end";
const STACK_FOR: &str = "__wavelibc_stack_for";
const PLACE: &str = "__wavelibc_place_local";
const DROP: &str = "__wavelibc_drop_locals";
/// The device library's functions for this.
pub const FUNCTIONS: [&str; 4] = [STACK_END, STACK_FOR, PLACE, DROP];

/// The bytes from which on a program's local is large.
const LARGE: u64 = 4 << 10;

/// This comes before the optimiser, while all that uses a local has a generic pointer to it.
pub fn apply(module: &mut Module, gpu: TargetId) {
    let Some(stack_end) = module.function(STACK_END) else {
        return;
    };
    stack_end.mark("noinline");
    let is_program = module.function(START_KERNEL).is_some();
    let wave_size = if gpu.to_string().starts_with("gfx9") {
        64
    } else {
        32
    };
    let is_large = |local: &Instruction| match local.operands()[0].as_integer() {
        Some(count) => match (count as u64).saturating_mul(local.element_size()) {
            size if is_program => size >= LARGE,
            size => size > most_bytes(wave_size).into(),
        },
        None => is_program,
    };
    module.delete(|module| {
        let mut unused = Vec::new();
        for function in module.functions() {
            let locals = (function.instructions()).filter(|each| each.opcode() == Opcode::Local);
            let locals: Vec<_> = locals.filter(is_large).filter(can_move).collect();
            if !locals.is_empty() {
                let list = add_list(function);
                unused.extend(locals.into_iter().flat_map(|local| place(local, list)));
                // Inlining a choice ends the first block, and a local after that would lose its fixed place.
                let fixed = (function.instructions())
                    .filter(|each| each.opcode() == Opcode::Local && !each.is_late_local());
                fixed
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .for_each(Instruction::move_to_start);
            }
        }
        unused
    });
}

/// OpenCL C, and a structure that is passed by value, need the stack's own kind of pointer.
fn can_move(local: &Instruction) -> bool {
    let generic = local.module().pointer_type();
    (local.using_instructions().into_iter()).all(|user| {
        user.opcode() == Opcode::AddressSpaceCast && user.ty() == generic
            || user.calls_intrinsic(&["llvm.lifetime."])
    })
}

/// Gives a function a list of its locals on the heap, and has it drop them wherever it gives up stack.
fn add_list(function: Function<'_>) -> Value<'_> {
    let module = function.module();
    let (start, word) = (Emitter::before(function.first()), module.integer_type(32));
    let list = start.allocate(8, 8);
    start.store(module.address(0), list);
    for each in function.instructions().collect::<Vec<_>>() {
        if each.opcode() == Opcode::Return {
            Emitter::before(each).call(DROP, &[list, word.constant(0)], module.void_type());
        } else if each.calls_intrinsic(&["llvm.stackrestore"]) {
            let after = Emitter::before(each.next().expect("a call does not end its block"));
            let stack_end = after.call(STACK_END, &[], word);
            after.call(DROP, &[list, stack_end], module.void_type());
        }
    }
    list
}

/// Puts a choice in the local's place, and returns it and its users, which nothing needs any more.
fn place<'m>(local: Instruction<'m>, list: Value<'m>) -> Vec<Value<'m>> {
    let (module, emitter) = (local.module(), Emitter::before(local));
    let (long, generic) = (module.integer_type(64), module.pointer_type());
    let count = emitter.convert(local.operands()[0], long, false);
    let size = emitter.compute(Opcode::Product, count, long.constant(local.element_size()));
    let stack_end = emitter.call(STACK_END, &[], module.integer_type(32));
    let has = emitter.call(STACK_FOR, &[size, stack_end], long);
    let count = emitter.convert(has, module.integer_type(32), false);
    let on_stack = emitter.local(1, local.alignment());
    (on_stack.as_instruction().expect("it is a local")).set_operand(0, count);
    let (on_stack, align) = (emitter.cast_pointer(on_stack, generic), local.alignment());
    let arguments = [
        list,
        on_stack,
        has,
        size,
        long.constant(align.into()),
        stack_end,
    ];
    let address = emitter.call(PLACE, &arguments, generic);

    let users = local.using_instructions();
    (users.iter().filter(|user| user.ty() == generic)).for_each(|cast| cast.replace_with(address));
    [local].iter().chain(&users).map(|each| **each).collect()
}
