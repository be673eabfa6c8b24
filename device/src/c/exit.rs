//! Ending the kernel.

use core::ffi::{c_char, c_int, c_uint};

use wavelibc_wire::call::Op;

use crate::request::{Ending, Input};
use crate::transport::{Chosen, Transport};

/// One copy for all callers: the end of a kernel need not be fast.
#[cold]
#[optimize(size)]
pub(crate) fn end_with(op: Op, status: c_int) -> ! {
    Chosen::end(Ending {
        number: status as u32,
        ..Ending::new(op)
    })
}

/// Ends the whole kernel with a failure, once everything printed so far has been written.
#[cfg_attr(feature = "c-symbols", unsafe(no_mangle))]
pub extern "C" fn abort() -> ! {
    end_with(Op::Abort, 0)
}

/// Runs the handlers of `atexit`, and ends the whole kernel with `status` once all output is written.
#[cfg_attr(feature = "c-symbols", unsafe(no_mangle))]
pub extern "C" fn exit(status: c_int) -> ! {
    crate::hooks::exit();
    crate::hooks::settle(crate::stream::stdin());
    end_with(Op::Exit, status)
}

/// What C's `assert` calls in glibc, musl and LLVM's libc: reports the failure and aborts.
///
/// # Safety
/// Each pointer is null or a C string.
#[cfg_attr(feature = "c-symbols", unsafe(no_mangle))]
#[optimize(size)]
pub unsafe extern "C" fn __assert_fail(
    condition: *const c_char,
    file: *const c_char,
    line: c_uint,
    function: *const c_char,
) -> ! {
    let bytes = |text: *const c_char| -> &[u8] {
        if text.is_null() {
            return &[];
        }
        // SAFETY: the caller passed a C string.
        unsafe { Input::c(text).bytes(Ending::MAX_TEXT as u32) }
    };
    Chosen::end(Ending {
        number: line,
        texts: [bytes(file), bytes(condition), bytes(function)],
        ..Ending::new(Op::Assert)
    })
}
