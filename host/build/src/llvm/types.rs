//! Types and their layouts.

use llvm_sys::LLVMTypeKind::*;
use llvm_sys::prelude::LLVMTypeRef;
use llvm_sys::target::LLVMTargetDataRef;

use super::{Module, Value};

/// A value's type.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub(super) module: &'m Module<'m>,
    pub(super) raw: LLVMTypeRef,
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
    pub(super) fn ty(&self, raw: LLVMTypeRef) -> Type<'_> {
        Type { module: self, raw }
    }

    pub fn void_type(&self) -> Type<'_> {
        self.ty(call!(LLVMVoidTypeInContext(self.context.raw)))
    }

    pub fn integer_type(&self, bits: u32) -> Type<'_> {
        self.ty(call!(LLVMIntTypeInContext(self.context.raw, bits)))
    }

    /// A generic pointer.
    pub fn pointer_type(&self) -> Type<'_> {
        self.pointer_type_in(0)
    }

    /// A pointer into this address space.
    pub fn pointer_type_in(&self, space: u32) -> Type<'_> {
        self.ty(call!(LLVMPointerTypeInContext(self.context.raw, space)))
    }

    /// A struct with no name.
    pub fn struct_type(&self, fields: &[Type]) -> Type<'_> {
        let fields: Vec<_> = fields.iter().map(|field| field.raw).collect();
        self.ty(call!(LLVMStructTypeInContext(
            self.context.raw,
            fields.as_ptr().cast_mut(),
            fields.len() as u32,
            0
        )))
    }

    pub fn f16_type(&self) -> Type<'_> {
        self.ty(call!(LLVMHalfTypeInContext(self.context.raw)))
    }

    pub fn f32_type(&self) -> Type<'_> {
        self.ty(call!(LLVMFloatTypeInContext(self.context.raw)))
    }

    pub fn f64_type(&self) -> Type<'_> {
        self.ty(call!(LLVMDoubleTypeInContext(self.context.raw)))
    }
}

impl<'m> Type<'m> {
    /// A pointer's address space.
    pub fn space(self) -> u32 {
        call!(LLVMGetPointerAddressSpace(self.raw))
    }

    pub fn kind(self) -> Kind {
        match call!(LLVMGetTypeKind(self.raw)) {
            LLVMHalfTypeKind | LLVMBFloatTypeKind => Kind::Float(16),
            LLVMFloatTypeKind => Kind::Float(32),
            LLVMDoubleTypeKind => Kind::Float(64),
            LLVMFP128TypeKind => Kind::Float(128),
            LLVMIntegerTypeKind => Kind::Integer(call!(LLVMGetIntTypeWidth(self.raw))),
            LLVMStructTypeKind => Kind::Struct,
            LLVMArrayTypeKind => Kind::Array,
            LLVMPointerTypeKind => Kind::Pointer,
            LLVMVectorTypeKind => Kind::Vector(call!(LLVMGetVectorSize(self.raw))),
            _ => Kind::Other,
        }
    }

    /// The type of a vector's lanes, or else this one.
    pub fn scalar(self) -> Type<'m> {
        match self.kind() {
            Kind::Vector(_) => self.module.ty(call!(LLVMGetElementType(self.raw))),
            _ => self,
        }
    }

    /// The fields of a struct or an array; none for any other type.
    pub fn fields(self) -> Vec<Type<'m>> {
        match self.kind() {
            Kind::Struct => (0..call!(LLVMCountStructElementTypes(self.raw)))
                .map(|index| call!(LLVMStructGetTypeAtIndex(self.raw, index)))
                .map(|raw| self.module.ty(raw))
                .collect(),
            Kind::Array => {
                let element = self.module.ty(call!(LLVMGetElementType(self.raw)));
                vec![element; call!(LLVMGetArrayLength2(self.raw)) as usize]
            }
            _ => Vec::new(),
        }
    }

    /// The bytes that a value takes in memory, with its padding.
    pub fn size(self) -> u64 {
        if self.kind() == Kind::Other {
            return 0;
        }
        call!(LLVMABISizeOfType(self.layout(), self.raw))
    }

    /// The bytes that a store writes. A vector of three has fewer than its size.
    pub fn stored_size(self) -> u64 {
        call!(LLVMStoreSizeOfType(self.layout(), self.raw))
    }

    pub fn alignment(self) -> u64 {
        call!(LLVMABIAlignmentOfType(self.layout(), self.raw)).into()
    }

    /// Where a field of a struct or an array starts.
    pub fn offset_of(self, field: usize) -> u64 {
        match self.kind() {
            Kind::Struct => call!(LLVMOffsetOfElement(self.layout(), self.raw, field as u32)),
            _ => field as u64 * self.module.ty(call!(LLVMGetElementType(self.raw))).size(),
        }
    }

    /// Whether this is a struct with no name. Those of C have one, and rustc's pairs have none.
    pub fn is_tuple(self) -> bool {
        self.kind() == Kind::Struct && call!(LLVMIsLiteralStruct(self.raw)) != 0
    }

    /// An array of this type.
    pub fn repeated(self, count: u64) -> Type<'m> {
        self.module.ty(call!(LLVMArrayType2(self.raw, count)))
    }

    /// The same lanes, or none, with another type in each.
    pub fn with_scalar(self, scalar: Type<'m>) -> Type<'m> {
        match self.kind() {
            Kind::Vector(count) => scalar.lanes(count),
            _ => scalar,
        }
    }

    /// A vector of this type.
    pub fn lanes(self, count: u32) -> Type<'m> {
        self.module.ty(call!(LLVMVectorType(self.raw, count)))
    }

    fn layout(self) -> LLVMTargetDataRef {
        call!(LLVMGetModuleDataLayout(self.module.raw))
    }

    pub fn constant(self, value: u64) -> Value<'m> {
        assert!(matches!(self.kind(), Kind::Integer(_)));
        let raw = call!(LLVMConstInt(self.raw, value, 0));
        let module = self.module;
        Value { module, raw }
    }

    /// A value whose parts have yet to be filled in.
    pub fn poison(self) -> Value<'m> {
        let raw = call!(LLVMGetPoison(self.raw));
        let module = self.module;
        Value { module, raw }
    }
}
