//! `<errno.h>`, and the texts of its numbers.

mod numbers;

use core::cell::Cell;
use core::ffi::{c_char, c_int};

use crate::writer::Writer;

#[thread_local]
static ERRNO: Cell<c_int> = Cell::new(0);

/// The address of this thread's `errno`.
#[unsafe(no_mangle)]
pub extern "C" fn __errno_location() -> *mut c_int {
    ERRNO.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_on_error(number: u32) {
    ERRNO.set(number as c_int);
}

/// The text for `number`. An unknown one's is made in `spare`.
pub fn text(number: c_int, spare: &mut [u8; 32]) -> *const c_char {
    match numbers::STARTS.get(number as usize) {
        Some(&start) if start != 0 || number == 0 => {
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
