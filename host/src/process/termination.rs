//! Delivers what kernels have printed before a signal such as `SIGTERM` ends the process.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use std::{mem, ptr};

use super::abort;

/// What terminals, shells and job schedulers send.
const SIGNALS: [i32; 7] = [
    libc::SIGALRM,
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGTERM,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGXCPU,
];

/// Some callers signal both the process and its group, which is still one request.
const ONE_REQUEST_MILLISECONDS: u64 = 1000;

static INSTALLED: OnceLock<Instant> = OnceLock::new();
/// The milliseconds from then to the first signal.
static FIRST_SIGNAL: AtomicU64 = AtomicU64::new(u64::MAX);

thread_local! {
    /// Within [`without_termination`]: the signal that has come meanwhile, or 0.
    static PUT_OFF: Cell<Option<i32>> = const { Cell::new(None) };
}

/// Handles those of the signals that would end the process now. The draining thread must exist.
pub(crate) fn drain_on_termination() {
    INSTALLED.get_or_init(Instant::now);
    for signal in SIGNALS {
        // SAFETY: zeros are a valid `sigaction`, and the handler makes only async-signal-safe calls.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action);
            if action.sa_sigaction == libc::SIG_DFL {
                action.sa_sigaction = on_signal as extern "C" fn(i32) as usize;
                action.sa_flags = libc::SA_NODEFER | libc::SA_RESTART;
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
    }
}

/// Runs `work`, which holds a lock that the drain needs, and only then heeds a signal to this thread.
pub(crate) fn without_termination(work: impl FnOnce()) {
    let outer = PUT_OFF.replace(Some(0));
    work();
    if let Some(signal @ 1..) = PUT_OFF.replace(outer) {
        abort::await_drain();
        end_with(signal);
    }
}

extern "C" fn on_signal(signal: i32) {
    let now = (INSTALLED.get()).map_or(0, |start| start.elapsed().as_millis() as u64);
    // A second request does not wait for a reader that has stopped.
    if now.saturating_sub(FIRST_SIGNAL.fetch_min(now, Relaxed)) < ONE_REQUEST_MILLISECONDS {
        if PUT_OFF.get().is_some() {
            return PUT_OFF.set(Some(signal));
        }
        abort::await_drain();
    }
    end_with(signal);
}

fn end_with(signal: i32) {
    // SAFETY: these calls are async-signal-safe, and only end the process.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
