//! Gives C its `setjmp` and `longjmp`, on a processor that cannot unwind.
//!
//! `longjmp` notes where its thread is bound for, and returns. So each call that may reach one is followed
//! by a test, and its function returns too, unless it has the `setjmp` that the jump is bound for.

use std::collections::HashSet;

use super::{callers, parts};
use crate::link::libc;
use crate::llvm::{Block, Call, Emitter, Function, Instruction, Module, Value};

/// Functions of the libc.
const VALUE: &str = "__wavelibc_jump_value";
const LAND: &str = "__wavelibc_jump_land";
const LOST: &str = "__wavelibc_jump_lost";
const SETTERS: [&str; 3] = ["setjmp", "_setjmp", "sigsetjmp"];

/// The attribute of a function that starts a jump.
const SOURCE: &str = "wavelibc-jumps";

/// What a function or a call may promise, and a jump would break.
const PROMISES: [&str; 4] = ["noreturn", "memory", "speculatable", "returns_twice"];
const PROMISES_OF_RESULTS: [&str; 7] = [
    "noundef",
    "nonnull",
    "range",
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "nofpclass",
];

/// This comes before the pass `parts`, which deletes what tells of them.
pub fn mark_sources(module: &mut Module) {
    parts::users(module, "jumps")
        .iter()
        .for_each(|function| function.set(SOURCE, ""));
}

pub fn apply(module: &mut Module) {
    if jumping(module).is_empty() {
        return;
    }
    // A jump enters a function in the middle, so its values must wait in memory. None may be taken for dead.
    for call in setters(module) {
        after(call).start_block();
    }
    module.run_passes_on(with_setters, c"reg2mem");
    module.delete(|module| {
        let instructions = with_setters(module)
            .into_iter()
            .flat_map(Function::instructions);
        instructions
            .filter(|each| each.calls_intrinsic(&["llvm.lifetime."]))
            .map(|each| *each)
            .collect()
    });

    let (jumping, setters) = (jumping(module), setters(module));
    let all: HashSet<Value> = jumping.iter().map(|function| **function).collect();
    let through_pointers =
        (jumping.iter()).any(|each| !each.is_kernel() && each.calls().len() < each.users().len());
    let may_jump = |call: &Call| match call.callee() {
        Some(callee) => all.contains(&*callee),
        None => through_pointers && call.calls_code(),
    };
    for function in jumping {
        function.withdraw(&PROMISES, &PROMISES_OF_RESULTS);
        let calls: Vec<Call> = function
            .instructions()
            .filter_map(Instruction::as_call)
            .filter(may_jump)
            .collect();
        if !calls.is_empty() {
            let way_out = way_out(
                function,
                setters.iter().filter(|call| call.function() == function),
            );
            calls.into_iter().for_each(|call| test_after(call, way_out));
        }
    }
}

/// All that can lead to a jump.
fn jumping<'m>(module: &'m Module) -> Vec<Function<'m>> {
    let sources = module
        .functions()
        .filter(|each| each.setting(SOURCE).is_some());
    callers::of(module, sources.collect())
}

fn setters<'m>(module: &'m Module) -> Vec<Call<'m>> {
    (libc::functions(module, &SETTERS).into_iter())
        .flat_map(|(_, function)| function.calls())
        .collect()
}

fn with_setters<'m>(module: &'m Module) -> Vec<Function<'m>> {
    let mut seen = HashSet::new();
    (setters(module).iter().map(|call| call.function()))
        .filter(|each| seen.insert(**each))
        .collect()
}

fn after(call: Call<'_>) -> Instruction<'_> {
    call.next().expect("a call does not end its block")
}

fn test_after<'m>(call: Call<'m>, way_out: Block<'m>) {
    call.withdraw(&PROMISES, &PROMISES_OF_RESULTS);
    let jump = after(call).start_block();
    let value = Emitter::before(jump).call(VALUE, &[], call.module().integer_type(32));
    jump.add_case(value, way_out);
}

/// Where a function goes while a jump is in progress: to one of these `setjmp` calls, or back to its caller.
fn way_out<'a, 'm: 'a>(
    function: Function<'m>,
    setters: impl Iterator<Item = &'a Call<'m>>,
) -> Block<'m> {
    let module = function.module();
    let mut next = function.add_return();
    if function.is_kernel() {
        Emitter::before(next.first()).call(LOST, &[], module.void_type());
    }
    for &setter in setters {
        next = landing(setter, next);
    }
    next
}

/// A block that goes on after this `setjmp` if the jump is bound for it, and else goes to `otherwise`.
fn landing<'m>(setter: Call<'m>, otherwise: Block<'m>) -> Block<'m> {
    let (function, module) = (setter.function(), setter.module());
    let (word, long) = (module.integer_type(32), module.integer_type(64));
    setter.withdraw(&PROMISES, &[]);
    // The address of a local tells this call from any other, in any frame.
    let start = Emitter::before(function.first());
    let (place, result) = (
        start.cast_pointer(start.allocate(1, 1), long),
        start.local(4, 4),
    );
    Emitter::before(*setter).store(place, setter.operands()[0]);

    // Variable-length arrays that were made since must go.
    let stack_type = result.ty();
    let stack = function
        .instructions()
        .any(Instruction::is_late_local)
        .then(|| start.local(8, 8));
    let suffix = format!(".p{}", stack_type.space());
    let first = after(setter);
    let emitter = Emitter::before(first);
    emitter.store(word.constant(0), result);
    stack.inspect(|&stack| {
        emitter.store(
            emitter.call(&format!("llvm.stacksave{suffix}"), &[], stack_type),
            stack,
        )
    });
    let resumed = first.start_block().successors()[0].block();
    setter.replace_with(Emitter::before(resumed.first()).load(word, result, 4));

    let arrival = function.add_jump_to(resumed);
    if let Some(stack) = stack {
        let emitter = Emitter::before(arrival.first());
        let saved = emitter.load(stack_type, stack, 8);
        emitter.call(
            &format!("llvm.stackrestore{suffix}"),
            &[saved],
            module.void_type(),
        );
    }
    let test = function.add_jump_to(otherwise);
    let jump = test.first();
    let emitter = Emitter::before(jump);
    let value = emitter.call(LAND, &[place], word);
    emitter.store(value, result);
    jump.add_case(value, arrival);
    test
}
