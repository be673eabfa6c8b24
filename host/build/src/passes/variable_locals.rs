//! Makes variable-length arrays and `alloca` by moving the stack pointer itself.
//!
//! That pointer counts one lane's bytes on some processors, and the whole wave's on others. LLVM takes
//! it for the first when it gives the local's address, and for the second when it makes room.

use super::target_features;
use crate::llvm::{Emitter, Function, Instruction, Module, Opcode, PRIVATE_SPACE, Value};

/// Keeps the stack's end a multiple of every unit.
const GRAIN: u64 = 64;

pub fn apply(module: &mut Module) {
    // Only a local itself can have a lifetime.
    module.delete(|module| {
        let users = (module.instructions().filter(|each| each.is_late_local()))
            .flat_map(|local| local.users());
        let is_marker = |user: &Value| {
            user.as_instruction()
                .is_some_and(|each| each.calls_intrinsic(&["llvm.lifetime."]))
        };
        users.filter(is_marker).collect()
    });
    for function in module.functions() {
        let locals: Vec<_> = function
            .instructions()
            .filter(|each| each.is_late_local())
            .collect();
        if locals.is_empty() {
            continue;
        }
        // From here on, saving the pointer and restoring it loses nothing.
        let is_fixed = |each: &Instruction| each.opcode() == Opcode::Local && !each.is_late_local();
        let start = function.instructions().find(|each| !is_fixed(each));
        let stack = Stack::before(start.expect("it has a local"));
        stack.set_end(stack.add(stack.end(), stack.number(GRAIN)));
        locals.into_iter().for_each(place);
    }
}

fn place(local: Instruction) {
    let stack = Stack::before(local.next().expect("a local does not end its block"));
    let (emitter, word) = (&stack.emitter, local.module().integer_type(32));
    let count = emitter.convert(local.operands()[0], word, false);
    let size = emitter.compute(Opcode::Product, count, stack.number(local.element_size()));
    // A wave's lanes share the pointer, so the largest size counts.
    let size = emitter.call(
        "llvm.amdgcn.wave.reduce.umax.i32",
        &[size, stack.number(0)],
        word,
    );
    let start = stack.round_up(stack.end(), local.alignment().into());
    stack.set_end(stack.add(start, size));
    local.replace_with(emitter.pointer_at(start, local.ty()));

    // The old local stays, empty: it makes the function keep a frame pointer, and give its stack back.
    let count = local.operands()[0].ty();
    local.set_operand(0, Emitter::before(local).hide(count.constant(0)));
    local.set_alignment(1);
}

/// Reads and sets the stack's end, in one lane's bytes.
struct Stack<'m> {
    module: &'m Module<'m>,
    emitter: Emitter<'m>,
    /// The bytes in which LLVM saves and restores it. Saving rounds down.
    unit: u64,
}

impl<'m> Stack<'m> {
    fn before(place: Instruction<'m>) -> Self {
        Self {
            module: place.module(),
            emitter: Emitter::before(place),
            unit: unit_of(place.function()),
        }
    }

    fn end(&self) -> Value<'m> {
        let pointer = self.module.pointer_type_in(PRIVATE_SPACE);
        let saved = self.emitter.call("llvm.stacksave.p5", &[], pointer);
        let units = self
            .emitter
            .cast_pointer(saved, self.module.integer_type(32));
        self.emitter.compute(
            Opcode::ShiftLeft,
            units,
            self.number(self.unit.ilog2().into()),
        )
    }

    fn set_end(&self, least: Value<'m>) {
        let (end, shift) = (
            self.round_up(least, GRAIN),
            self.number(self.unit.ilog2().into()),
        );
        let units = self
            .emitter
            .compute(Opcode::ShiftRight { signed: false }, end, shift);
        let pointer = self.module.pointer_type_in(PRIVATE_SPACE);
        let saved = self.emitter.pointer_at(units, pointer);
        self.emitter
            .call("llvm.stackrestore.p5", &[saved], self.module.void_type());
    }

    fn round_up(&self, value: Value<'m>, multiple: u64) -> Value<'m> {
        let raised = self.add(value, self.number(multiple - 1));
        self.emitter.compute(
            Opcode::And,
            raised,
            self.number(u64::from(!(multiple as u32 - 1))),
        )
    }

    fn add(&self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        self.emitter.compute(Opcode::Add, left, right)
    }

    fn number(&self, number: u64) -> Value<'m> {
        self.module.integer_type(32).constant(number)
    }
}

/// LLVM always divides the pointer by the wave's size, even where it counts one lane's bytes.
fn unit_of(function: Function) -> u64 {
    let processor = function.setting("target-cpu").unwrap_or_default();
    let features = target_features::of(function);
    let has = |feature: &str| features.iter().any(|each| each == feature);
    let is = |starts: &[&str]| starts.iter().any(|start| processor.starts_with(start));
    let counts_one_lane =
        has("+enable-flat-scratch") || is(&["gfx94", "gfx95", "gfx9-4", "gfx11", "gfx12"]);
    match counts_one_lane {
        false => 1,
        true if is(&["gfx9"]) || has("+wavefrontsize64") => 64,
        true => 32,
    }
}
