//! Turns Ctrl-C, termination and a hang-up into a request to stop, so that output can still be drained.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
use signal_hook::iterator::Signals;

/// What a closed terminal and job schedulers send. `nohup` and its like ignore them on purpose.
const UNLESS_IGNORED: [i32; 5] = [SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, libc::SIGALRM];

/// Some callers signal both the process and its group, which is still one request.
const ONE_REQUEST: Duration = Duration::from_secs(1);

/// Returns the flag that these signals set. A second request ends the process, in case the drain is
/// stuck on a reader that has stopped.
pub fn catch() -> io::Result<&'static AtomicBool> {
    static REQUESTED: AtomicBool = AtomicBool::new(false);
    // A write beyond `ulimit -f` then fails like any other, and is reported.
    ignore(SIGXFSZ);
    let others = UNLESS_IGNORED.into_iter().filter(|&signal| !ignore(signal));
    let mut signals = Signals::new(others.chain([SIGINT, SIGTERM]))?;
    thread::Builder::new().spawn(move || {
        let mut first = None;
        for _ in &mut signals {
            REQUESTED.store(true, Ordering::Relaxed);
            if first.get_or_insert_with(Instant::now).elapsed() >= ONE_REQUEST {
                signal_hook::low_level::exit(1);
            }
        }
    })?;
    Ok(&REQUESTED)
}

/// Says whether the signal was ignored already.
fn ignore(signal: i32) -> bool {
    // SAFETY: no handler is installed.
    unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
}
