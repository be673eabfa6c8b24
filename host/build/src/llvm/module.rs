//! Contexts and modules.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_void};
use std::mem::ManuallyDrop;
use std::ptr::{self, null_mut};

use llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef, LLVMModuleRef, LLVMValueRef};
use llvm_sys::target_machine::{
    LLVMCodeGenOptLevel, LLVMCodeModel, LLVMRelocMode, LLVMTargetMachineRef,
};

use super::api::{Loaded, copied, list, take_message};
use super::{Call, Function, Instruction, Value};

/// Owns the types and constants of modules that may be linked together.
pub struct Context {
    pub(super) raw: LLVMContextRef,
    /// Boxed, since LLVM keeps its address.
    last_message: Box<RefCell<String>>,
}

/// Without a handler of ours, LLVM would end the process at the first error.
extern "C" fn listen(diagnostic: LLVMDiagnosticInfoRef, last_message: *mut c_void) {
    // SAFETY: `Context::new` gave this address, and the box outlives LLVM's context.
    let last_message = unsafe { &*last_message.cast::<RefCell<String>>() };
    last_message.replace(take_message(call!(LLVMGetDiagInfoDescription(diagnostic))));
}

impl Context {
    pub fn new(_: Loaded) -> Context {
        let (raw, last_message) = (call!(LLVMContextCreate()), Box::default());
        let address = ptr::from_ref::<RefCell<String>>(&*last_message)
            .cast_mut()
            .cast();
        call!(LLVMContextSetDiagnosticHandler(raw, Some(listen), address));
        Context { raw, last_message }
    }

    /// Reads bitcode or LLVM's assembly language. Messages call the module `name`.
    pub fn parse(&self, name: &str, bytes: &[u8]) -> Result<Module<'_>, String> {
        let name = CString::new(name).unwrap_or_default();
        let buffer = call!(LLVMCreateMemoryBufferWithMemoryRangeCopy(
            bytes.as_ptr().cast(),
            bytes.len(),
            name.as_ptr()
        ));
        let (mut raw, mut message) = (null_mut(), null_mut());
        let failed = call!(LLVMParseIRInContext2(
            self.raw,
            buffer,
            &mut raw,
            &mut message
        ));
        call!(LLVMDisposeMemoryBuffer(buffer));
        match failed {
            0 => Ok(Module { context: self, raw }),
            _ => Err(take_message(message)),
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        call!(LLVMContextDispose(self.raw));
    }
}

/// Functions and variables, as one compiler wrote them or as several were linked.
pub struct Module<'c> {
    pub(super) context: &'c Context,
    pub(super) raw: LLVMModuleRef,
}

impl<'c> Module<'c> {
    pub fn bitcode(&self) -> Vec<u8> {
        let buffer = call!(LLVMWriteBitcodeToMemoryBuffer(self.raw));
        let len = call!(LLVMGetBufferSize(buffer));
        let bytes = copied(call!(LLVMGetBufferStart(buffer)), len);
        call!(LLVMDisposeMemoryBuffer(buffer));
        bytes
    }

    pub fn link(&mut self, other: Module<'c>) -> Result<(), String> {
        // LLVM frees it.
        let other = ManuallyDrop::new(other);
        match call!(LLVMLinkModules2(self.raw, other.raw)) {
            0 => Ok(()),
            _ => Err(self.context.last_message.take()),
        }
    }

    /// Links a module in LLVM's assembly language, which gets this one's target.
    pub fn link_text(&mut self, text: &str) -> Result<(), String> {
        let (triple, layout) = (self.triple(), self.layout());
        let text =
            format!("target triple = \"{triple}\"\ntarget datalayout = \"{layout}\"\n{text}");
        self.link(
            self.context
                .parse("the builder's own code", text.as_bytes())?,
        )
    }

    /// Runs passes that need to know nothing of the target.
    pub fn run_passes(&mut self, passes: &CStr) {
        self.run_passes_for(null_mut(), passes);
    }

