//! The code that compares the stack's end with its size.

use crate::llvm::{
    CONSTANT_SPACE, Emitter, Function, Instruction, Module, Opcode, PRIVATE_SPACE, Signature, Value,
};

/// Of the stack's size in HSA's dispatch packet.
const SIZE_OFFSET: u64 = 24;
/// More bytes than any stack has, and few enough that no sum here wraps round.
const TOO_MANY: u64 = 1 << 24;

/// The words of a function's entry in the table. Each counts the bytes up to the next guard.
#[derive(Clone, Copy)]
pub enum Need {
    OnEntry,
    /// Once it has its frame.
    ForCalls,
}

pub const ENTRY_LEN: usize = 8;

/// Makes guards: functions that jump on if the stack has room, and otherwise to the report.
pub struct Guards<'m> {
    pub module: &'m Module<'m>,
    /// Where they jump if there is no room.
    pub overflow: Function<'m>,
    /// The table: an entry for each function.
    pub needs: Value<'m>,
}

impl<'m> Guards<'m> {
    /// Gives a stand-in for the function with this number its body.
    pub fn complete(&self, guard: Function<'m>, number: usize, function: Function<'m>) {
        let emitter = Emitter::before(guard.first());
        let overflows = self.overflows(&emitter, self.need(&emitter, number, Need::OnEntry));
        guard.forward_to(emitter.select(overflows, *self.overflow, *function));
    }

    /// The report never returns, so it can have the whole stack for itself.
    pub fn complete_overflow(&self, report: Function<'m>) {
        let (module, emitter) = (self.module, Emitter::before(self.overflow.first()));
        let start = module.integer_type(32).constant(0);
        let start = emitter.pointer_at(start, module.pointer_type_in(PRIVATE_SPACE));
        emitter.call("llvm.stackrestore.p5", &[start], module.void_type());
        self.overflow.unmark("noreturn");
        self.overflow.forward_to(*report);
    }

    /// A guard that only returns, if there is room for as many bytes as its parameter says.
    pub fn for_any_size(&self) -> Function<'m> {
        let module = self.module;
        let signature = Signature {
            result: module.void_type(),
            parameters: vec![module.integer_type(32)],
            is_variadic: false,
        };
        let nothing = module.add_function("wavelibc_stack_has_room", &signature);
        let guard = module.add_function("wavelibc_check_stack", &signature);
        let emitter = Emitter::before(guard.first());
        let overflows = self.overflows(&emitter, guard.parameters()[0]);
        // A wave's lanes share one stack pointer, so the largest size counts.
        let long = module.integer_type(64);
        let lanes = emitter.call("llvm.amdgcn.ballot.i64", &[overflows], long);
        let overflows = emitter.is_below(long.constant(0), lanes);
        guard.forward_to(emitter.select(overflows, *self.overflow, *nothing));
        guard
    }

    /// The bytes that a local of variable size takes.
    pub fn size_of(&self, local: Instruction<'m>) -> Value<'m> {
        let (emitter, long) = (Emitter::before(local), self.module.integer_type(64));
        let limited = |number| {
            let most = long.constant(TOO_MANY);
            emitter.select(emitter.is_below(number, most), number, most)
        };
        let count = limited(emitter.convert(local.operands()[0], long, false));
        let element = long.constant(local.element_size().min(TOO_MANY));
        let bytes = limited(emitter.compute(Opcode::Product, count, element));
        emitter.convert(bytes, self.module.integer_type(32), false)
    }

    pub fn need(&self, emitter: &Emitter<'m>, number: usize, need: Need) -> Value<'m> {
        let place = emitter.offset(self.needs, (ENTRY_LEN * number + 4 * need as usize) as u64);
        emitter.load(self.module.integer_type(32), place, 4)
    }

    /// The stack grows upwards from 0.
    fn overflows(&self, emitter: &Emitter<'m>, bytes: Value<'m>) -> Value<'m> {
        let (module, word) = (self.module, self.module.integer_type(32));
        let packet = module.pointer_type_in(CONSTANT_SPACE);
        let packet = emitter.call("llvm.amdgcn.dispatch.ptr", &[], packet);
        let size = emitter.load(word, emitter.offset(packet, SIZE_OFFSET), 4);
        // The stack pointer's unit depends on the processor, and a local's address does not.
        let end = emitter.cast_pointer(emitter.local(4, 4), word);
        emitter.is_below(size, emitter.compute(Opcode::Add, end, bytes))
    }
}
