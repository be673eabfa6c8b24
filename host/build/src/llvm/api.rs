//! Loads libLLVM and binds its functions.

use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::sync::OnceLock;
use std::{mem, ptr, slice};

use wavelibc_llvm::Library;

use crate::Error;
use crate::toolchain::settings;

/// The declarations. Only their types are used, so nothing is linked.
pub(super) mod sys {
    pub use llvm_sys::bit_writer::*;
    pub use llvm_sys::comdat::*;
    pub use llvm_sys::core::*;
    pub use llvm_sys::debuginfo::*;
    pub use llvm_sys::ir_reader::*;
    pub use llvm_sys::linker::*;
    pub use llvm_sys::support::*;
    pub use llvm_sys::target::*;
    pub use llvm_sys::target_machine::*;
    pub use llvm_sys::transforms::pass_builder::*;
}

/// The release that those declarations are for.
pub const MAJOR: u32 = 22;

static LIBRARY: OnceLock<&'static Library> = OnceLock::new();

/// Proof that LLVM is loaded.
#[derive(Clone, Copy)]
pub struct Loaded(());

/// Loads the LLVM in `sysroot`, or the system's for a distribution's Rust.
pub fn load(sysroot: &Path) -> Result<Loaded, Error> {
    static SET_UP: OnceLock<()> = OnceLock::new();
    let library = Library::find(MAJOR..=MAJOR, [sysroot.to_owned()]).ok_or_else(|| {
        Error::Toolchain(format!(
            "found no libLLVM {MAJOR} in {} or on the system: kernels need a Rust that is linked \
             with LLVM as a shared library, as rustup's is",
            sysroot.display()
        ))
    })?;
    LIBRARY.get_or_init(|| library);
    SET_UP.get_or_init(set_up);
    Ok(Loaded(()))
}

fn set_up() {
    // Otherwise reading a module verifies it, and ends the process over what clang writes for a
    // thread-local variable. `rust-lld` verifies it after the passes.
    let options = ["wavelibc", "-disable-auto-upgrade-debug-info"];
    // NVIDIA's code is partly optimised in this process.
    let options = (options.iter().chain(settings::OPTIMISER))
        .map(|&option| CString::new(option).expect("it has no NUL"));
    let options: Vec<CString> = options.collect();
    let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
    call!(LLVMParseCommandLineOptions(
        options.len() as i32,
        options.as_ptr(),
        ptr::null()
    ));
    call!(LLVMInitializeNVPTXTargetInfo());
    call!(LLVMInitializeNVPTXTarget());
    call!(LLVMInitializeNVPTXTargetMC());
}

/// The function of this name, whose address is kept in `address`.
///
/// # Safety
/// `F` is its type. The closure only names that type, and is never called.
pub(super) unsafe fn bound<F: Copy>(address: &OnceLock<usize>, name: &str, _: impl Fn() -> F) -> F {
    let address = address.get_or_init(|| {
        let library = LIBRARY.get().expect("a context needs `Loaded`");
        // SAFETY: an address has the size of a `usize`.
        unsafe { library.function(name) }.expect("LLVM's C interface has it")
    });
    // SAFETY: the caller's promise.
    unsafe { mem::transmute_copy(address) }
}

/// Copies a message that LLVM has allocated, and frees it.
pub(super) fn take_message(message: *mut c_char) -> String {
    // SAFETY: LLVM's messages are C strings.
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
    call!(LLVMDisposeMessage(message));
    text
}

/// Copies bytes that LLVM has just pointed at.
pub(super) fn copied(start: *const c_char, len: usize) -> Vec<u8> {
    if len == 0 {
        return Vec::new();
    }
    // SAFETY: LLVM gave both, and the owner of the bytes is still borrowed.
    unsafe { slice::from_raw_parts(start.cast(), len) }.to_vec()
}

pub(super) fn copied_text(start: *const c_char, len: usize) -> String {
    String::from_utf8_lossy(&copied(start, len)).into_owned()
}

/// Follows a list that ends with a null handle.
pub(super) fn list<T>(
    first: *mut T,
    next: impl Fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |handle: *mut T| (!handle.is_null()).then_some(handle);
    std::iter::successors(present(first), move |&handle| present(next(handle)))
}
