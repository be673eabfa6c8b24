//! The host's clocks.

use core::ffi::c_int;

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::EINVAL;
use wavelibc_wire::time::{PROGRAM, REAL, STEADY};

use crate::errno::fail;
use crate::libc::TIME_UTC;
use crate::libc::types::{clock_t, clockid_t, time_t, timespec};
use crate::request::Request;

const SECOND: i64 = 1_000_000_000;

fn ask(op: Op, number: u32) -> Option<i64> {
    // SAFETY: the request has no pointer.
    let answer = unsafe { Request::new(op).number(0, number).send() };
    (answer.error == 0).then_some(answer.value)
}

/// Stores the time of a clock. Returns 0 or -1.
/// Declared if `REALTIME`.
pub unsafe extern "C" fn clock_gettime(clock: clockid_t, time: *mut timespec) -> c_int {
    let Some(now) = ask(Op::Clock, clock as u32) else {
        return -1;
    };
    // SAFETY: the caller passes a place for the time.
    unsafe {
        *time = timespec {
            tv_sec: now / SECOND,
            tv_nsec: now % SECOND,
        }
    };
    0
}

/// Stores the time since 1970. Returns `TIME_UTC`, which is the only base, or 0.
/// Declared if `C >= 2011`.
pub unsafe extern "C" fn timespec_get(time: *mut timespec, base: c_int) -> c_int {
    // SAFETY: the caller passes a place for the time.
    (base == TIME_UTC && unsafe { clock_gettime(REAL as clockid_t, time) } == 0).into()
}

/// The seconds since 1970, or -1. It also stores them, unless the place is null.
pub unsafe extern "C" fn time(place: *mut time_t) -> time_t {
    let seconds = ask(Op::Clock, REAL).map_or(-1, |now| now / SECOND);
    if !place.is_null() {
        // SAFETY: the caller passes null or a place for the time.
        unsafe { *place = seconds };
    }
    seconds
}

/// The microseconds since the server attached, or -1.
pub extern "C" fn clock() -> clock_t {
    ask(Op::Clock, PROGRAM).map_or(-1, |now| now / 1000)
}

/// Waits for no less than this long. Returns 0 or -1. No signal cuts it short.
/// Declared if `REALTIME`.
pub unsafe extern "C" fn nanosleep(duration: *const timespec, _left: *mut timespec) -> c_int {
    // SAFETY: the caller passes a duration.
    let timespec { tv_sec, tv_nsec } = unsafe { *duration };
    if tv_sec < 0 || !(0..SECOND).contains(&tv_nsec) {
        return fail(EINVAL, -1);
    }
    let Some(mut now) = ask(Op::Clock, STEADY) else {
        return -1;
    };
    let end = tv_sec.saturating_mul(SECOND).saturating_add(tv_nsec + now);
    while now < end {
        let Some(later) = ask(Op::Sleep, (end - now).min(SECOND) as u32) else {
            return -1;
        };
        now = later;
    }
    0
}
