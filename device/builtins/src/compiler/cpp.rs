//! What C++ calls on its own: `new`, `delete`, and the entry of a pure virtual function.

use core::ffi::c_void;

use crate::bridge::abort;
use crate::libc::stdlib::{aligned_alloc, free, malloc};

/// Nothing can catch `std::bad_alloc`. The heap has said that it is full.
fn checked(block: *mut c_void) -> *mut c_void {
    if block.is_null() { abort() } else { block }
}

/// Defines one function under each of its mangled names: for an object, for an array, and so on.
macro_rules! operators {
    ($($($name:literal)+: $parameters:tt -> $result:ty $body:block)*) => {$($(
        const _: () = {
            #[unsafe(export_name = $name)]
            unsafe extern "C" fn operator $parameters -> $result $body
        };
    )+)*};
}

operators! {
    "_Znwm" "_Znam": (size: usize) -> *mut c_void { checked(malloc(size)) }
    "_ZnwmSt11align_val_t" "_ZnamSt11align_val_t": (size: usize, alignment: usize) -> *mut c_void {
        checked(aligned_alloc(alignment, size))
    }
    "_ZdlPv" "_ZdaPv": (block: *mut c_void) -> () {
        // SAFETY: the caller has finished with the block.
        unsafe { free(block) }
    }
    "_ZdlPvm" "_ZdaPvm" "_ZdlPvSt11align_val_t" "_ZdaPvSt11align_val_t": (block: *mut c_void, _size: usize) -> () {
        // SAFETY: the caller has finished with the block.
        unsafe { free(block) }
    }
    "_ZdlPvmSt11align_val_t" "_ZdaPvmSt11align_val_t": (block: *mut c_void, _size: usize, _alignment: usize) -> () {
        // SAFETY: the caller has finished with the block.
        unsafe { free(block) }
    }
    "__cxa_pure_virtual": () -> () { abort() }
}
