//! Contexts and modules.

use std::cell::RefCell;
use std::ffi::{CStr, CString};
use std::mem::ManuallyDrop;
use std::ptr::{self, null, null_mut};

use super::api::{Api, Ref, copied, list};
use super::{Call, Function, Instruction, Value};

/// Owns the types and constants of modules that may be linked together.
pub struct Context {
    pub(super) raw: Ref,
    /// Boxed, since LLVM keeps its address.
    listener: Box<Listener>,
}

/// Without a handler of ours, LLVM would end the process at the first error.
struct Listener {
    api: &'static Api,
    last_message: RefCell<String>,
}

extern "C" fn listen(diagnostic: Ref, listener: Ref) {
    // SAFETY: `Context::new` gave this address, and the box outlives LLVM's context.
    let listener = unsafe { &*listener.cast::<Listener>() };
    // SAFETY: the diagnostic is valid during this call.
    let message = unsafe { (listener.api.LLVMGetDiagInfoDescription)(diagnostic) };
    *listener.last_message.borrow_mut() = listener.api.take_message(message);
}

impl Context {
    pub fn new(api: &'static Api) -> Context {
        let context = Context {
            raw: call!(api, LLVMContextCreate()),
            listener: Box::new(Listener {
                api,
                last_message: RefCell::default(),
            }),
        };
        let listener = ptr::from_ref(&*context.listener).cast_mut().cast();
        call!(
            context,
            LLVMContextSetDiagnosticHandler(context.raw, listen, listener)
        );
        context
    }

    pub fn api(&self) -> &'static Api {
        self.listener.api
    }

    /// Reads bitcode or LLVM's assembly language. Messages call the module `name`.
    pub fn parse(&self, name: &str, bytes: &[u8]) -> Result<Module<'_>, String> {
        let name = CString::new(name).unwrap_or_default();
        let buffer = call!(
            self,
            LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr(), bytes.len(), name.as_ptr())
        );
        let (mut raw, mut message) = (null_mut(), null());
        let failed = call!(
            self,
            LLVMParseIRInContext2(self.raw, buffer, &mut raw, &mut message)
        );
        call!(self, LLVMDisposeMemoryBuffer(buffer));
        match failed {
            0 => Ok(Module { context: self, raw }),
            _ => Err(self.api().take_message(message)),
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        call!(self, LLVMContextDispose(self.raw));
    }
}

/// Functions and variables, as one compiler wrote them or as several were linked.
pub struct Module<'c> {
    pub(super) context: &'c Context,
    pub(super) raw: Ref,
}

