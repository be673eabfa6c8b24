//! The environment.

use core::ffi::c_char;
use core::ptr::null_mut;

use crate::libc::string::{strlen, strncmp};
use crate::program;

/// The value of a variable that the host has given, or null.
pub unsafe extern "C" fn getenv(name: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string, and the host a list of them that ends with null.
    unsafe {
        let (len, mut list) = (strlen(name), program::environment());
        while len > 0 && !(*list).is_null() {
            if strncmp(*list, name, len) == 0 && *(*list).add(len) == b'=' as c_char {
                return (*list).add(len + 1);
            }
            list = list.add(1);
        }
        null_mut()
    }
}
