//! Functions and their instructions.

use std::collections::HashMap;
use std::ffi::c_uint;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::api::{Ref, copied_text, list};
use super::{Type, Value};

/// The index of attributes that belong to no parameter.
const WHOLE_FUNCTION: c_uint = c_uint::MAX;

/// A function with a body, or the declaration of one.
#[derive(Clone, Copy, PartialEq)]
pub struct Function<'m>(pub(super) Value<'m>);

/// One instruction of a function.
#[derive(Clone, Copy)]
pub struct Instruction<'m>(pub(super) Value<'m>);

/// An instruction that calls a function, a pointer or inline assembly.
#[derive(Clone, Copy)]
pub struct Call<'m>(Instruction<'m>);

impl<'m> Deref for Function<'m> {
    type Target = Value<'m>;
    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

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

fn attribute_kind(owner: Value, name: &str) -> c_uint {
    let kind = call!(
        owner,
        LLVMGetEnumAttributeKindForName(name.as_ptr(), name.len())
    );
    assert!(kind != 0, "LLVM has no attribute `{name}`");
    kind
}

fn attribute(owner: Value, name: &str) -> Ref {
    let kind = attribute_kind(owner, name);
    call!(
        owner,
        LLVMCreateEnumAttribute(owner.module.context.raw, kind, 0)
    )
}

impl<'m> Function<'m> {
    /// The name as the source has it.
    pub fn source_name(self) -> String {
        format!("{:#}", rustc_demangle::demangle(&self.name()))
    }

    pub fn has_body(self) -> bool {
        call!(self, LLVMIsDeclaration(self.raw)) == 0
    }

    pub fn is_intrinsic(self) -> bool {
        self.name().starts_with("llvm.")
    }

    pub fn is_kernel(self) -> bool {
        // `ptx_kernel`, `spir_kernel` and `amdgpu_kernel`.
        matches!(call!(self, LLVMGetFunctionCallConv(self.raw)), 71 | 76 | 91)
    }

    pub fn is_variadic(self) -> bool {
        let ty = call!(self, LLVMGlobalGetValueType(self.raw));
        call!(self, LLVMIsFunctionVarArg(ty)) != 0
    }

    pub fn parameters(self) -> Vec<Value<'m>> {
        (0..call!(self, LLVMCountParams(self.raw)))
            .map(|index| self.other(call!(self, LLVMGetParam(self.raw, index))))
            .collect()
    }

    pub fn result(self) -> Type<'m> {
        let ty = call!(self, LLVMGlobalGetValueType(self.raw));
        self.module.ty(call!(self, LLVMGetReturnType(ty)))
    }

    /// Adds one of LLVM's own attributes, such as `convergent`.
    pub fn mark(self, name: &str) {
        let attribute = attribute(*self, name);
        call!(
            self,
            LLVMAddAttributeAtIndex(self.raw, WHOLE_FUNCTION, attribute)
        );
    }

    /// Has the optimiser copy it into every caller.
    pub fn inline_always(self) {
        let never = attribute_kind(*self, "noinline");
        call!(
            self,
            LLVMRemoveEnumAttributeAtIndex(self.raw, WHOLE_FUNCTION, never)
        );
        self.mark("alwaysinline");
    }

    pub fn is_marked(self, name: &str) -> bool {
        let kind = attribute_kind(*self, name);
        !call!(
            self,
            LLVMGetEnumAttributeAtIndex(self.raw, WHOLE_FUNCTION, kind)
        )
        .is_null()
    }

    /// The text of an attribute such as `target-cpu`.
    pub fn setting(self, key: &str) -> Option<String> {
        let (start, mut len) = (key.as_ptr(), key.len() as c_uint);
        let attribute = call!(
            self,
            LLVMGetStringAttributeAtIndex(self.raw, WHOLE_FUNCTION, start, len)
        );
        (!attribute.is_null()).then(|| {
            let text = call!(self, LLVMGetStringAttributeValue(attribute, &mut len));
            copied_text(text, len as usize)
        })
    }

    pub fn unset(self, key: &str) {
        call!(
            self,
            LLVMRemoveStringAttributeAtIndex(
                self.raw,
                WHOLE_FUNCTION,
                key.as_ptr(),
                key.len() as c_uint
            )
        );
    }

    pub fn set(self, key: &str, text: &str) {
        let attribute = call!(
            self,
            LLVMCreateStringAttribute(
                self.module.context.raw,
                key.as_ptr(),
                key.len() as c_uint,
                text.as_ptr(),
                text.len() as c_uint
            )
        );
        call!(
            self,
            LLVMAddAttributeAtIndex(self.raw, WHOLE_FUNCTION, attribute)
        );
    }

    fn blocks(self) -> impl Iterator<Item = Ref> {
        let first = call!(self, LLVMGetFirstBasicBlock(self.raw));
        list(first, move |raw| call!(self, LLVMGetNextBasicBlock(raw)))
    }

    /// Whether control can come back to one of its blocks.
    pub fn has_loop(self) -> bool {
        let successors = |block| {
            let last = call!(self, LLVMGetBasicBlockTerminator(block));
            (0..call!(self, LLVMGetNumSuccessors(last)))
                .map(move |index| call!(self, LLVMGetSuccessor(last, index)))
        };
        let mut ways_in: HashMap<Ref, u32> = HashMap::new();
        for block in self.blocks().flat_map(successors) {
            *ways_in.entry(block).or_default() += 1;
        }
        // Takes away blocks that nothing leads to any more. Those of a loop never go.
        let mut free: Vec<Ref> = (self.blocks())
            .filter(|block| !ways_in.contains_key(block))
            .collect();
        while let Some(block) = free.pop() {
            for next in successors(block) {
                let count = ways_in.get_mut(&next).expect("it was counted");
                *count -= 1;
                free.extend((*count == 0).then_some(next));
            }
        }
        ways_in.values().any(|&count| count > 0)
    }

    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        self.blocks()
            .flat_map(move |block| {
                let first = call!(self, LLVMGetFirstInstruction(block));
                list(first, move |raw| call!(self, LLVMGetNextInstruction(raw)))
            })
            .map(move |raw| Instruction(self.other(raw)))
    }

    /// The direct calls of this function.
    pub fn calls(self) -> Vec<Call<'m>> {
        (self.users().into_iter())
            .filter_map(|user| user.as_instruction()?.as_call())
            .filter(|call| call.callee() == Some(self))
            .collect()
    }
}

