//! What only a function or a variable has: linkage, and a variable's contents.

use super::Value;

/// The address space of global memory, on both vendors' GPUs.
pub const GLOBAL_SPACE: u32 = 1;
/// The address space of a workgroup's shared memory, on both vendors' GPUs.
pub const SHARED_SPACE: u32 = 3;
/// The address space of what no kernel changes, on AMD's.
pub const CONSTANT_SPACE: u32 = 4;
/// The address space of the stack, on AMD's.
pub const PRIVATE_SPACE: u32 = 5;

/// Numbers of `LLVMLinkage`.
pub(super) mod linkage {
    pub const EXTERNAL: i32 = 0;
    pub const APPENDING: i32 = 7;
    pub const INTERNAL: i32 = 8;
    pub const PRIVATE: i32 = 9;
    pub const EXTERNAL_WEAK: i32 = 12;
}

impl<'m> Value<'m> {
    pub(super) fn is_variable(self) -> bool {
        !call!(self, LLVMIsAGlobalVariable(self.raw)).is_null()
    }

    pub fn is_thread_local(self) -> bool {
        self.is_variable() && call!(self, LLVMIsThreadLocal(self.raw)) != 0
    }

    /// Whether this is a variable in a workgroup's shared memory, which a launch can supply.
    pub fn is_shared(self) -> bool {
        self.is_variable() && call!(self, LLVMGetPointerAddressSpace(self.ty().raw)) == SHARED_SPACE
    }

    /// Whether this is a function or a variable that another module can link with.
    pub fn is_exported(self) -> bool {
        self.linkage_if(false)
            .is_some_and(|linkage| ![linkage::INTERNAL, linkage::PRIVATE].contains(&linkage))
    }

    /// Whether this is a function or a variable that another module must define.
    pub fn is_imported(self) -> bool {
        self.linkage_if(true)
            .is_some_and(|linkage| linkage != linkage::EXTERNAL_WEAK)
    }

    fn linkage_if(self, is_declaration: bool) -> Option<i32> {
        let is_global = self.is_variable() || self.as_function().is_some();
        (is_global && (call!(self, LLVMIsDeclaration(self.raw)) != 0) == is_declaration)
            .then(|| call!(self, LLVMGetLinkage(self.raw)))
    }

    /// Hides it from other modules, so that it goes if this one does not use it.
    pub fn make_internal(self) {
        call!(self, LLVMSetLinkage(self.raw, linkage::INTERNAL));
    }

    pub fn make_exported(self) {
        call!(self, LLVMSetLinkage(self.raw, linkage::EXTERNAL));
    }

    /// Turns a thread-local variable into a hidden constant with its first value.
    pub fn make_template(self) {
        call!(self, LLVMSetThreadLocal(self.raw, 0));
        call!(self, LLVMSetGlobalConstant(self.raw, 1));
        self.make_internal();
    }

    /// A variable's first value, if this module defines it.
    pub fn initializer(self) -> Option<Value<'m>> {
        (self.module).value(call!(self, LLVMGetInitializer(self.raw)))
    }

    /// A variable's bytes.
    pub fn size(self) -> u64 {
        self.module
            .ty(call!(self, LLVMGlobalGetValueType(self.raw)))
            .size()
    }

    /// A variable's.
    pub fn alignment(self) -> u32 {
        let layout = call!(self, LLVMGetModuleDataLayout(self.module.raw));
        call!(self, LLVMPreferredAlignmentOfGlobal(layout, self.raw))
    }
}
