//! Addresses, in a form in which two spellings of one are equal.

use llvm_sys::LLVMOpcode::{LLVMAddrSpaceCast, LLVMGetElementPtr};

use super::{Kind, Value};

/// A pointer, as the sum of its parts.
#[derive(Clone, PartialEq)]
pub struct Address<'m> {
    pub base: Value<'m>,
    offset: i64,
    /// Each with the bytes of one step.
    indices: Vec<(Value<'m>, u64)>,
}

impl<'m> Address<'m> {
    /// Those that are no numbers.
    pub fn parts(&self) -> impl Iterator<Item = Value<'m>> {
        self.indices
            .iter()
            .map(|&(index, _)| index)
            .chain([self.base])
    }

    /// Whether other values of its indices could make it `other`, which may have none.
    pub fn may_be(&self, other: &Address<'m>) -> bool {
        let distance = self.offset.abs_diff(other.offset);
        // Steps of one byte say nothing about the elements.
        let reaches =
            |&(_, step): &(_, u64)| distance == 0 || step > 1 && distance.is_multiple_of(step);
        self.base == other.base && self.indices.iter().any(reaches)
    }
}

impl<'m> Value<'m> {
    pub fn as_address(self) -> Address<'m> {
        let opcode = match (
            self.as_instruction(),
            self.module.value(call!(LLVMIsAConstantExpr(self.raw))),
        ) {
            (Some(_), _) => Some(call!(LLVMGetInstructionOpcode(self.raw))),
            (_, Some(_)) => Some(call!(LLVMGetConstOpcode(self.raw))),
            _ => None,
        };
        match opcode {
            Some(LLVMAddrSpaceCast) => self.parts()[0].as_address(),
            Some(LLVMGetElementPtr) => self.with_offsets(),
            _ => Address {
                base: self,
                offset: 0,
                indices: Vec::new(),
            },
        }
    }

    fn with_offsets(self) -> Address<'m> {
        let parts = self.parts();
        let mut address = parts[0].as_address();
        let mut ty = self
            .module
            .ty(call!(LLVMGetGEPSourceElementType(self.raw)))
            .repeated(0);
        for &index in &parts[1..] {
            let bytes = if ty.kind() == Kind::Struct {
                let (whole, field) = (ty, index.as_integer().unwrap_or(0) as usize);
                ty = whole.fields()[field];
                whole.offset_of(field) as i64
            } else {
                ty = self.module.ty(call!(LLVMGetElementType(ty.raw)));
                address
                    .indices
                    .extend(index.as_integer().is_none().then(|| (index, ty.size())));
                index
                    .as_integer()
                    .unwrap_or(0)
                    .wrapping_mul(ty.size() as i64)
            };
            address.offset = address.offset.wrapping_add(bytes);
        }
        address
    }
}
