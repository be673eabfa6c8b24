//! `<sys/times.h>`.

use crate::libc::{clock, clock_t};

/// Times in hundredths of a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct tms {
    /// What `clock` counts.
    pub tms_utime: clock_t,
    /// Always 0.
    pub tms_stime: clock_t,
    /// Always 0.
    pub tms_cutime: clock_t,
    /// Always 0.
    pub tms_cstime: clock_t,
}

/// Stores and returns what `clock` counts, in hundredths of a second. Returns -1 if that fails.
pub unsafe extern "C" fn times(spent: *mut tms) -> clock_t {
    let tms_utime = clock().div_euclid(10_000);
    // SAFETY: the caller passes null or a place.
    if let Some(spent) = unsafe { spent.as_mut() } {
        *spent = tms {
            tms_utime,
            ..tms::default()
        };
    }
    tms_utime
}
