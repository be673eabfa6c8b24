//! A kernel has only the threads of its launch.

mod unsupported;

pub use unsupported::{DEFAULT_MIN_STACK_SIZE, Thread, current_os_id, set_name};

use crate::io;
use crate::num::NonZero;
use crate::sys::c;
use crate::time::{Duration, Instant};

/// Programs start this many threads, less their own.
pub fn available_parallelism() -> io::Result<NonZero<usize>> {
    Ok(NonZero::<usize>::MIN)
}

pub fn yield_now() {
    c::sched_yield();
}

pub fn sleep(time: Duration) {
    let seconds = time.as_secs().try_into().unwrap_or(i64::MAX);
    let nanoseconds = time.subsec_nanos().into();
    let result = c::nanosleep(
        &c::Timespec {
            seconds,
            nanoseconds,
        },
        None,
    );
    assert!(result == 0, "the host has no clock");
}

pub fn sleep_until(end: Instant) {
    sleep(end.saturating_duration_since(Instant::now()));
}
