//! `<sys/time.h>`.

use core::ffi::{c_char, c_int, c_void};

use wavelibc_wire::call::errno::EINVAL;

use crate::errno::fail;
use crate::libc::{AT_FDCWD, CLOCK_REALTIME, clock_gettime, timespec, timeval, utimensat};

/// What `gettimeofday` says of the time zone.
/// Declared if `DEFAULT`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct timezone {
    /// Always 0.
    pub tz_minuteswest: c_int,
    /// Always 0.
    pub tz_dsttime: c_int,
}

/// Stores the time since 1970. Returns 0 or -1.
pub unsafe extern "C" fn gettimeofday(time: *mut timeval, zone: *mut c_void) -> c_int {
    let mut now = timespec::default();
    // SAFETY: the caller passes null or a place for each.
    unsafe {
        let status = clock_gettime(CLOCK_REALTIME, &raw mut now);
        if let Some(time) = time.as_mut() {
            (time.tv_sec, time.tv_usec) = (now.tv_sec, now.tv_nsec / 1000);
        }
        if let Some(zone) = zone.cast::<timezone>().as_mut() {
            *zone = timezone::default();
        }
        status
    }
}

/// As `utimensat`, in microseconds.
pub unsafe extern "C" fn utimes(path: *const c_char, times: *const timeval) -> c_int {
    // SAFETY: the caller passes null or two times.
    let times = unsafe { times.cast::<[timeval; 2]>().as_ref() };
    if times
        .into_iter()
        .flatten()
        .any(|time| !(0..1_000_000).contains(&time.tv_usec))
    {
        return fail(EINVAL, -1);
    }
    let finer = |time: timeval| timespec {
        tv_sec: time.tv_sec,
        tv_nsec: time.tv_usec * 1000,
    };
    let times = times.map(|times| times.map(finer));
    // SAFETY: the caller passes a C string, and the times outlive the call.
    unsafe {
        utimensat(
            AT_FDCWD,
            path,
            times
                .as_ref()
                .map_or(core::ptr::null(), |times| times.as_ptr()),
            0,
        )
    }
}
