//! `<errno.h>`, and the texts of its numbers.

mod numbers;

use core::ffi::{c_char, c_int};

pub use self::numbers::*;
use crate::libc::writer::Writer;

/// The address of this thread's `errno`.
pub extern "C" fn __errno_location() -> *mut c_int {
    #[cfg(gpu)]
    crate::parts::uses!(errno);
    crate::errno::location()
}

/// This thread's `errno`.
#[inline]
pub fn errno() -> c_int {
    // SAFETY: the address is that of a variable of this thread's.
    unsafe { *__errno_location() }
}

/// Sets this thread's `errno`.
#[inline]
pub fn set_errno(number: c_int) {
    // SAFETY: the address is that of a variable of this thread's.
    unsafe { *__errno_location() = number }
}

pub(crate) fn is_known(number: c_int) -> bool {
    number == 0 || (numbers::STARTS.get(number as usize)).is_some_and(|&start| start != 0)
}

/// The text for `number`. An unknown one's is made in `spare`.
pub(crate) fn text(number: c_int, spare: &mut [u8; 32]) -> *const c_char {
    match numbers::STARTS.get(number as usize) {
        Some(&start) if is_known(number) => {
            numbers::TEXTS.as_ptr().wrapping_add(start.into()).cast()
        }
        _ => {
            let mut out = Writer::new(spare);
            out.text(b"Unknown error ");
            out.number(number, 1, 0);
            out.text(b"\0");
            spare.as_ptr().cast()
        }
    }
}