/// The operations that a rewrite looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    FloatRemainder,
    /// Addition, subtraction, multiplication, division, comparison or widening.
    OtherFloatArithmetic,
    FloatToInteger {
        signed: bool,
    },
    IntegerToFloat {
        signed: bool,
    },
    NarrowFloat,
    Load,
    Store,
    Offset,
    AddressSpaceCast,
    Call,
    Other,
}

impl Opcode {
    /// From the numbers of `LLVMOpcode`.
    pub(super) fn from_number(number: i32) -> Opcode {
        match number {
            19 => Opcode::FloatRemainder,
            9 | 11 | 13 | 16 | 38 | 43 => Opcode::OtherFloatArithmetic,
            27 => Opcode::Load,
            28 => Opcode::Store,
            29 => Opcode::Offset,
            33 => Opcode::FloatToInteger { signed: false },
            34 => Opcode::FloatToInteger { signed: true },
            35 => Opcode::IntegerToFloat { signed: false },
            36 => Opcode::IntegerToFloat { signed: true },
            37 => Opcode::NarrowFloat,
            45 => Opcode::Call,
            60 => Opcode::AddressSpaceCast,
            _ => Opcode::Other,
        }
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

impl<'m> Instruction<'m> {
    pub fn opcode(self) -> Opcode {
        Opcode::from_number(call!(self, LLVMGetInstructionOpcode(self.raw)))
    }

    pub fn function(self) -> Function<'m> {
        let block = call!(self, LLVMGetInstructionParent(self.raw));
        Function(self.other(call!(self, LLVMGetBasicBlockParent(block))))
    }

    /// The next one in its block.
    pub fn next(self) -> Option<Instruction<'m>> {
        (self.module)
            .value(call!(self, LLVMGetNextInstruction(self.raw)))
            .map(Instruction)
    }

    /// A call's arguments, or any other instruction's operands.
    pub fn operands(self) -> Vec<Value<'m>> {
        let count = match self.opcode() {
            Opcode::Call => call!(self, LLVMGetNumArgOperands(self.raw)),
            _ => call!(self, LLVMGetNumOperands(self.raw)) as c_uint,
        };
        (0..count)
            .map(|index| self.other(call!(self, LLVMGetOperand(self.raw, index))))
            .collect()
    }

    pub fn set_operand(self, index: usize, value: Value<'m>) {
        assert!(self.operands()[index].ty() == value.ty());
        call!(self, LLVMSetOperand(self.raw, index as c_uint, value.raw));
    }

    /// The bytes that this adds to a pointer, if that is all it does and they are constant.
    pub fn constant_offset(self) -> Option<i64> {
        let (Opcode::Offset, [_, index]) = (self.opcode(), &self.operands()[..]) else {
            return None;
        };
        let element = call!(self, LLVMGetGEPSourceElementType(self.raw));
        (index.as_integer()?).checked_mul(self.module.ty(element).size() as i64)
    }

    pub fn as_call(self) -> Option<Call<'m>> {
        (self.opcode() == Opcode::Call).then_some(Call(self))
    }

    pub fn location(self) -> Option<Location> {
        let mut len = 0;
        let file = call!(self, LLVMGetDebugLocFilename(self.raw, &mut len));
        let file = copied_text(file, len as usize);
        len = 0;
        let folder = call!(self, LLVMGetDebugLocDirectory(self.raw, &mut len));
        let line = call!(self, LLVMGetDebugLocLine(self.raw)) as usize;
        (line != 0).then(|| Location {
            path: Path::new(&copied_text(folder, len as usize)).join(&file),
            file,
            line,
            column: call!(self, LLVMGetDebugLocColumn(self.raw)) as usize,
        })
    }
}

impl<'m> Call<'m> {
    /// `None` for a pointer or inline assembly.
    pub fn callee(self) -> Option<Function<'m>> {
        self.other(call!(self, LLVMGetCalledValue(self.raw)))
            .as_function()
    }

    /// Adds one of LLVM's own attributes, such as `convergent`.
    pub fn mark(self, name: &str) {
        let attribute = attribute(**self, name);
        call!(
            self,
            LLVMAddCallSiteAttribute(self.raw, WHOLE_FUNCTION, attribute)
        );
    }
}
