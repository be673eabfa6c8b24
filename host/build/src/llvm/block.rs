//! Basic blocks, and changes to the flow between them.

use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMBuilderRef};

use super::{Emitter, Function, Instruction, Module, Value};

/// A run of instructions that control enters only at its first.
#[derive(Clone, Copy)]
pub struct Block<'m> {
    module: &'m Module<'m>,
    raw: LLVMBasicBlockRef,
}

impl<'m> Block<'m> {
    pub fn first(self) -> Instruction<'m> {
        let first = self.module.value(call!(LLVMGetFirstInstruction(self.raw)));
        Instruction(first.expect("a block has an end"))
    }

    /// A block that LLVM puts on an edge gets a name that starts with that of the block before it.
    pub fn name(self) -> String {
        self.as_value().name()
    }

    pub fn rename(self, name: &str) {
        self.as_value().rename(name);
    }

    fn as_value(self) -> Value<'m> {
        self.first().other(call!(LLVMBasicBlockAsValue(self.raw)))
    }

    fn append(self, build: impl FnOnce(LLVMBuilderRef)) -> Self {
        let builder = call!(LLVMCreateBuilderInContext(self.module.context.raw));
        call!(LLVMPositionBuilderAtEnd(builder, self.raw));
        build(builder);
        call!(LLVMDisposeBuilder(builder));
        self
    }

    /// A switch with no case yet, so that [`Instruction::add_case`] need delete nothing.
    fn end_with_jump(self, to: Block<'m>) -> Self {
        let zero = self.module.integer_type(1).constant(0).raw;
        self.append(|builder| _ = call!(LLVMBuildSwitch(builder, zero, to.raw, 0)))
    }
}

impl<'m> Function<'m> {
    /// The first instruction of each block.
    pub fn block_starts(self) -> Vec<Instruction<'m>> {
        Vec::from_iter(
            self.instructions()
                .filter(|each| each.block().first() == *each),
        )
    }

    fn add_block(self) -> Block<'m> {
        let raw = call!(LLVMAppendBasicBlockInContext(
            self.module.context.raw,
            self.raw,
            c"".as_ptr()
        ));
        Block {
            module: self.module,
            raw,
        }
    }

    /// A new block that returns zeros.
    pub fn add_return(self) -> Block<'m> {
        let is_void = self.result() == self.module.void_type();
        let zeros = (!is_void).then(|| call!(LLVMConstNull(self.result().raw)));
        self.add_block().append(|builder| match zeros {
            Some(zeros) => _ = call!(LLVMBuildRet(builder, zeros)),
            None => _ = call!(LLVMBuildRetVoid(builder)),
        })
    }

    /// A new block that no thread may reach.
    pub fn add_unreachable(self) -> Block<'m> {
        self.add_block()
            .append(|builder| _ = call!(LLVMBuildUnreachable(builder)))
    }

    /// A new block that goes on to another, which has no phi.
    pub fn add_jump_to(self, to: Block<'m>) -> Block<'m> {
        self.add_block().end_with_jump(to)
    }
}

impl<'m> Instruction<'m> {
    pub fn block(self) -> Block<'m> {
        Block {
            module: self.module,
            raw: call!(LLVMGetInstructionParent(self.raw)),
        }
    }

    /// Makes it the first of its function. It may have only constants as operands.
    pub fn move_to_start(self) {
        let start = self.function().first();
        if start != self {
            let builder = call!(LLVMCreateBuilderInContext(self.module.context.raw));
            call!(LLVMPositionBuilder(builder, start.block().raw, start.raw));
            call!(LLVMInstructionRemoveFromParent(self.raw));
            call!(LLVMInsertIntoBuilder(builder, self.raw));
            call!(LLVMDisposeBuilder(builder));
        }
    }

    /// Splits its block before it, which is no phi. Returns the jump from the first part to the second.
    pub fn start_block(self) -> Instruction<'m> {
        // The second part keeps the block's identity, which the phis after it know.
        let (first, second) = (self.function().add_block(), self.block());
        call!(LLVMMoveBasicBlockBefore(first.raw, second.raw));
        let users = self.other(call!(LLVMBasicBlockAsValue(second.raw))).users();
        for jump in users.into_iter().filter_map(Value::as_instruction) {
            for index in 0..call!(LLVMGetNumSuccessors(jump.raw)) {
                if call!(LLVMGetSuccessor(jump.raw, index)) == second.raw {
                    call!(LLVMSetSuccessor(jump.raw, index, first.raw));
                }
            }
        }
        first.append(|builder| {
            while second.first() != self {
                let moved = second.first();
                call!(LLVMInstructionRemoveFromParent(moved.raw));
                call!(LLVMInsertIntoBuilder(builder, moved.raw));
            }
        });
        first.end_with_jump(second).first().terminator()
    }

    /// Has one way of this jump lead to another block. Neither has a phi.
    pub fn set_successor(self, index: usize, to: Block<'m>) {
        call!(LLVMSetSuccessor(self.raw, index as u32, to.raw));
    }

    /// Has a jump that was made here choose among blocks with no phi, by their numbers. It goes its old way for any other.
    pub fn add_cases(self, value: Value<'m>, cases: impl Iterator<Item = (u64, Block<'m>)>) {
        call!(LLVMSetOperand(self.raw, 0, value.raw));
        cases.for_each(|(number, to)| {
            call!(LLVMAddCase(
                self.raw,
                value.ty().constant(number).raw,
                to.raw
            ))
        });
    }

    /// Has a jump that was made here go to another block, which has no phi, if `value` is not 0.
    pub fn add_case(self, value: Value<'m>, to: Block<'m>) {
        let is_set = Emitter::before(self).is_below(value.ty().constant(0), value);
        self.set_operand(0, is_set);
        call!(LLVMAddCase(self.raw, is_set.ty().constant(1).raw, to.raw));
    }
}
