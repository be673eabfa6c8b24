//! Where `errno` is. A program that never reads it has none.

use core::ffi::c_int;

/// The address of this thread's `errno`. On the CPU it is the system's, which some functions set.
#[inline(always)]
pub fn location() -> *mut c_int {
    #[cfg(gpu)]
    return crate::per_thread::per_thread!(c_int = 0);
    #[cfg(not(gpu))]
    {
        // SAFETY: glibc and musl declare it so, and it has no precondition.
        unsafe extern "C" {
            safe fn __errno_location() -> *mut c_int;
        }
        __errno_location()
    }
}

/// Sets `errno`, unless the number is 0.
#[inline(always)]
pub fn report(number: u32) {
    #[cfg(gpu)]
    if !crate::parts::is_used!(errno) {
        return;
    }
    if number != 0 {
        // SAFETY: the address is that of a variable of this thread's.
        unsafe { *location() = number as c_int }
    }
}

/// Sets `errno`, and gives the function's error value.
#[inline(always)]
pub fn fail<T>(number: u32, value: T) -> T {
    report(number);
    value
}
