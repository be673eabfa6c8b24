//! What only a function or a variable has: linkage, and a variable's contents.

use llvm_sys::LLVMLinkage::{self, *};

use super::Value;

/// The address space of global memory, on both vendors' GPUs.
pub const GLOBAL_SPACE: u32 = 1;
/// The address space of a workgroup's shared memory, on both vendors' GPUs.
pub const SHARED_SPACE: u32 = 3;
/// The address space of what no kernel changes, on AMD's.
pub const CONSTANT_SPACE: u32 = 4;
/// The address space of the stack, on AMD's.
pub const PRIVATE_SPACE: u32 = 5;

impl<'m> Value<'m> {
    pub fn is_variable(self) -> bool {
        !call!(LLVMIsAGlobalVariable(self.raw)).is_null()
    }

    pub fn is_thread_local(self) -> bool {
        self.is_variable() && call!(LLVMIsThreadLocal(self.raw)) != 0
    }

    /// Whether this is a variable in a workgroup's shared memory, which a launch can supply.
    pub fn is_shared(self) -> bool {
        self.is_variable() && call!(LLVMGetPointerAddressSpace(self.ty().raw)) == SHARED_SPACE
    }

    /// Whether this is a function or a variable that another module can link with.
    pub fn is_exported(self) -> bool {
        self.linkage_if(false)
            .is_some_and(|linkage| ![LLVMInternalLinkage, LLVMPrivateLinkage].contains(&linkage))
    }

    /// Whether this is a function or a variable that another module must define.
    pub fn is_imported(self) -> bool {
        self.linkage_if(true)
            .is_some_and(|linkage| linkage != LLVMExternalWeakLinkage)
    }

    fn linkage_if(self, is_declaration: bool) -> Option<LLVMLinkage> {
        let is_global = !call!(LLVMIsAGlobalValue(self.raw)).is_null();
        (is_global && (call!(LLVMIsDeclaration(self.raw)) != 0) == is_declaration)
            .then(|| call!(LLVMGetLinkage(self.raw)))
    }

    /// Hides it from other modules, so that it goes if this one does not use it.
    pub fn make_internal(self) {
        call!(LLVMSetLinkage(self.raw, LLVMInternalLinkage));
    }

    /// Whether another module's definition would take this one's place.
    pub fn is_weak(self) -> bool {
        let weak = [
            LLVMWeakAnyLinkage,
            LLVMWeakODRLinkage,
            LLVMLinkOnceAnyLinkage,
            LLVMLinkOnceODRLinkage,
        ];
        self.linkage_if(false)
            .is_some_and(|linkage| weak.contains(&linkage))
    }

    /// Lets another module's definition take the place of a plain one.
    pub fn make_weak(self) {
        if self.linkage_if(false) == Some(LLVMExternalLinkage) {
            call!(LLVMSetLinkage(self.raw, LLVMWeakAnyLinkage));
        }
    }

    /// Gives its uses to another function or variable, which may lie in another address space.
    pub fn redirect_to(self, other: Value<'m>) {
        self.replace_with(self.other(call!(LLVMConstPointerCast(other.raw, self.ty().raw))));
    }

    pub fn make_exported(self) {
        call!(LLVMSetLinkage(self.raw, LLVMExternalLinkage));
    }

    /// Turns a thread-local variable into a hidden constant with its first value.
    pub fn make_template(self) {
        call!(LLVMSetThreadLocal(self.raw, 0));
        call!(LLVMSetGlobalConstant(self.raw, 1));
        self.make_internal();
    }

    /// A variable's first value, if this module defines it.
    pub fn initializer(self) -> Option<Value<'m>> {
        (self.module).value(call!(LLVMGetInitializer(self.raw)))
    }

    /// A variable's bytes.
    pub fn size(self) -> u64 {
        self.module
            .ty(call!(LLVMGlobalGetValueType(self.raw)))
            .size()
    }

    /// A variable's.
    pub fn alignment(self) -> u32 {
        let layout = call!(LLVMGetModuleDataLayout(self.module.raw));
        call!(LLVMPreferredAlignmentOfGlobal(layout, self.raw))
    }

    /// What this alias stands for.
    pub fn aliased(self) -> Value<'m> {
        self.other(call!(LLVMAliasGetAliasee(self.raw)))
    }

    /// Whether this definition is a copy for the optimiser, of one that another module has.
    pub fn is_available_elsewhere(self) -> bool {
        self.linkage_if(false) == Some(LLVMAvailableExternallyLinkage)
    }

    /// Leaves its definition to another module.
    pub fn make_available_elsewhere(self) {
        call!(LLVMSetLinkage(self.raw, LLVMAvailableExternallyLinkage));
        call!(LLVMSetComdat(self.raw, std::ptr::null_mut()));
    }
}
