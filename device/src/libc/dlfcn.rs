//! `<dlfcn.h>`. A code object is whole when it is linked.

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

use super::ENOSYS;
use super::host::unsupported;
use crate::per_thread::per_thread;

constants! {
    /// A flag of `dlopen`.
    c_int: RTLD_LAZY = 1, RTLD_NOW = 2, RTLD_LOCAL = 0, RTLD_GLOBAL = 0x100;
}

/// Replaces whether this thread has an error for `dlerror`.
fn replace_error(has_one: bool) -> bool {
    // SAFETY: the variable is this thread's.
    unsafe { per_thread!(bool = false).replace(has_one) }
}

fn refuse() -> *mut c_void {
    replace_error(true);
    unsupported(
        "dlopen or dlsym has failed: a kernel cannot load code",
        ENOSYS,
        null_mut(),
    )
}

/// Fails.
pub extern "C" fn dlopen(_path: *const c_char, _flags: c_int) -> *mut c_void {
    refuse()
}

/// Fails.
pub extern "C" fn dlsym(_library: *mut c_void, _name: *const c_char) -> *mut c_void {
    refuse()
}

/// Fails.
pub extern "C" fn dlclose(_library: *mut c_void) -> c_int {
    replace_error(true);
    -1
}

/// Why the last of those has failed, or null.
pub extern "C" fn dlerror() -> *mut c_char {
    match replace_error(false) {
        true => c"a kernel cannot load code".as_ptr().cast_mut(),
        false => null_mut(),
    }
}
