//! Values and their types.

use std::hash::{Hash, Hasher};

use super::api::{Api, Ref, copied, copied_text, list};
use super::{Function, Instruction, Module, Opcode};

/// An instruction, a constant, a parameter, a function or a variable.
#[derive(Clone, Copy)]
pub struct Value<'m> {
    pub(super) module: &'m Module<'m>,
    pub(super) raw: Ref,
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
    pub(super) fn api(self) -> &'static Api {
        self.module.api()
    }

    pub(super) fn other(self, raw: Ref) -> Value<'m> {
        Value { raw, ..self }
    }

    pub fn name(self) -> String {
        let mut len = 0;
        copied_text(call!(self, LLVMGetValueName2(self.raw, &mut len)), len)
    }

    pub fn rename(self, name: &str) {
        call!(self, LLVMSetValueName2(self.raw, name.as_ptr(), name.len()));
    }

    pub fn ty(self) -> Type<'m> {
        self.module.ty(call!(self, LLVMTypeOf(self.raw)))
    }

    pub fn replace_with(self, other: Value<'m>) {
        assert!(self.ty() == other.ty());
        call!(self, LLVMReplaceAllUsesWith(self.raw, other.raw));
    }

    pub fn users(self) -> Vec<Value<'m>> {
        let first = call!(self, LLVMGetFirstUse(self.raw));
        list(first, |raw| call!(self, LLVMGetNextUse(raw)))
            .map(|raw| self.other(call!(self, LLVMGetUser(raw))))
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
        (0..call!(self, LLVMGetNumOperands(self.raw)) as u32)
            .map(|index| self.other(call!(self, LLVMGetOperand(self.raw, index))))
            .collect()
    }

    pub fn as_function(self) -> Option<Function<'m>> {
        (self.module.value(call!(self, LLVMIsAFunction(self.raw)))).map(Function)
    }

    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        (self.module.value(call!(self, LLVMIsAInstruction(self.raw)))).map(Instruction)
    }

    /// A constant of at most 64 bits, with its sign.
    pub fn as_integer(self) -> Option<i64> {
        self.module
            .value(call!(self, LLVMIsAConstantInt(self.raw)))?;
        matches!(self.ty().kind(), Kind::Integer(..=64))
            .then(|| call!(self, LLVMConstIntGetSExtValue(self.raw)))
    }

    pub fn is_constant(self) -> bool {
        !call!(self, LLVMIsAConstant(self.raw)).is_null()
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
        let first_operand = |value: Value| self.other(call!(self, LLVMGetOperand(value.raw, 0)));
        if !call!(self, LLVMIsAConstantExpr(self.raw)).is_null() {
            let opcode = Opcode::from_number(call!(self, LLVMGetConstOpcode(self.raw)));
            return (opcode == Opcode::AddressSpaceCast)
                .then(|| first_operand(self).pointed_bytes())?;
        }
        if !self.is_variable() || call!(self, LLVMIsGlobalConstant(self.raw)) == 0 {
            return None;
        }
        let mut data = self
            .module
            .value(call!(self, LLVMGetInitializer(self.raw)))?;
        // Clang splits an array that ends in many zeros.
        if !call!(self, LLVMIsAConstantStruct(data.raw)).is_null() {
            data = first_operand(data);
        }
        self.module
            .value(call!(self, LLVMIsAConstantDataArray(data.raw)))?;
        let mut len = 0;
        Some(copied(
            call!(self, LLVMGetRawDataValues(data.raw, &mut len)),
            len,
        ))
    }
}

/// A value's type.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub(super) module: &'m Module<'m>,
    pub(super) raw: Ref,
}

impl PartialEq for Type<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

/// What sort of type it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// So many bits.
    Integer(u32),
    /// So many bits. Both `half` and `bfloat` have 16.
    Float(u32),
    Pointer,
    /// So many lanes.
    Vector(u32),
    Struct,
    Array,
    Other,
}

impl Module<'_> {
    pub(super) fn ty(&self, raw: Ref) -> Type<'_> {
        Type { module: self, raw }
    }

    pub fn void_type(&self) -> Type<'_> {
        self.ty(call!(self, LLVMVoidTypeInContext(self.context.raw)))
    }

    pub fn integer_type(&self, bits: u32) -> Type<'_> {
        self.ty(call!(self, LLVMIntTypeInContext(self.context.raw, bits)))
    }

    /// A generic pointer.
    pub fn pointer_type(&self) -> Type<'_> {
        self.ty(call!(self, LLVMPointerTypeInContext(self.context.raw, 0)))
    }

    pub fn f32_type(&self) -> Type<'_> {
        self.ty(call!(self, LLVMFloatTypeInContext(self.context.raw)))
    }

    pub fn f64_type(&self) -> Type<'_> {
        self.ty(call!(self, LLVMDoubleTypeInContext(self.context.raw)))
    }
}

impl<'m> Type<'m> {
    fn api(self) -> &'static Api {
        self.module.api()
    }

    pub fn kind(self) -> Kind {
        // The numbers of `LLVMTypeKind`.
        match call!(self, LLVMGetTypeKind(self.raw)) {
            1 | 18 => Kind::Float(16),
            2 => Kind::Float(32),
            3 => Kind::Float(64),
            5 => Kind::Float(128),
            8 => Kind::Integer(call!(self, LLVMGetIntTypeWidth(self.raw))),
            10 => Kind::Struct,
            11 => Kind::Array,
            12 => Kind::Pointer,
            13 => Kind::Vector(call!(self, LLVMGetVectorSize(self.raw))),
            _ => Kind::Other,
        }
    }

    /// The type of a vector's lanes, or else this one.
    pub fn scalar(self) -> Type<'m> {
        match self.kind() {
            Kind::Vector(_) => self.module.ty(call!(self, LLVMGetElementType(self.raw))),
            _ => self,
        }
    }

    /// The fields of a struct or an array; none for any other type.
    pub fn fields(self) -> Vec<Type<'m>> {
        match self.kind() {
            Kind::Struct => (0..call!(self, LLVMCountStructElementTypes(self.raw)))
                .map(|index| call!(self, LLVMStructGetTypeAtIndex(self.raw, index)))
                .map(|raw| self.module.ty(raw))
                .collect(),
            Kind::Array => {
                let element = self.module.ty(call!(self, LLVMGetElementType(self.raw)));
                vec![element; call!(self, LLVMGetArrayLength2(self.raw)) as usize]
            }
            _ => Vec::new(),
        }
    }

    /// The bytes that a value takes in memory, with its padding.
    pub fn size(self) -> u64 {
        if self.kind() == Kind::Other {
            return 0;
        }
        let layout = call!(self, LLVMGetModuleDataLayout(self.module.raw));
        call!(self, LLVMABISizeOfType(layout, self.raw))
    }

    pub fn constant(self, value: u64) -> Value<'m> {
        assert!(matches!(self.kind(), Kind::Integer(_)));
        let raw = call!(self, LLVMConstInt(self.raw, value, 0));
        let module = self.module;
        Value { module, raw }
    }

    /// A value whose parts have yet to be filled in.
    pub fn poison(self) -> Value<'m> {
        let raw = call!(self, LLVMGetPoison(self.raw));
        let module = self.module;
        Value { module, raw }
    }
}