    /// Runs passes with the cost model of NVIDIA's GPUs.
    pub fn run_nvidia_passes(&mut self, passes: &CStr) {
        let target = call!(LLVMGetTargetFromName(c"nvptx64".as_ptr()));
        let (triple, none) = (call!(LLVMGetTarget(self.raw)), c"".as_ptr());
        let (level, mode, model) = (
            LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
            LLVMRelocMode::LLVMRelocDefault,
            LLVMCodeModel::LLVMCodeModelDefault,
        );
        let machine = call!(LLVMCreateTargetMachine(
            target, triple, none, none, level, mode, model
        ));
        self.run_passes_for(machine, passes);
        call!(LLVMDisposeTargetMachine(machine));
    }

    /// Runs passes on the functions that `chosen` lists, even on those of `-O0`, which LLVM would skip.
    pub fn run_passes_on(
        &mut self,
        chosen: impl for<'m> FnOnce(&'m Module<'m>) -> Vec<Function<'m>>,
        passes: &CStr,
    ) {
        let options = call!(LLVMCreatePassBuilderOptions());
        for function in chosen(self) {
            let is_unoptimised = function.is_marked("optnone");
            function.unmark("optnone");
            let error = call!(LLVMRunPassesOnFunction(
                function.raw,
                passes.as_ptr(),
                null_mut(),
                options
            ));
            assert!(error.is_null(), "LLVM does not know the passes {passes:?}");
            if is_unoptimised {
                function.mark("optnone");
            }
        }
        call!(LLVMDisposePassBuilderOptions(options));
    }

    fn run_passes_for(&mut self, machine: LLVMTargetMachineRef, passes: &CStr) {
        let options = call!(LLVMCreatePassBuilderOptions());
        let error = call!(LLVMRunPasses(self.raw, passes.as_ptr(), machine, options));
        call!(LLVMDisposePassBuilderOptions(options));
        assert!(error.is_null(), "LLVM does not know the passes {passes:?}");
    }

    pub fn triple(&self) -> String {
        let triple = call!(LLVMGetTarget(self.raw));
        // SAFETY: LLVM keeps the triple as a C string for as long as the module.
        unsafe { CStr::from_ptr(triple) }.to_string_lossy().into()
    }

    /// The sizes and alignments of types, in LLVM's notation.
    fn layout(&self) -> String {
        let layout = call!(LLVMGetDataLayoutStr(self.raw));
        // SAFETY: LLVM keeps the layout as a C string for as long as the module.
        unsafe { CStr::from_ptr(layout) }.to_string_lossy().into()
    }

    /// The module flag of this name, if it is an integer.
    pub fn flag(&self, name: &str) -> Option<i64> {
        let flag = call!(LLVMGetModuleFlag(
            self.raw,
            name.as_ptr().cast(),
            name.len()
        ));
        if flag.is_null() {
            return None;
        }
        let wrapped = call!(LLVMMetadataAsValue(self.context.raw, flag));
        let wrapped = self.value(call!(LLVMIsAValueAsMetadata(wrapped)))?;
        let mut constant = null_mut();
        call!(LLVMGetMDNodeOperands(wrapped.raw, &mut constant));
        self.value(constant)?.as_integer()
    }

    /// Gives an existing flag another value.
    pub fn replace_flag(&self, name: &str, value: u32) {
        let (list, context) = (c"llvm.module.flags".as_ptr(), self.context.raw);
        let count = call!(LLVMGetNamedMetadataNumOperands(self.raw, list));
        let mut flags = vec![null_mut(); count as usize];
        call!(LLVMGetNamedMetadataOperands(
            self.raw,
            list,
            flags.as_mut_ptr()
        ));
        let name = call!(LLVMMDStringInContext2(
            context,
            name.as_ptr().cast(),
            name.len()
        ));
        let name = call!(LLVMMetadataAsValue(context, name));
        let value = self.integer_type(32).constant(value.into());
        let value = call!(LLVMValueAsMetadata(value.raw));
        for flag in flags {
            // Each flag is its rule for linking, its name and its value.
            let mut parts = vec![null_mut(); call!(LLVMGetMDNodeNumOperands(flag)) as usize];
            call!(LLVMGetMDNodeOperands(flag, parts.as_mut_ptr()));
            if parts.get(1) == Some(&name) {
                call!(LLVMReplaceMDNodeOperandWith(flag, 2, value));
            }
        }
    }

