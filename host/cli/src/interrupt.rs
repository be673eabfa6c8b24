//! Turns Ctrl-C, termination and a hang-up into a request to stop, so that output can still be drained.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);
static IMPATIENT: AtomicBool = AtomicBool::new(false);

/// What a closed terminal and job schedulers send. `nohup` and its like ignore them on purpose.
const UNLESS_IGNORED: [libc::c_int; 4] =
    [libc::SIGHUP, libc::SIGUSR1, libc::SIGUSR2, libc::SIGXCPU];

/// Returns the flag that these signals set. One that comes a second or more after the first ends
/// the process, in case the drain is stuck on a reader that has stopped.
pub fn catch() -> &'static AtomicBool {
    let handler = handle as *const () as libc::sighandler_t;
    // SAFETY: `handle` uses only atomics and async-signal-safe calls.
    let set = |signal, action| unsafe { libc::signal(signal, action) };
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGALRM] {
        set(signal, handler);
    }
    for signal in UNLESS_IGNORED {
        if set(signal, libc::SIG_IGN) != libc::SIG_IGN {
            set(signal, handler);
        }
    }
    // A write beyond `ulimit -f` then fails like any other, and is reported.
    set(libc::SIGXFSZ, libc::SIG_IGN);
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
