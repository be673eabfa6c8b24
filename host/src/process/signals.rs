//! Keeps our threads out of the way of the program's signals.

use std::{mem, ptr};

/// Threads that start meanwhile take none of the program's signals.
pub(super) fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: zeros are a valid set, and the calls only change this thread's mask.
    unsafe {
        let (mut all, mut before) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
        let result = work();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        result
    }
}
