//! `<sched.h>`.

use core::ffi::c_int;

/// Lets other waves run for a moment. Returns 0.
pub extern "C" fn sched_yield() -> c_int {
    crate::arch::pause();
    0
}
