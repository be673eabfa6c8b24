//! Values.

use std::hash::{Hash, Hasher};

use llvm_sys::prelude::LLVMValueRef;

use super::api::{copied, copied_text, list};
use super::{Function, Instruction, Kind, Module, Opcode, Type};

/// An instruction, a constant, a parameter, a function or a variable.
#[derive(Clone, Copy)]
pub struct Value<'m> {
    pub(super) module: &'m Module<'m>,
    pub(super) raw: LLVMValueRef,
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

impl<'m> Value<'m> {
    pub(super) fn other(self, raw: LLVMValueRef) -> Value<'m> {
        Value { raw, ..self }
    }

    pub fn module(self) -> &'m Module<'m> {
        self.module
    }

    pub fn name(self) -> String {
        let mut len = 0;
        copied_text(call!(LLVMGetValueName2(self.raw, &mut len)), len)
    }

    pub fn rename(self, name: &str) {
        call!(LLVMSetValueName2(
            self.raw,
            name.as_ptr().cast(),
            name.len()
        ));
    }

    pub fn ty(self) -> Type<'m> {
        self.module.ty(call!(LLVMTypeOf(self.raw)))
    }

    pub fn replace_with(self, other: Value<'m>) {
        assert!(self.ty() == other.ty());
        call!(LLVMReplaceAllUsesWith(self.raw, other.raw));
    }

    pub fn users(self) -> Vec<Value<'m>> {
        let first = call!(LLVMGetFirstUse(self.raw));
        list(first, |raw| call!(LLVMGetNextUse(raw)))
            .map(|raw| self.other(call!(LLVMGetUser(raw))))
            .collect()
    }

    /// The instructions that use this, if need be through constants and variables.
    pub fn using_instructions(self) -> Vec<Instruction<'m>> {
        let (mut found, mut next, mut instructions) = (vec![self], 0, Vec::new());
        while let Some(value) = found.get(next) {
            for user in value.users() {
                match user.as_instruction() {
                    Some(instruction) => instructions.push(instruction),
                    None if found.contains(&user) => {}
                    None => found.push(user),
                }
            }
            next += 1;
        }
        instructions
    }

    /// A function with such an instruction.
    pub fn used_by(self) -> Option<Function<'m>> {
        self.using_instructions()
            .first()
            .map(|first| first.function())
    }

    /// The elements of a constant array or structure.
    pub fn parts(self) -> Vec<Value<'m>> {
        (0..call!(LLVMGetNumOperands(self.raw)) as u32)
            .map(|index| self.other(call!(LLVMGetOperand(self.raw, index))))
            .collect()
    }

    pub fn as_function(self) -> Option<Function<'m>> {
        (self.module.value(call!(LLVMIsAFunction(self.raw)))).map(Function)
    }

    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        (self.module.value(call!(LLVMIsAInstruction(self.raw)))).map(Instruction)
    }

    /// A constant of at most 64 bits, with its sign.
    pub fn as_integer(self) -> Option<i64> {
        self.module.value(call!(LLVMIsAConstantInt(self.raw)))?;
        matches!(self.ty().kind(), Kind::Integer(..=64))
            .then(|| call!(LLVMConstIntGetSExtValue(self.raw)))
    }

    /// The value of a constant of up to 64 bits.
    pub fn as_float(self) -> Option<f64> {
        let is_float = !call!(LLVMIsAConstantFP(self.raw)).is_null();
        (is_float && matches!(self.ty().kind(), Kind::Float(..=64)))
            .then(|| call!(LLVMConstRealGetDouble(self.raw, &mut 0)))
    }

    pub fn is_constant(self) -> bool {
        !call!(LLVMIsAConstant(self.raw)).is_null()
    }

    /// Whether this is a constant whose bits are all 0.
    pub fn is_zero(self) -> bool {
        call!(LLVMIsNull(self.raw)) != 0
    }

    /// The lanes of a constant vector, or any other constant alone.
    pub fn constant_lanes(self) -> Vec<Value<'m>> {
        match self.ty().kind() {
            _ if !self.is_constant() => Vec::new(),
            Kind::Vector(lanes) => (0..lanes)
                .filter_map(|lane| {
                    (self.module).value(call!(LLVMGetAggregateElement(self.raw, lane)))
                })
                .collect(),
            _ => vec![self],
        }
    }

    /// Whether this is `other`, or is loaded from where `other` was stored. Unoptimised code keeps
    /// its parameters in memory.
    pub fn is_copy_of(self, other: Value<'m>) -> bool {
        let address = |access: Value<'m>, opcode| {
            let access = access
                .as_instruction()
                .filter(|each| each.opcode() == opcode)?;
            access.operands().pop()
        };
        let mut stores = other
            .users()
            .into_iter()
            .filter_map(|user| address(user, Opcode::Store));
        self == other || stores.any(|place| address(self, Opcode::Load) == Some(place))
    }

    /// The bytes of the constant array whose start this points at.
    pub fn pointed_bytes(self) -> Option<Vec<u8>> {
        let first_operand = |value: Value| self.other(call!(LLVMGetOperand(value.raw, 0)));
        if !call!(LLVMIsAConstantExpr(self.raw)).is_null() {
            let opcode = Opcode::of(call!(LLVMGetConstOpcode(self.raw)));
            return (opcode == Opcode::AddressSpaceCast)
                .then(|| first_operand(self).pointed_bytes())?;
        }
        if !self.is_variable() || call!(LLVMIsGlobalConstant(self.raw)) == 0 {
            return None;
        }
        let mut data = self.module.value(call!(LLVMGetInitializer(self.raw)))?;
        // Clang splits an array that ends in many zeros.
        if !call!(LLVMIsAConstantStruct(data.raw)).is_null() {
            data = first_operand(data);
        }
        self.module
            .value(call!(LLVMIsAConstantDataArray(data.raw)))?;
        (call!(LLVMIsConstantString(data.raw)) != 0).then_some(())?;
        let mut len = 0;
        Some(copied(call!(LLVMGetAsString(data.raw, &mut len)), len))
    }
}
