//! Gives functions and calls other parameters and results.

use std::ffi::c_uint;
use std::ptr::null_mut;

use llvm_sys::prelude::{LLVMAttributeRef, LLVMTypeRef};

use super::function::{WHOLE_FUNCTION, attribute_kind};
use super::{Call, Emitter, Function, Instruction, Module, Type, Value};

/// The index of the attributes of a result. Those of the parameters follow.
const RESULT: c_uint = 0;

/// The type of a function, as its definition or a call has it.
#[derive(Clone, PartialEq)]
pub struct Signature<'m> {
    pub result: Type<'m>,
    /// Without the variadic ones.
    pub parameters: Vec<Type<'m>>,
    pub is_variadic: bool,
}

impl<'m> Signature<'m> {
    fn of(module: &'m Module, ty: LLVMTypeRef) -> Signature<'m> {
        let mut parameters = vec![null_mut(); call!(LLVMCountParamTypes(ty)) as usize];
        call!(LLVMGetParamTypes(ty, parameters.as_mut_ptr()));
        Signature {
            result: module.ty(call!(LLVMGetReturnType(ty))),
            parameters: parameters.into_iter().map(|raw| module.ty(raw)).collect(),
            is_variadic: call!(LLVMIsFunctionVarArg(ty)) != 0,
        }
    }

    pub(super) fn raw(&self) -> LLVMTypeRef {
        let parameters: Vec<_> = self.parameters.iter().map(|each| each.raw).collect();
        call!(LLVMFunctionType(
            self.result.raw,
            parameters.as_ptr().cast_mut(),
            parameters.len() as c_uint,
            self.is_variadic.into()
        ))
    }
}

/// The pairs of indices, old and new, whose attributes carry over.
fn kept_attributes(
    has_same_result: bool,
    origins: impl IntoIterator<Item = Option<usize>>,
) -> impl Iterator<Item = (c_uint, c_uint)> {
    let parameters = (1..).zip(origins);
    (parameters.filter_map(|(new, old)| Some((old? as c_uint + 1, new))))
        .chain([(WHOLE_FUNCTION, WHOLE_FUNCTION)])
        .chain(has_same_result.then_some((RESULT, RESULT)))
}

impl<'m> Function<'m> {
    pub fn signature(self) -> Signature<'m> {
        Signature::of(self.module, call!(LLVMGlobalGetValueType(self.raw)))
    }

    /// Moves its name, body and uses to a new function, and leaves an unused declaration. `origins`
    /// says for each new parameter which old one it is. The caller must replace the other old ones,
    /// and mend the calls and the returns.
    pub fn with_signature(self, signature: &Signature<'m>, origins: &[Option<usize>]) -> Self {
        let raw = call!(LLVMAddFunction(
            self.module.raw,
            c"".as_ptr(),
            signature.raw()
        ));
        let (new, name) = (Function(self.other(raw)), self.name());
        self.rename("");
        new.rename(&name);
        self.replace_with(*new);

        macro_rules! copy {
            ($($get:ident $set:ident),*) => {$(
                let value = call!($get(self.raw));
                call!($set(raw, value));
            )*};
        }
        copy!(
            LLVMGetLinkage LLVMSetLinkage,
            LLVMGetVisibility LLVMSetVisibility,
            LLVMGetFunctionCallConv LLVMSetFunctionCallConv,
            LLVMGetAlignment LLVMSetAlignment,
            LLVMGetComdat LLVMSetComdat
        );
        let section = call!(LLVMGetSection(self.raw));
        if !section.is_null() {
            call!(LLVMSetSection(raw, section));
        }
        let mut count = 0;
        let metadata = call!(LLVMGlobalCopyAllMetadata(self.raw, &mut count));
        for index in 0..count as c_uint {
            let kind = call!(LLVMValueMetadataEntriesGetKind(metadata, index));
            let node = call!(LLVMValueMetadataEntriesGetMetadata(metadata, index));
            call!(LLVMGlobalSetMetadata(raw, kind, node));
        }
        call!(LLVMDisposeValueMetadataEntries(metadata));

        let has_same_result = signature.result == self.result();
        for (from, to) in kept_attributes(has_same_result, origins.iter().copied()) {
            for attribute in self.attributes(from) {
                call!(LLVMAddAttributeAtIndex(raw, to, attribute));
            }
        }
        for block in self.blocks().collect::<Vec<_>>() {
            call!(LLVMRemoveBasicBlockFromParent(block));
            call!(LLVMAppendExistingBasicBlock(raw, block));
        }
        let old = self.parameters();
        for (parameter, origin) in new.parameters().into_iter().zip(origins) {
            origin.inspect(|&origin| old[origin].replace_with(parameter));
        }
        new
    }

