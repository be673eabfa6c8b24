//! Functions and their attributes.

use std::ffi::c_uint;
use std::ops::Deref;

use llvm_sys::LLVMCallConv::{
    LLVMAMDGPUKERNELCallConv, LLVMCCallConv, LLVMPTXKernelCallConv, LLVMSPIRKERNELCallConv,
};
use llvm_sys::prelude::{LLVMAttributeRef, LLVMBasicBlockRef};

use super::api::{copied_text, list};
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

pub(super) fn attribute_kind(name: &str) -> c_uint {
    let kind = call!(LLVMGetEnumAttributeKindForName(
        name.as_ptr().cast(),
        name.len()
    ));
    assert!(kind != 0, "LLVM has no attribute `{name}`");
    kind
}

/// Those of a whole function or call, and those of its result.
pub(super) fn indexed_kinds(own: &[&str], of_result: &[&str]) -> Vec<(c_uint, c_uint)> {
    let own = own
        .iter()
        .map(|name| (WHOLE_FUNCTION, attribute_kind(name)));
    own.chain(of_result.iter().map(|name| (0, attribute_kind(name))))
        .collect()
}

pub(super) fn attribute(owner: Value, name: &str) -> LLVMAttributeRef {
    let kind = attribute_kind(name);
    call!(LLVMCreateEnumAttribute(owner.module.context.raw, kind, 0))
}

pub(super) fn setting(owner: Value, key: &str, text: &str) -> LLVMAttributeRef {
    call!(LLVMCreateStringAttribute(
        owner.module.context.raw,
        key.as_ptr().cast(),
        key.len() as c_uint,
        text.as_ptr().cast(),
        text.len() as c_uint
    ))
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
        call!(LLVMIsDeclaration(self.raw)) == 0
    }

    pub fn is_intrinsic(self) -> bool {
        self.name().starts_with("llvm.")
    }

    pub fn is_kernel(self) -> bool {
        let kernels = [
            LLVMAMDGPUKERNELCallConv,
            LLVMPTXKernelCallConv,
            LLVMSPIRKERNELCallConv,
        ];
        (kernels.map(|each| each as c_uint)).contains(&call!(LLVMGetFunctionCallConv(self.raw)))
    }

    pub fn is_variadic(self) -> bool {
        let ty = call!(LLVMGlobalGetValueType(self.raw));
        call!(LLVMIsFunctionVarArg(ty)) != 0
    }

    pub fn parameters(self) -> Vec<Value<'m>> {
        (0..call!(LLVMCountParams(self.raw)))
            .map(|index| self.other(call!(LLVMGetParam(self.raw, index))))
            .collect()
    }

    pub fn result(self) -> Type<'m> {
        let ty = call!(LLVMGlobalGetValueType(self.raw));
        self.module.ty(call!(LLVMGetReturnType(ty)))
    }

    /// Adds one of LLVM's own attributes, such as `convergent`.
    pub fn mark(self, name: &str) {
        let attribute = attribute(*self, name);
        call!(LLVMAddAttributeAtIndex(self.raw, WHOLE_FUNCTION, attribute));
    }

    /// Has the optimiser copy it into every caller.
    pub fn inline_always(self) {
        self.unmark("noinline");
        self.mark("alwaysinline");
    }

    pub fn unmark(self, name: &str) {
        let kind = attribute_kind(name);
        call!(LLVMRemoveEnumAttributeAtIndex(
            self.raw,
            WHOLE_FUNCTION,
            kind
        ));
    }

    /// Removes attributes of the whole function, and of its result.
    pub fn withdraw(self, own: &[&str], of_result: &[&str]) {
        for (index, kind) in indexed_kinds(own, of_result) {
            call!(LLVMRemoveEnumAttributeAtIndex(self.raw, index, kind));
        }
    }

    pub fn is_marked(self, name: &str) -> bool {
        let kind = attribute_kind(name);
        !call!(LLVMGetEnumAttributeAtIndex(self.raw, WHOLE_FUNCTION, kind)).is_null()
    }

    /// The number of a parameter's attribute such as `align`, or 0 if that takes none.
    pub fn parameter_attribute(self, index: usize, name: &str) -> Option<u64> {
        let kind = attribute_kind(name);
        let attribute = call!(LLVMGetEnumAttributeAtIndex(
            self.raw,
            index as c_uint + 1,
            kind
        ));
        (!attribute.is_null()).then(|| match call!(LLVMIsTypeAttribute(attribute)) {
            0 => call!(LLVMGetEnumAttributeValue(attribute)),
            _ => 0,
        })
    }

    pub fn remove_parameter_attribute(self, index: usize, name: &str) {
        let kind = attribute_kind(name);
        call!(LLVMRemoveEnumAttributeAtIndex(
            self.raw,
            index as c_uint + 1,
            kind
        ));
    }

    /// The line on which its definition starts, if it has a line table.
    pub fn location(self) -> Option<Location> {
        Location::of(*self)
    }

    /// The text of an attribute such as `target-cpu`.
    pub fn setting(self, key: &str) -> Option<String> {
        let (start, mut len) = (key.as_ptr().cast(), key.len() as c_uint);
        let attribute = call!(LLVMGetStringAttributeAtIndex(
            self.raw,
            WHOLE_FUNCTION,
            start,
            len
        ));
        (!attribute.is_null()).then(|| {
            let text = call!(LLVMGetStringAttributeValue(attribute, &mut len));
            copied_text(text, len as usize)
        })
    }

    pub fn unset(self, key: &str) {
        call!(LLVMRemoveStringAttributeAtIndex(
            self.raw,
            WHOLE_FUNCTION,
            key.as_ptr().cast(),
            key.len() as c_uint
        ));
    }

    pub fn set(self, key: &str, text: &str) {
        let attribute = setting(*self, key, text);
        call!(LLVMAddAttributeAtIndex(self.raw, WHOLE_FUNCTION, attribute));
    }

    pub(super) fn blocks(self) -> impl Iterator<Item = LLVMBasicBlockRef> {
        let first = call!(LLVMGetFirstBasicBlock(self.raw));
        list(first, move |raw| call!(LLVMGetNextBasicBlock(raw)))
    }

    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        self.blocks()
            .flat_map(move |block| {
                let first = call!(LLVMGetFirstInstruction(block));
                list(first, move |raw| call!(LLVMGetNextInstruction(raw)))
            })
            .map(move |raw| Instruction(self.other(raw)))
    }

    /// The first instruction of its body.
    pub fn first(self) -> Instruction<'m> {
        self.instructions().next().expect("it has a body")
    }

    /// Gives its uses to another function of its type. LLVM may have given either its own
    /// calling convention, so that goes back to C's.
    pub fn give_calls_to(self, other: Function<'m>) {
        let convention = LLVMCCallConv as c_uint;
        self.replace_with(*other);
        call!(LLVMSetFunctionCallConv(other.raw, convention));
        (other.calls().iter())
            .for_each(|each| call!(LLVMSetInstructionCallConv(each.raw, convention)));
    }

    /// The direct calls of this function.
    pub fn calls(self) -> Vec<Call<'m>> {
        (self.users().into_iter())
            .filter_map(|user| user.as_instruction()?.as_call())
            .filter(|call| call.callee() == Some(self))
            .collect()
    }
}
