//! `flockfile` and its kin. Each call is atomic anyway, so the locks only keep their holders apart.

use core::ffi::c_int;

use wavelibc_wire::input::{WINDOWS, window_of};

use super::{fgetc, fputc, getchar, putchar};
use crate::Stream;
use crate::libc::lock::Lock;

/// No two open streams have the same window.
static LOCKS: [Lock; WINDOWS as usize] = [const { Lock::new() }; _];

fn lock_of(stream: Stream) -> &'static Lock {
    &LOCKS[window_of(stream.addr() as u32)]
}

/// Takes a stream's lock, which its holder may take again.
/// Declared if `THREADS`.
pub extern "C" fn flockfile(stream: Stream) {
    lock_of(stream).take();
}

/// Takes it if it is free. Returns 0 if so.
/// Declared if `THREADS`.
pub extern "C" fn ftrylockfile(stream: Stream) -> c_int {
    (!lock_of(stream).try_take()).into()
}

/// Gives it back once.
/// Declared if `THREADS`.
pub extern "C" fn funlockfile(stream: Stream) {
    lock_of(stream).give_back();
}

/// The same as `getc`.
/// Declared if `THREADS`.
pub extern "C" fn getc_unlocked(stream: Stream) -> c_int {
    fgetc(stream)
}

/// The same as `getchar`.
/// Declared if `THREADS`.
pub extern "C" fn getchar_unlocked() -> c_int {
    getchar()
}

/// The same as `putc`.
/// Declared if `THREADS`.
pub extern "C" fn putc_unlocked(character: c_int, stream: Stream) -> c_int {
    fputc(character, stream)
}

/// The same as `putchar`.
/// Declared if `THREADS`.
pub extern "C" fn putchar_unlocked(character: c_int) -> c_int {
    putchar(character)
}
