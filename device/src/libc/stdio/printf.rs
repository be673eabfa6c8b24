//! The `printf` family.

use core::ffi::{VaList, c_char, c_int};

use wavelibc_wire::call::Op;

use super::block;
use crate::request::Request;
use crate::{Stream, stdout};

/// Prints to standard output. Returns the number of bytes, or -1.
///
/// # Safety
/// `format` is a C string, and the arguments are those that it names. Under `llvm-rpc`, a stream
/// that is passed to [`fprintf()`] or [`vfprintf`] is open.
pub unsafe extern "C" fn printf(format: *const c_char, arguments: ...) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { vprintf(format, arguments) }
}

/// Prints to `stream`. Returns the number of bytes, or -1.
///
/// # Safety
/// As for [`printf()`].
pub unsafe extern "C" fn fprintf(stream: Stream, format: *const c_char, arguments: ...) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { vfprintf(stream, format, arguments) }
}

/// [`printf()`] with a `va_list`.
///
/// # Safety
/// As for [`printf()`].
#[cfg(not(all(target_arch = "nvptx64", feature = "cuda-vprintf")))]
pub unsafe extern "C" fn vprintf(format: *const c_char, arguments: VaList) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { vfprintf(stdout(), format, arguments) }
}

/// CUDA's own `vprintf`, which needs no server and returns the number of arguments.
///
/// # Safety
/// As for [`printf()`].
#[cfg(all(target_arch = "nvptx64", feature = "cuda-vprintf"))]
pub unsafe extern "C" fn vprintf(format: *const c_char, arguments: VaList) -> c_int {
    unsafe extern "C" {
        // The builder gives it the driver's name, once a program's `vprintf` has become this one.
        #[link_name = "__wavelibc_driver_vprintf"]
        fn cuda_vprintf(format: *const c_char, arguments: *const u8) -> c_int;
    }
    if cfg!(feature = "no-print") {
        // SAFETY: the caller's promise.
        return unsafe { vfprintf(stdout(), format, arguments) };
    }
    // SAFETY: the caller's promise, and CUDA reads the same naturally aligned block.
    unsafe { cuda_vprintf(format, block(arguments)) }
}

/// [`fprintf()`] with a `va_list`.
///
/// # Safety
/// As for [`printf()`].
pub unsafe extern "C" fn vfprintf(
    stream: Stream,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    let request = Request::on(stream, Op::Print);
    // SAFETY: the caller's promise.
    unsafe { request.varargs(format, block(arguments)).send().value as c_int }
}

/// Formats into `buffer`: at most `size` bytes, the NUL included. Returns the length that the whole
/// text has, or -1.
/// Declared if `C >= 1999 || XOPEN >= 500`.
///
/// # Safety
/// As for [`printf()`], and `buffer` has room for `size` bytes.
pub unsafe extern "C" fn snprintf(
    buffer: *mut c_char,
    size: usize,
    format: *const c_char,
    arguments: ...
) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { vsnprintf(buffer, size, format, arguments) }
}

/// Formats into `buffer`. Returns the length without the NUL, or -1.
///
/// # Safety
/// As for [`printf()`], and `buffer` has room for the text and a NUL.
pub unsafe extern "C" fn sprintf(
    buffer: *mut c_char,
    format: *const c_char,
    arguments: ...
) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { vsprintf(buffer, format, arguments) }
}

/// [`sprintf`] with a `va_list`.
///
/// # Safety
/// As for [`sprintf`].
pub unsafe extern "C" fn vsprintf(
    buffer: *mut c_char,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    // SAFETY: only the text and its NUL are written, for which the caller has room.
    unsafe { vsnprintf(buffer, usize::MAX, format, arguments) }
}

/// [`snprintf`] with a `va_list`.
/// Declared if `C >= 1999 || XOPEN >= 500`.
///
/// # Safety
/// As for [`snprintf`].
pub unsafe extern "C" fn vsnprintf(
    buffer: *mut c_char,
    size: usize,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    let request = Request::new(Op::Format).varargs(format, block(arguments));
    // SAFETY: the caller's promise. The NUL goes after no more than `size - 1` bytes.
    unsafe {
        let answer = request.output(buffer, size.saturating_sub(1)).send();
        if size > 0 {
            buffer.add(answer.len as usize).write(0);
        }
        answer.value as c_int
    }
}
