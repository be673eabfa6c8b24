//! `<sys/wait.h>`. A kernel has no children.

use core::ffi::c_int;

use crate::errno::fail;
use crate::libc::{ECHILD, pid_t};

constants! {
    /// A flag of `waitpid`.
    c_int: WNOHANG = 1, WUNTRACED = 2;
}

/// Gives -1 and `ECHILD`.
pub extern "C" fn wait(status: *mut c_int) -> pid_t {
    waitpid(-1, status, 0)
}

/// The same.
pub extern "C" fn waitpid(_child: pid_t, _status: *mut c_int, _flags: c_int) -> pid_t {
    fail(ECHILD as u32, -1)
}
