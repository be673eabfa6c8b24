//! Instructions and calls.

use std::ffi::c_uint;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use llvm_sys::prelude::LLVMBasicBlockRef;
use llvm_sys::{LLVMIntPredicate, LLVMOpcode};

use super::api::copied_text;
use super::function::{WHOLE_FUNCTION, attribute, indexed_kinds};
use super::{Emitter, Function, Kind, Opcode, Type, Value};

/// One instruction of a function.
#[derive(Clone, Copy, PartialEq)]
pub struct Instruction<'m>(pub(super) Value<'m>);

/// An instruction that calls a function, a pointer or inline assembly.
#[derive(Clone, Copy, PartialEq)]
pub struct Call<'m>(Instruction<'m>);

impl<'m> Deref for Instruction<'m> {
    type Target = Value<'m>;
    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

impl<'m> Deref for Call<'m> {
    type Target = Instruction<'m>;
    fn deref(&self) -> &Instruction<'m> {
        &self.0
    }
}

/// A place in a source file.
pub struct Location {
    /// As the compiler was given it.
    pub file: String,
    pub path: PathBuf,
    /// From 1, as is the column.
    pub line: usize,
    pub column: usize,
}

impl Location {
    /// That of an instruction or a function, without its column.
    pub(super) fn of(value: Value) -> Option<Location> {
        let mut len = 0;
        let file = call!(LLVMGetDebugLocFilename(value.raw, &mut len));
        let file = copied_text(file, len as usize);
        len = 0;
        let folder = call!(LLVMGetDebugLocDirectory(value.raw, &mut len));
        let line = call!(LLVMGetDebugLocLine(value.raw)) as usize;
        (line != 0).then(|| Location {
            path: Path::new(&copied_text(folder, len as usize)).join(&file),
            file,
            line,
            column: 1,
        })
    }
}

impl<'m> Instruction<'m> {
    pub fn opcode(self) -> Opcode {
        Opcode::of(call!(LLVMGetInstructionOpcode(self.raw)))
    }

    pub fn function(self) -> Function<'m> {
        let block = call!(LLVMGetInstructionParent(self.raw));
        Function(self.other(call!(LLVMGetBasicBlockParent(block))))
    }

    /// The next one in its block.
    pub fn next(self) -> Option<Instruction<'m>> {
        (self.module)
            .value(call!(LLVMGetNextInstruction(self.raw)))
            .map(Instruction)
    }

    /// A call's arguments, or any other instruction's operands.
    pub fn operands(self) -> Vec<Value<'m>> {
        let count = match self.opcode() {
            Opcode::Call => call!(LLVMGetNumArgOperands(self.raw)),
            _ => call!(LLVMGetNumOperands(self.raw)) as c_uint,
        };
        (0..count)
            .map(|index| self.other(call!(LLVMGetOperand(self.raw, index))))
            .collect()
    }

    pub fn set_operand(self, index: usize, value: Value<'m>) {
        let is_variadic = |call: Call| index >= call.signature().parameters.len();
        assert!(
            self.operands()[index].ty() == value.ty() || self.as_call().is_some_and(is_variadic)
        );
        call!(LLVMSetOperand(self.raw, index as c_uint, value.raw));
    }

    /// The bytes that this adds to a pointer, if that is all it does and they are constant.
    pub fn constant_offset(self) -> Option<i64> {
        let (Opcode::Offset, [_, index]) = (self.opcode(), &self.operands()[..]) else {
            return None;
        };
        (index.as_integer()?).checked_mul(self.indexed_type()?.size() as i64)
    }

    /// The indices with which this steps through arrays, each with the bytes of one step.
    pub fn scaled_indices(self) -> Vec<(Value<'m>, u64)> {
        let Some(element) = self.indexed_type() else {
            return Vec::new();
        };
        let (mut ty, mut scaled) = (element.repeated(0), Vec::new());
        for index in self.operands().into_iter().skip(1) {
            if ty.kind() == Kind::Struct {
                ty = ty.fields()[index.as_integer().unwrap_or(0) as usize];
            } else {
                ty = self.module.ty(call!(LLVMGetElementType(ty.raw)));
                scaled.push((index, ty.size()));
            }
        }
        scaled
    }

    pub fn as_call(self) -> Option<Call<'m>> {
        (self.opcode() == Opcode::Call).then_some(Call(self))
    }

    /// Whether this calls a function whose name has one of these starts.
    pub fn calls_intrinsic(self, starts: &[&str]) -> bool {
        let name = self
            .as_call()
            .and_then(Call::callee)
            .map(|each| each.name());
        name.is_some_and(|name| starts.iter().any(|start| name.starts_with(start)))
    }

    pub fn location(self) -> Option<Location> {
        let column = call!(LLVMGetDebugLocColumn(self.raw)) as usize;
        Location::of(*self).map(|place| Location { column, ..place })
    }

    /// The alignment of a local, a load or a store.
    pub fn alignment(self) -> u32 {
        call!(LLVMGetAlignment(self.raw))
    }

    /// Whether it is a local that is made while the function runs, such as a variable-length array.
    pub fn is_late_local(self) -> bool {
        self.opcode() == Opcode::Local
            && !(self.operands()[0].as_integer().is_some() && self.is_in_first_block())
    }

    pub fn remove_metadata(self, name: &str) {
        let (context, len) = (self.module.context.raw, name.len() as c_uint);
        let kind = call!(LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), len));
        call!(LLVMSetMetadata(self.raw, kind, std::ptr::null_mut()));
    }

    /// The bytes of one element of an [`Opcode::Local`]. Its operand counts them.
    pub fn element_size(self) -> u64 {
        self.module.ty(call!(LLVMGetAllocatedType(self.raw))).size()
    }

    pub fn set_alignment(self, bytes: u32) {
        call!(LLVMSetAlignment(self.raw, bytes));
    }

    /// The field that an [`Opcode::Field`] takes, unless it goes deeper.
    pub fn field_index(self) -> Option<usize> {
        assert_eq!(self.opcode(), Opcode::Field);
        let first = call!(LLVMGetIndices(self.raw));
        // SAFETY: there is an index, and the instruction that holds it is borrowed.
        (call!(LLVMGetNumIndices(self.raw)) == 1).then(|| unsafe { *first } as usize)
    }

    /// The type that an [`Opcode::Offset`] takes its pointer to point at.
    pub fn indexed_type(self) -> Option<Type<'m>> {
        (self.opcode() == Opcode::Offset)
            .then(|| (self.module).ty(call!(LLVMGetGEPSourceElementType(self.raw))))
    }

    /// Whether this widens an integer without a sign.
    pub fn adds_zeros(self) -> bool {
        call!(LLVMGetInstructionOpcode(self.raw)) == LLVMOpcode::LLVMZExt
    }

    /// Whether this compares integers with `==`.
    pub fn tests_equality(self) -> bool {
        call!(LLVMGetICmpPredicate(self.raw)) == LLVMIntPredicate::LLVMIntEQ
    }

    pub fn is_in_first_block(self) -> bool {
        self.function().blocks().next() == Some(call!(LLVMGetInstructionParent(self.raw)))
    }

    /// The last instruction of its block.
    pub fn terminator(self) -> Instruction<'m> {
        self.end_of(call!(LLVMGetInstructionParent(self.raw)))
    }

    /// The first instruction of each block that this one may jump to.
    pub fn successors(self) -> Vec<Instruction<'m>> {
        (0..call!(LLVMGetNumSuccessors(self.raw)))
            .map(|index| call!(LLVMGetSuccessor(self.raw, index)))
            .map(|block| Instruction(self.other(call!(LLVMGetFirstInstruction(block)))))
            .collect()
    }

    /// The constant that is the address of its block.
    pub fn block_address(self) -> Value<'m> {
        let block = call!(LLVMGetInstructionParent(self.raw));
        self.other(call!(LLVMBlockAddress(self.function().raw, block)))
    }

    /// Where an operand is needed: here or, for a phi, at the end of the block that it comes from.
    pub fn place_of_use(self, operand: usize) -> Instruction<'m> {
        match self.opcode() {
            Opcode::Phi => self.end_of(call!(LLVMGetIncomingBlock(self.raw, operand as c_uint))),
            _ => self,
        }
    }

    /// Replaces an operand with what `make` computes from it, just where it is needed.
    pub fn map_operand(
        self,
        index: usize,
        make: impl FnOnce(&Emitter<'m>, Value<'m>) -> Value<'m>,
    ) {
        let (place, operands) = (self.place_of_use(index), self.operands());
        let value = make(&Emitter::before(place), operands[index]);
        // A phi must give one value for all the edges from a block.
        for other in (0..operands.len()).filter(|&other| operands[other] == operands[index]) {
            if self.place_of_use(other) == place {
                self.set_operand(other, value);
            }
        }
    }

    fn end_of(self, block: LLVMBasicBlockRef) -> Instruction<'m> {
        Instruction(self.other(call!(LLVMGetBasicBlockTerminator(block))))
    }
}

