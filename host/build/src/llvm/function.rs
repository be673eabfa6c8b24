//! Functions and their attributes.

use std::collections::HashMap;
use std::ffi::c_uint;
use std::ops::Deref;

use super::api::{Ref, copied_text, list};
use super::{Call, Instruction, Location, Type, Value};

/// The index of attributes that belong to no parameter.
pub(super) const WHOLE_FUNCTION: c_uint = c_uint::MAX;

/// A function with a body, or the declaration of one.
#[derive(Clone, Copy, PartialEq)]
pub struct Function<'m>(pub(super) Value<'m>);

impl<'m> Deref for Function<'m> {
    type Target = Value<'m>;
    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

pub(super) fn attribute_kind(owner: Value, name: &str) -> c_uint {
    let kind = call!(
        owner,
        LLVMGetEnumAttributeKindForName(name.as_ptr(), name.len())
    );
    assert!(kind != 0, "LLVM has no attribute `{name}`");
    kind
}

pub(super) fn attribute(owner: Value, name: &str) -> Ref {
    let kind = attribute_kind(owner, name);
    call!(
        owner,
        LLVMCreateEnumAttribute(owner.module.context.raw, kind, 0)
    )
}

impl<'m> Function<'m> {
    /// The name as the source has it.
    pub fn source_name(self) -> String {
        let name = format!("{:#}", rustc_demangle::demangle(&self.name()));
        // Linking numbers the copies that several crates have of one function.
        match name.rsplit_once('.') {
            Some((start, number)) if number.parse::<u32>().is_ok() => start.to_owned(),
            _ => name,
        }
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
        self.unmark("noinline");
        self.mark("alwaysinline");
    }

    pub fn unmark(self, name: &str) {
        let kind = attribute_kind(*self, name);
        call!(
            self,
            LLVMRemoveEnumAttributeAtIndex(self.raw, WHOLE_FUNCTION, kind)
        );
    }

    pub fn is_marked(self, name: &str) -> bool {
        let kind = attribute_kind(*self, name);
        !call!(
            self,
            LLVMGetEnumAttributeAtIndex(self.raw, WHOLE_FUNCTION, kind)
        )
        .is_null()
    }

    /// The number of a parameter's attribute such as `align`, or 0 if that takes none.
    pub fn parameter_attribute(self, index: usize, name: &str) -> Option<u64> {
        let kind = attribute_kind(*self, name);
        let attribute = call!(
            self,
            LLVMGetEnumAttributeAtIndex(self.raw, index as c_uint + 1, kind)
        );
        (!attribute.is_null()).then(|| match call!(self, LLVMIsTypeAttribute(attribute)) {
            0 => call!(self, LLVMGetEnumAttributeValue(attribute)),
            _ => 0,
        })
    }

    pub fn remove_parameter_attribute(self, index: usize, name: &str) {
        let kind = attribute_kind(*self, name);
        call!(
            self,
            LLVMRemoveEnumAttributeAtIndex(self.raw, index as c_uint + 1, kind)
        );
    }

    /// The line on which its definition starts, if it has a line table.
    pub fn location(self) -> Option<Location> {
        Location::of(*self)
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

    pub(super) fn blocks(self) -> impl Iterator<Item = Ref> {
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

    /// The first instruction of its body.
    pub fn first(self) -> Instruction<'m> {
        self.instructions().next().expect("it has a body")
    }

    /// The direct calls of this function.
    pub fn calls(self) -> Vec<Call<'m>> {
        (self.users().into_iter())
            .filter_map(|user| user.as_instruction()?.as_call())
            .filter(|call| call.callee() == Some(self))
            .collect()
    }
}
