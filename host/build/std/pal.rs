//! The root of the layer: the C functions that it stands on, and the start and end of a program.

pub mod c;
pub mod os;

use crate::io;

/// # Safety
/// They are `main`'s.
pub unsafe fn init(count: isize, arguments: *const *const u8, _sigpipe: u8) {
    crate::sys::args::keep(count as usize, arguments);
}

pub unsafe fn cleanup() {}

pub fn unsupported<T>() -> io::Result<T> {
    Err(unsupported_err())
}

pub fn unsupported_err() -> io::Error {
    io::Error::UNSUPPORTED_PLATFORM
}

pub fn abort_internal() -> ! {
    c::abort()
}