impl<'m> Call<'m> {
    /// `None` for a pointer or inline assembly.
    pub fn callee(self) -> Option<Function<'m>> {
        self.target().as_function()
    }

    /// Whether the target is a real function, and neither an intrinsic nor inline assembly.
    pub fn calls_code(self) -> bool {
        self.constraints().is_none() && !self.callee().is_some_and(Function::is_intrinsic)
    }

    /// Those of inline assembly, such as `=v,v`.
    pub fn constraints(self) -> Option<String> {
        let assembly = call!(LLVMIsAInlineAsm(self.target().raw));
        (!assembly.is_null()).then(|| {
            let mut len = 0;
            let text = call!(LLVMGetInlineAsmConstraintString(assembly, &mut len));
            copied_text(text, len)
        })
    }

    /// A function, a pointer or inline assembly.
    pub fn target(self) -> Value<'m> {
        self.other(call!(LLVMGetCalledValue(self.raw)))
    }

    pub fn set_target(self, target: Function<'m>) {
        let last = call!(LLVMGetNumOperands(self.raw)) as c_uint - 1;
        call!(LLVMSetOperand(self.raw, last, target.raw));
    }

    /// Removes attributes of the whole call, and of its result.
    pub fn withdraw(self, own: &[&str], of_result: &[&str]) {
        for (index, kind) in indexed_kinds(own, of_result) {
            call!(LLVMRemoveCallSiteEnumAttribute(self.raw, index, kind));
        }
    }

    /// Adds one of LLVM's own attributes, such as `convergent`.
    pub fn mark(self, name: &str) {
        let attribute = attribute(**self, name);
        call!(LLVMAddCallSiteAttribute(
            self.raw,
            WHOLE_FUNCTION,
            attribute
        ));
    }

    /// Adds one of the back end's attributes, which has no text.
    pub fn set(self, key: &str) {
        let attribute = super::function::setting(**self, key, "");
        call!(LLVMAddCallSiteAttribute(
            self.raw,
            WHOLE_FUNCTION,
            attribute
        ));
    }
}
