//! Adds variables to a module.

use std::ffi::CString;

use super::api::Ref;
use super::symbol::{CONSTANT_SPACE, GLOBAL_SPACE, SHARED_SPACE, linkage};
use super::{Module, Value};

/// LLVM's list of what neither it nor the linker may delete.
const USED: &str = "llvm.used";

impl Module<'_> {
    /// Adds a variable in shared memory, and gives a generic pointer to it. One with no size is the
    /// memory that a launch asks for.
    pub fn add_shared(&self, size: Option<u64>, align: u32) -> Value<'_> {
        let ty = call!(
            self,
            LLVMArrayType2(self.integer_type(8).raw, size.unwrap_or(0))
        );
        let name = c"wavelibc_shared".as_ptr();
        let raw = call!(
            self,
            LLVMAddGlobalInAddressSpace(self.raw, ty, name, SHARED_SPACE)
        );
        call!(self, LLVMSetAlignment(raw, align));
        if size.is_some() {
            call!(self, LLVMSetInitializer(raw, self.ty(ty).poison().raw));
            call!(self, LLVMSetLinkage(raw, linkage::INTERNAL));
        }
        let raw = call!(self, LLVMConstAddrSpaceCast(raw, self.pointer_type().raw));
        Value { module: self, raw }
    }

    /// Adds a constant, and gives a generic pointer to it.
    pub fn add_constant(&self, bytes: &[u8], align: u32) -> Value<'_> {
        self.as_generic(self.add_bytes(bytes, align, GLOBAL_SPACE))
    }

    /// Adds a variable that starts as zeros, and gives a generic pointer to it.
    pub fn add_zeros(&self, len: u64, align: u32) -> Value<'_> {
        let variable = self.add_bytes(&vec![0; len as usize], align, GLOBAL_SPACE);
        call!(self, LLVMSetGlobalConstant(variable.raw, 0));
        self.as_generic(variable)
    }

    /// Adds an exported constant, which AMD's scalar unit can read.
    pub fn add_table(&self, name: &str, bytes: &[u8]) -> Value<'_> {
        let table = self.add_bytes(bytes, 4, CONSTANT_SPACE);
        table.rename(name);
        table.make_exported();
        // The number of `LLVMProtectedVisibility`.
        call!(self, LLVMSetVisibility(table.raw, 2));
        table
    }

    /// Adds bytes that reach the file though nothing uses them, in this section if it has any.
    pub fn add_kept(&mut self, bytes: &[u8], section: &str) {
        let variable = self.add_bytes(bytes, 1, GLOBAL_SPACE);
        let section = CString::new(section).expect("a section's name has no NUL");
        call!(self, LLVMSetSection(variable.raw, section.as_ptr()));

        let old = self.symbol(USED);
        let before = old.and_then(Value::initializer).map(Value::parts);
        let kept = before.into_iter().flatten().chain([variable]);
        let kept: Vec<_> = kept.map(|each| self.as_generic(each).raw).collect();
        // An array cannot grow. Nothing else can hold the old one: `self` is ours alone.
        old.inspect(|old| call!(self, LLVMDeleteGlobal(old.raw)));
        let (element, len) = (self.pointer_type().raw, kept.len() as u64);
        let list = self.add_variable(
            call!(self, LLVMConstArray2(element, kept.as_ptr(), len)),
            GLOBAL_SPACE,
        );
        list.rename(USED);
        call!(self, LLVMSetLinkage(list.raw, linkage::APPENDING));
        call!(self, LLVMSetSection(list.raw, c"llvm.metadata".as_ptr()));
    }

    fn add_bytes(&self, bytes: &[u8], align: u32, space: u32) -> Value<'_> {
        let variable = self.add_variable(
            call!(
                self,
                LLVMConstStringInContext2(self.context.raw, bytes.as_ptr(), bytes.len(), 1)
            ),
            space,
        );
        call!(self, LLVMSetGlobalConstant(variable.raw, 1));
        call!(self, LLVMSetAlignment(variable.raw, align));
        variable.make_internal();
        variable
    }

    fn add_variable(&self, contents: Ref, space: u32) -> Value<'_> {
        let (ty, name) = (call!(self, LLVMTypeOf(contents)), c"wavelibc_bytes");
        let raw = call!(
            self,
            LLVMAddGlobalInAddressSpace(self.raw, ty, name.as_ptr(), space)
        );
        call!(self, LLVMSetInitializer(raw, contents));
        Value { module: self, raw }
    }

    fn as_generic<'m>(&'m self, constant: Value<'m>) -> Value<'m> {
        let generic = self.pointer_type().raw;
        constant.other(call!(self, LLVMConstPointerCast(constant.raw, generic)))
    }

    /// A generic pointer that holds this number.
    pub fn address(&self, number: u64) -> Value<'_> {
        let (number, generic) = (self.integer_type(64).constant(number), self.pointer_type());
        number.other(call!(self, LLVMConstIntToPtr(number.raw, generic.raw)))
    }
}