    fn attributes(self, index: c_uint) -> Vec<LLVMAttributeRef> {
        let count = call!(LLVMGetAttributeCountAtIndex(self.raw, index));
        let mut all = vec![null_mut(); count as usize];
        call!(LLVMGetAttributesAtIndex(self.raw, index, all.as_mut_ptr()));
        all
    }

    /// Adds an internal function that can be called in its place, with no body yet but a return.
    pub fn add_stand_in(self, name: &str) -> Self {
        let new = self.module.add_function(name, &self.signature());
        let convention = call!(LLVMGetFunctionCallConv(self.raw));
        call!(LLVMSetFunctionCallConv(new.raw, convention));
        for (index, _) in kept_attributes(true, (0..self.parameters().len()).map(Some)) {
            for attribute in self.attributes(index) {
                call!(LLVMAddAttributeAtIndex(new.raw, index, attribute));
            }
        }
        new
    }

    /// Has a function whose only block is its last pass its arguments on, in a tail call.
    pub fn forward_to(self, target: Value<'m>) {
        let end = self.first().terminator();
        let call = Emitter::before(end).call_target(target, &self.signature(), &self.parameters());
        let convention = call!(LLVMGetFunctionCallConv(self.raw));
        call!(LLVMSetInstructionCallConv(call.raw, convention));
        call!(LLVMSetTailCall(call.raw, 1));
        for index in RESULT..=self.parameters().len() as c_uint {
            for attribute in self.attributes(index) {
                call!(LLVMAddCallSiteAttribute(call.raw, index, attribute));
            }
        }
        if !end.operands().is_empty() {
            end.set_operand(0, call);
        }
    }

    /// Says that a kernel's parameter points at its value, which lies among the launch's arguments.
    pub fn pass_in_place(self, index: usize, size: u64, alignment: u64) {
        let context = self.module.context.raw;
        let (byref, align) = (attribute_kind("byref"), attribute_kind("align"));
        let bytes = call!(LLVMArrayType2(self.module.integer_type(8).raw, size));
        for attribute in [
            call!(LLVMCreateTypeAttribute(context, byref, bytes)),
            call!(LLVMCreateEnumAttribute(context, align, alignment)),
        ] {
            call!(LLVMAddAttributeAtIndex(
                self.raw,
                index as c_uint + 1,
                attribute
            ));
        }
    }
}

impl Module<'_> {
    /// The function of this name. It is declared if the module does not have it.
    pub fn declare<'m>(&'m self, name: &str, signature: &Signature<'m>) -> Value<'m> {
        let raw = call!(LLVMGetOrInsertFunction(
            self.raw,
            name.as_ptr().cast(),
            name.len(),
            signature.raw()
        ));
        Value { module: self, raw }
    }

    /// Adds an internal function that only returns.
    pub fn add_function<'m>(&'m self, name: &str, signature: &Signature<'m>) -> Function<'m> {
        let (context, unnamed) = (self.context.raw, c"".as_ptr());
        let raw = call!(LLVMAddFunction(self.raw, unnamed, signature.raw()));
        let block = call!(LLVMAppendBasicBlockInContext(context, raw, unnamed));
        let builder = call!(LLVMCreateBuilderInContext(context));
        let has_result = signature.result != self.void_type();
        let result = if has_result {
            signature.result.poison().raw
        } else {
            null_mut()
        };
        call!(LLVMPositionBuilderAtEnd(builder, block));
        call!(LLVMBuildRet(builder, result));
        call!(LLVMDisposeBuilder(builder));
        let function = Function(Value { module: self, raw });
        function.rename(name);
        function.make_internal();
        function
    }
}

impl<'m> Call<'m> {
    pub fn signature(self) -> Signature<'m> {
        Signature::of(self.module, call!(LLVMGetCalledFunctionType(self.raw)))
    }

    /// Puts a call of the same target before this one. An argument that is this call's own, in its
    /// old place, keeps its attributes.
    pub fn with_signature(self, signature: &Signature<'m>, arguments: &[Value<'m>]) -> Self {
        let new = Emitter::before(*self).call_target(self.target(), signature, arguments);
        let convention = call!(LLVMGetInstructionCallConv(self.raw));
        call!(LLVMSetInstructionCallConv(new.raw, convention));
        let pairs = self.operands().into_iter().zip(arguments).enumerate();
        let origins = pairs.map(|(index, (old, &new))| (old == new).then_some(index));
        for (from, to) in kept_attributes(signature.result == self.ty(), origins) {
            let count = call!(LLVMGetCallSiteAttributeCount(self.raw, from));
            let mut all = vec![null_mut(); count as usize];
            call!(LLVMGetCallSiteAttributes(self.raw, from, all.as_mut_ptr()));
            for attribute in all {
                call!(LLVMAddCallSiteAttribute(new.raw, to, attribute));
            }
        }
        Instruction(new).as_call().expect("it was built as one")
    }
}
