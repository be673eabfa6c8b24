//! What `wavelibc flags --hip` links into a whole HIP program. The command embeds this file through a link.

#![no_std]
#![feature(c_variadic)]

use core::ffi::{VaList, c_char, c_int, c_uint};
use core::mem::transmute;

/// Tells the host that each argument has 8 bytes.
#[unsafe(export_name = "__wavelibc_argument_slots")]
static mut HAS_SLOTS: u8 = 1;

/// `hip_printf.h` calls it.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_printf(format: *const c_char, slots: *const u64) -> c_int {
    // SAFETY: a `va_list` is a pointer to the arguments, and the host knows how these lie.
    unsafe { wavelibc::vprintf(format, transmute::<*const u64, VaList>(slots)) }
}

/// A call without arguments comes here.
#[unsafe(no_mangle)]
unsafe extern "C" fn printf(format: *const c_char, _: ...) -> c_int {
    // SAFETY: the format takes no argument.
    unsafe { __wavelibc_printf(format, core::ptr::null()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __assert_fail(
    condition: *const c_char,
    file: *const c_char,
    line: c_uint,
    function: *const c_char,
) -> ! {
    // SAFETY: they are C strings.
    unsafe { wavelibc::__assert_fail(condition, file, line, function) }
}
