//! Turns Ctrl-C and termination into a request to stop, so that output can still be drained.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);
static IMPATIENT: AtomicBool = AtomicBool::new(false);

/// Returns the flag that SIGINT and SIGTERM set. One that comes a second or more after the first
/// ends the process, in case the drain is stuck on a reader that has stopped.
pub fn catch() -> &'static AtomicBool {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGALRM] {
        // SAFETY: `handle` uses only atomics and async-signal-safe calls.
        unsafe { libc::signal(signal, handle as *const () as libc::sighandler_t) };
    }
    &REQUESTED
}

extern "C" fn handle(signal: libc::c_int) {
    if !REQUESTED.swap(true, Ordering::Relaxed) {
        // Some callers signal both the process and its group, which is still one request.
        // SAFETY: `alarm` is async-signal-safe, and nothing else here uses the timer.
        unsafe { libc::alarm(1) };
    } else if signal == libc::SIGALRM {
        IMPATIENT.store(true, Ordering::Relaxed);
    } else if IMPATIENT.load(Ordering::Relaxed) {
        // SAFETY: `_exit` is async-signal-safe.
        unsafe { libc::_exit(1) };
    }
}
