//! Ending the kernel.

use core::ffi::{c_char, c_int, c_uint};

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::ENOMEM;

use crate::errno::fail;
use crate::libc::signal::run_abort_handler;
use crate::libc::types::Handler;
use crate::parts::is_used;
use crate::program::{self, AT_QUICK_EXIT};
use crate::request::{Ending, Input};
use crate::transport::{Chosen, Transport};

/// One copy for all callers: the end of a kernel need not be fast.
#[cold]
#[optimize(size)]
fn end_with(op: Op, status: c_int) -> ! {
    Chosen::end(Ending {
        number: status as u32,
        ..Ending::new(op)
    })
}

/// Ends the whole kernel with a failure, once everything printed so far has been written.
pub extern "C" fn abort() -> ! {
    if is_used!(signals) {
        run_abort_handler();
    }
    end_with(Op::Abort, 0)
}

/// Runs the handlers of `atexit`, and ends the whole kernel with `status` once all output is written.
pub extern "C" fn exit(status: c_int) -> ! {
    program::finish();
    end_with(Op::Exit, status)
}

fn added(had_room: bool) -> c_int {
    if had_room { 0 } else { fail(ENOMEM, -1) }
}

/// Has `exit`, or the return from `main`, run a handler. Returns 0 or -1.
pub extern "C" fn atexit(handler: Handler) -> c_int {
    added(program::add_exit_handler(handler))
}

/// Has `quick_exit` run a handler. Returns 0 or -1.
/// Declared if `C >= 2011`.
pub extern "C" fn at_quick_exit(handler: Handler) -> c_int {
    added(AT_QUICK_EXIT.add(handler))
}

/// As `exit`, with the handlers of `at_quick_exit`.
/// Declared if `C >= 2011`.
pub extern "C" fn quick_exit(status: c_int) -> ! {
    AT_QUICK_EXIT.run_alone();
    end_with(Op::Exit, status)
}

/// As `exit`, with no handlers.
/// Declared if `C >= 1999`.
pub extern "C" fn _Exit(status: c_int) -> ! {
    end_with(Op::Exit, status)
}

/// What C's `assert` calls in glibc, musl and LLVM's libc: reports the failure and aborts.
///
/// # Safety
/// Each pointer is null or a C string.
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
