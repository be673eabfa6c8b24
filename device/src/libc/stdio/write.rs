//! Unformatted output, and the state of a stream.
//!
//! rustc must not inline the functions that write, since the builder looks for their calls.

use core::ffi::{c_char, c_int, c_void};

use wavelibc_wire::call::Op;

use super::{EOF, memory};
use crate::request::{Input, Request, in_parts};
use crate::transport::{Chosen, Transport};
use crate::{Stream, read_ahead, stdout};

/// # Safety
/// `text` is readable, and `stream` is as [`Transport::call`] needs it.
#[inline(always)]
unsafe fn write(stream: Stream, text: Input, newline: bool) -> i64 {
    let request = Request::on(stream, Op::Write);
    // SAFETY: the caller's promise.
    unsafe {
        request
            .number(0, newline.into())
            .input(0, text)
            .send()
            .value
    }
}

#[inline(always)]
pub(super) fn control(op: Op, stream: Stream, number: u32) -> c_int {
    // SAFETY: these operations have no pointer but the stream, which the transport checks.
    unsafe { Request::on(stream, op).number(0, number).send().value as c_int }
}

/// Writes `text` and a newline to standard output. Returns the number of bytes, or [`EOF`].
///
/// # Safety
/// `text` is a C string.
#[rustc_no_mir_inline]
pub unsafe extern "C" fn puts(text: *const c_char) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { write(stdout(), Input::c(text), true) as c_int }
}

/// Writes `text` to `stream`. Returns 1, as glibc does, or [`EOF`].
///
/// # Safety
/// `text` is a C string. Under `llvm-rpc`, `stream` is open.
#[rustc_no_mir_inline]
pub unsafe extern "C" fn fputs(text: *const c_char, stream: Stream) -> c_int {
    // SAFETY: the caller's promise.
    let written = unsafe { in_parts(text.cast(), None, |part| write(stream, part, false)) };
    written.map_or(EOF, |()| 1)
}

/// Writes the low byte of `character` to `stream`. Returns that byte, or [`EOF`].
#[allow(
    clippy::not_unsafe_ptr_arg_deref,
    reason = "a stream is only passed on"
)]
#[rustc_no_mir_inline]
pub extern "C" fn fputc(character: c_int, stream: Stream) -> c_int {
    let byte = character as u8;
    // SAFETY: `byte` outlives the call, which is made within `using`.
    let write = || unsafe { write(stream, Input::counted(&byte, 1), false) };
    let written = Chosen::using(stream, write);
    if written < 0 { EOF } else { byte.into() }
}

/// The same as [`fputc`].
#[rustc_no_mir_inline]
pub extern "C" fn putc(character: c_int, stream: Stream) -> c_int {
    fputc(character, stream)
}

/// [`fputc`] to standard output.
#[rustc_no_mir_inline]
pub extern "C" fn putchar(character: c_int) -> c_int {
    fputc(character, stdout())
}

/// Writes `count` items of `size` bytes. Returns how many have arrived.
///
/// # Safety
/// `items` points to `size * count` readable bytes. Under `llvm-rpc`, `stream` is open.
#[rustc_no_mir_inline]
pub unsafe extern "C" fn fwrite(
    items: *const c_void,
    size: usize,
    count: usize,
    stream: Stream,
) -> usize {
    if size == 0 || count == 0 {
        return 0;
    }
    let len = Some(size.saturating_mul(count));
    // SAFETY: the caller's promise.
    let written = unsafe { in_parts(items.cast(), len, |part| write(stream, part, false)) };
    written.map_or_else(|bytes| bytes / size, |()| count)
}

/// Waits until the host has written out `stream`, or every stream if it is null. Returns 0 or [`EOF`].
pub extern "C" fn fflush(stream: Stream) -> c_int {
    if !stream.is_null() {
        read_ahead::give_back(stream);
    }
    memory::copy_back(stream) | control(Op::Flush, stream, stream.is_null().into())
}

/// Not zero if a read or write of `stream` has failed, or if it is no open stream.
pub extern "C" fn ferror(stream: Stream) -> c_int {
    control(Op::Error, stream, 0)
}

/// Forgets that `stream` has failed or ended.
pub extern "C" fn clearerr(stream: Stream) {
    control(Op::ClearError, stream, 0);
}
