//! Tells the rest of the libc what has happened here.
//!
//! The builder deletes each call unless the program uses the part that listens.

use crate::Stream;

// SAFETY: the builder defines them so, and they have no precondition.
#[cfg(wavelibc_builder)]
unsafe extern "C" {
    safe fn __wavelibc_hook_error(number: u32);
    safe fn __wavelibc_hook_exit();
    safe fn __wavelibc_hook_settle(stream: Stream);
}

/// Sets `errno`, unless the number is 0.
#[inline(always)]
pub fn error(_number: u32) {
    #[cfg(wavelibc_builder)]
    if _number != 0 {
        __wavelibc_hook_error(_number);
    }
}

/// Runs the handlers of `atexit`.
#[inline(always)]
pub fn exit() {
    #[cfg(wavelibc_builder)]
    __wavelibc_hook_exit();
}

/// Gives the host back what `getc` has read ahead.
#[inline(always)]
pub fn settle(_stream: Stream) {
    #[cfg(wavelibc_builder)]
    __wavelibc_hook_settle(_stream);
}