impl<'c> Module<'c> {
    pub fn api(&self) -> &'static Api {
        self.context.api()
    }

    pub fn bitcode(&self) -> Vec<u8> {
        let buffer = call!(self, LLVMWriteBitcodeToMemoryBuffer(self.raw));
        let len = call!(self, LLVMGetBufferSize(buffer));
        let bytes = copied(call!(self, LLVMGetBufferStart(buffer)), len);
        call!(self, LLVMDisposeMemoryBuffer(buffer));
        bytes
    }

    pub fn link(&mut self, other: Module<'c>) -> Result<(), String> {
        // LLVM frees it.
        let other = ManuallyDrop::new(other);
        match call!(self, LLVMLinkModules2(self.raw, other.raw)) {
            0 => Ok(()),
            _ => Err(self.context.listener.last_message.take()),
        }
    }

    pub fn drop_debug_information(&mut self) {
        call!(self, LLVMStripModuleDebugInfo(self.raw));
    }

    /// Runs passes that need to know nothing of the target.
    pub fn run_passes(&mut self, passes: &CStr) {
        self.run_passes_for(null_mut(), passes);
    }

    /// Runs passes with the cost model of NVIDIA's GPUs.
    pub fn run_nvidia_passes(&mut self, passes: &CStr) {
        let target = call!(self, LLVMGetTargetFromName(c"nvptx64".as_ptr()));
        let (triple, none) = (call!(self, LLVMGetTarget(self.raw)), c"".as_ptr());
        let machine = call!(
            self,
            LLVMCreateTargetMachine(target, triple, none, none, 3, 0, 0)
        );
        self.run_passes_for(machine, passes);
        call!(self, LLVMDisposeTargetMachine(machine));
    }

    /// Runs passes on the functions that `chosen` lists.
    pub fn run_passes_on(
        &mut self,
        chosen: impl for<'m> FnOnce(&'m Module<'m>) -> Vec<Function<'m>>,
        passes: &CStr,
    ) {
        let options = call!(self, LLVMCreatePassBuilderOptions());
        for function in chosen(self) {
            let error = call!(
                self,
                LLVMRunPassesOnFunction(function.raw, passes.as_ptr(), null_mut(), options)
            );
            assert!(error.is_null(), "LLVM does not know the passes {passes:?}");
        }
        call!(self, LLVMDisposePassBuilderOptions(options));
    }

    fn run_passes_for(&mut self, machine: Ref, passes: &CStr) {
        let options = call!(self, LLVMCreatePassBuilderOptions());
        let error = call!(
            self,
            LLVMRunPasses(self.raw, passes.as_ptr(), machine, options)
        );
        call!(self, LLVMDisposePassBuilderOptions(options));
        assert!(error.is_null(), "LLVM does not know the passes {passes:?}");
    }

    pub fn triple(&self) -> String {
        let triple = call!(self, LLVMGetTarget(self.raw));
        // SAFETY: LLVM keeps the triple as a C string for as long as the module.
        unsafe { CStr::from_ptr(triple) }.to_string_lossy().into()
    }

    /// The sizes and alignments of types, in LLVM's notation.
    pub fn layout(&self) -> String {
        let layout = call!(self, LLVMGetDataLayoutStr(self.raw));
        // SAFETY: LLVM keeps the layout as a C string for as long as the module.
        unsafe { CStr::from_ptr(layout) }.to_string_lossy().into()
    }

    /// The module flag of this name, if it is an integer.
    pub fn flag(&self, name: &str) -> Option<i64> {
        let flag = call!(self, LLVMGetModuleFlag(self.raw, name.as_ptr(), name.len()));
        if flag.is_null() {
            return None;
        }
        let wrapped = call!(self, LLVMMetadataAsValue(self.context.raw, flag));
        let wrapped = self.value(call!(self, LLVMIsAValueAsMetadata(wrapped)))?;
        let mut constant = null_mut();
        call!(self, LLVMGetMDNodeOperands(wrapped.raw, &mut constant));
        self.value(constant)?.as_integer()
    }

    /// Adds a flag on which linked modules must agree.
    pub fn add_flag(&self, name: &str, value: u32) {
        let value = self.integer_type(32).constant(value.into());
        let value = call!(self, LLVMValueAsMetadata(value.raw));
        call!(
            self,
            LLVMAddModuleFlag(self.raw, 0, name.as_ptr(), name.len(), value)
        );
    }

    /// Gives an existing flag another value.
    pub fn replace_flag(&self, name: &str, value: u32) {
        let (list, context) = (c"llvm.module.flags".as_ptr(), self.context.raw);
        let count = call!(self, LLVMGetNamedMetadataNumOperands(self.raw, list));
        let mut flags = vec![null_mut(); count as usize];
        call!(
            self,
            LLVMGetNamedMetadataOperands(self.raw, list, flags.as_mut_ptr())
        );
        let name = call!(
            self,
            LLVMMDStringInContext2(context, name.as_ptr(), name.len())
        );
        let name = call!(self, LLVMMetadataAsValue(context, name));
        let value = self.integer_type(32).constant(value.into());
        let value = call!(self, LLVMValueAsMetadata(value.raw));
        for flag in flags {
            // Each flag is its rule for linking, its name and its value.
            let mut parts = vec![null_mut(); call!(self, LLVMGetMDNodeNumOperands(flag)) as usize];
            call!(self, LLVMGetMDNodeOperands(flag, parts.as_mut_ptr()));
            if parts.get(1) == Some(&name) {
                call!(self, LLVMReplaceMDNodeOperandWith(flag, 2, value));
            }
        }
    }

    /// Declarations too.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let first = call!(self, LLVMGetFirstFunction(self.raw));
        list(first, |raw| call!(self, LLVMGetNextFunction(raw)))
            .filter_map(|raw| self.value(raw)?.as_function())
    }

    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        let (start, len) = (name.as_ptr(), name.len());
        self.value(call!(
            self,
            LLVMGetNamedFunctionWithLength(self.raw, start, len)
        ))?
        .as_function()
    }

    pub fn variables(&self) -> impl Iterator<Item = Value<'_>> {
        let first = call!(self, LLVMGetFirstGlobal(self.raw));
        list(first, |raw| call!(self, LLVMGetNextGlobal(raw))).filter_map(|raw| self.value(raw))
    }

    /// Functions and variables.
    pub fn symbols(&self) -> impl Iterator<Item = Value<'_>> {
        (self.functions().map(|function| *function)).chain(self.variables())
    }

    pub fn symbol(&self, name: &str) -> Option<Value<'_>> {
        let (start, len) = (name.as_ptr(), name.len());
        let variable = self.value(call!(
            self,
            LLVMGetNamedGlobalWithLength(self.raw, start, len)
        ));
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
                call!(self, LLVMInstructionEraseFromParent(instruction.raw));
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
            call!(self, LLVMInstructionEraseFromParent(call.raw));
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
                Some(_) => call!(self, LLVMDeleteFunction(value.raw)),
                None => call!(self, LLVMInstructionEraseFromParent(value.raw)),
            }
        }
    }

    pub(super) fn value(&self, raw: Ref) -> Option<Value<'_>> {
        (!raw.is_null()).then_some(Value { module: self, raw })
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        call!(self, LLVMDisposeModule(self.raw));
    }
}