    /// Declarations too.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let first = call!(LLVMGetFirstFunction(self.raw));
        list(first, |raw| call!(LLVMGetNextFunction(raw)))
            .filter_map(|raw| self.value(raw)?.as_function())
    }

    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        let (start, len) = (name.as_ptr().cast(), name.len());
        self.value(call!(LLVMGetNamedFunctionWithLength(self.raw, start, len)))?
            .as_function()
    }

    pub fn variables(&self) -> impl Iterator<Item = Value<'_>> {
        let first = call!(LLVMGetFirstGlobal(self.raw));
        list(first, |raw| call!(LLVMGetNextGlobal(raw))).filter_map(|raw| self.value(raw))
    }

    /// Functions and variables.
    pub fn symbols(&self) -> impl Iterator<Item = Value<'_>> {
        (self.functions().map(|each| *each))
            .chain(self.variables())
            .chain(self.aliases())
    }

    /// Second names of functions and variables.
    pub fn aliases(&self) -> impl Iterator<Item = Value<'_>> {
        let first = call!(LLVMGetFirstGlobalAlias(self.raw));
        list(first, |raw| call!(LLVMGetNextGlobalAlias(raw))).filter_map(|raw| self.value(raw))
    }

    pub fn symbol(&self, name: &str) -> Option<Value<'_>> {
        let (start, len) = (name.as_ptr().cast(), name.len());
        let variable = self.value(call!(LLVMGetNamedGlobalWithLength(self.raw, start, len)));
        variable.or_else(|| self.function(name).map(|function| *function))
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.functions().flat_map(Function::instructions)
    }

    /// Deletes each instruction for which `replacement` gives a value to use in its place.
    pub fn replace_instructions(
        &mut self,
        replacement: impl for<'m> Fn(&'m Module<'m>, Instruction<'m>) -> Option<Value<'m>>,
    ) {
        for instruction in self.instructions().collect::<Vec<_>>() {
            if let Some(value) = replacement(self, instruction) {
                instruction.replace_with(value);
                // Nothing else can hold it: `self` is ours alone, and `replacement` keeps nothing.
                call!(LLVMInstructionEraseFromParent(instruction.raw));
            }
        }
    }

    /// Deletes each call that `replacements` lists, once, with the value to use in its place.
    pub fn replace_calls<E>(
        &mut self,
        replacements: impl for<'m> FnOnce(&'m Module<'m>) -> Result<Vec<(Call<'m>, Value<'m>)>, E>,
    ) -> Result<(), E> {
        for (call, value) in replacements(self)? {
            call.replace_with(value);
            // Nothing else can hold it: `self` is ours alone, and `replacements` has returned.
            call!(LLVMInstructionEraseFromParent(call.raw));
        }
        Ok(())
    }

    /// Deletes the instructions and the functions that `unused` lists, once each. Only the later
    /// ones among them may still use them.
    pub fn delete(&mut self, unused: impl for<'m> FnOnce(&'m Module<'m>) -> Vec<Value<'m>>) {
        // Nothing else can hold them: `self` is ours alone, and `unused` has returned.
        for value in unused(self).into_iter().rev() {
            assert!(value.users().is_empty());
            match value.as_function() {
                Some(_) => call!(LLVMDeleteFunction(value.raw)),
                None => call!(LLVMInstructionEraseFromParent(value.raw)),
            }
        }
    }

    pub(super) fn value(&self, raw: LLVMValueRef) -> Option<Value<'_>> {
        (!raw.is_null()).then_some(Value { module: self, raw })
    }
}

impl Clone for Module<'_> {
    fn clone(&self) -> Self {
        let (context, raw) = (self.context, call!(LLVMCloneModule(self.raw)));
        Module { context, raw }
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        call!(LLVMDisposeModule(self.raw));
    }
}
