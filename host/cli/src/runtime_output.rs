//! Keeps a runtime's own text out of standard output.
//!
//! At every trap, which is also how `exit(0)` ends, HIP 7.2 describes the queue with C's `printf`.

use wavelibc_host::CodeObject;
use wavelibc_host::code_object::ParameterKind;

unsafe extern "C" {
    static mut stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
}

/// Sends C's standard output to standard error, unless the code prints through HIP's own `printf`.
/// No kernel may be running.
pub fn divert(code: &CodeObject) {
    let mut hidden = code.kernels().iter().flat_map(|kernel| &kernel.hidden_args);
    let prints_through_hip = hidden.any(|argument| {
        matches!(&argument.kind, ParameterKind::Other(kind) if kind == "hidden_hostcall_buffer" || kind == "hidden_printf_buffer")
    });
    if !prints_through_hip {
        // SAFETY: glibc lets a program set this variable, and a runtime reads it only for a kernel.
        unsafe { stdout = stderr };
    }
}
