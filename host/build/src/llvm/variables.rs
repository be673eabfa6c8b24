//! Adds variables to a module.

use std::ffi::CString;

use llvm_sys::LLVMLinkage::{LLVMAppendingLinkage, LLVMInternalLinkage};
use llvm_sys::LLVMVisibility::LLVMProtectedVisibility;
use llvm_sys::prelude::LLVMValueRef;

use super::symbol::{CONSTANT_SPACE, GLOBAL_SPACE, SHARED_SPACE};
use super::{Module, Value};

/// LLVM's list of what neither it nor the linker may delete.
const USED: &str = "llvm.used";

impl Module<'_> {
    /// Adds a variable in shared memory, and gives a generic pointer to it. One with no size is the
    /// memory that a launch asks for.
    pub fn add_shared(&self, size: Option<u64>, align: u32) -> Value<'_> {
        let ty = call!(LLVMArrayType2(self.integer_type(8).raw, size.unwrap_or(0)));
        let name = c"wavelibc_shared".as_ptr();
        let raw = call!(LLVMAddGlobalInAddressSpace(
            self.raw,
            ty,
            name,
            SHARED_SPACE
        ));
        call!(LLVMSetAlignment(raw, align));
        if size.is_some() {
            call!(LLVMSetInitializer(raw, self.ty(ty).poison().raw));
            call!(LLVMSetLinkage(raw, LLVMInternalLinkage));
        }
        let raw = call!(LLVMConstAddrSpaceCast(raw, self.pointer_type().raw));
        Value { module: self, raw }
    }

    /// Adds a constant, and gives a generic pointer to it.
    pub fn add_constant(&self, bytes: &[u8], align: u32) -> Value<'_> {
        self.as_generic(self.add_bytes(bytes, align, GLOBAL_SPACE))
    }

    /// Adds a variable that starts as zeros, and gives a generic pointer to it.
    pub fn add_zeros(&self, len: u64, align: u32) -> Value<'_> {
        let variable = self.add_bytes(&vec![0; len as usize], align, GLOBAL_SPACE);
        call!(LLVMSetGlobalConstant(variable.raw, 0));
        self.as_generic(variable)
    }

    /// Adds a constant that AMD's scalar unit can read.
    pub fn add_scalar_constant(&self, bytes: &[u8], align: u32) -> Value<'_> {
        self.add_bytes(bytes, align, CONSTANT_SPACE)
    }

    /// Adds an exported constant, which AMD's scalar unit can read.
    pub fn add_table(&self, name: &str, bytes: &[u8]) -> Value<'_> {
        let table = self.add_bytes(bytes, 4, CONSTANT_SPACE);
        table.rename(name);
        table.make_exported();
        call!(LLVMSetVisibility(table.raw, LLVMProtectedVisibility));
        table
    }

    /// Adds bytes that reach the file though nothing uses them, in this section if it has any.
    pub fn add_kept(&mut self, bytes: &[u8], section: &str) {
        let variable = self.add_bytes(bytes, 1, GLOBAL_SPACE);
        let section = CString::new(section).expect("a section's name has no NUL");
        call!(LLVMSetSection(variable.raw, section.as_ptr()));

        let old = self.symbol(USED);
        let before = old.and_then(Value::initializer).map(Value::parts);
        let kept = before.into_iter().flatten().chain([variable]);
        let kept: Vec<_> = kept.map(|each| self.as_generic(each).raw).collect();
        // An array cannot grow. Nothing else can hold the old one: `self` is ours alone.
        old.inspect(|old| call!(LLVMDeleteGlobal(old.raw)));
        let (element, len) = (self.pointer_type().raw, kept.len() as u64);
        let list = self.add_variable(
            call!(LLVMConstArray2(element, kept.as_ptr().cast_mut(), len)),
            GLOBAL_SPACE,
        );
        list.rename(USED);
        call!(LLVMSetLinkage(list.raw, LLVMAppendingLinkage));
        call!(LLVMSetSection(list.raw, c"llvm.metadata".as_ptr()));
    }

    fn add_bytes(&self, bytes: &[u8], align: u32, space: u32) -> Value<'_> {
        let variable = self.add_variable(
            call!(LLVMConstStringInContext2(
                self.context.raw,
                bytes.as_ptr().cast(),
                bytes.len(),
                1
            )),
            space,
        );
        call!(LLVMSetGlobalConstant(variable.raw, 1));
        call!(LLVMSetAlignment(variable.raw, align));
        variable.make_internal();
        variable
    }

    fn add_variable(&self, contents: LLVMValueRef, space: u32) -> Value<'_> {
        let (ty, name) = (call!(LLVMTypeOf(contents)), c"wavelibc_bytes");
        let raw = call!(LLVMAddGlobalInAddressSpace(
            self.raw,
            ty,
            name.as_ptr().cast(),
            space
        ));
        call!(LLVMSetInitializer(raw, contents));
        Value { module: self, raw }
    }

    fn as_generic<'m>(&'m self, constant: Value<'m>) -> Value<'m> {
        let generic = self.pointer_type().raw;
        constant.other(call!(LLVMConstPointerCast(constant.raw, generic)))
    }

    /// A generic pointer that holds this number.
    pub fn address(&self, number: u64) -> Value<'_> {
        let (number, generic) = (self.integer_type(64).constant(number), self.pointer_type());
        number.other(call!(LLVMConstIntToPtr(number.raw, generic.raw)))
    }
}
