//! Between seconds and dates.

use core::ffi::{CStr, c_int};
use core::mem::MaybeUninit;
use core::ptr::null_mut;

use wavelibc_wire::call::errno::EOVERFLOW;

use crate::errno::fail;
use crate::libc::types::{time_t, tm};
use crate::per_thread::per_thread;

const DAY: i64 = 86_400;

/// The calendar repeats after 400 years, which have this many days.
const CYCLE: i64 = 146_097;

/// The days from 1 March of the year 0 to 1970. In a year that starts in March, a leap day comes last.
const EPOCH: i64 = 719_468;

/// The days from 1970 to the first of a month, which counts from 0 and may be out of range.
fn days_before(year: i64, month: i64) -> i64 {
    let (year, month) = (
        year + (month - 2).div_euclid(12),
        (month - 2).rem_euclid(12),
    );
    let (cycle, year) = (year.div_euclid(400), year.rem_euclid(400));
    cycle * CYCLE + year * 365 + year / 4 - year / 100 + (153 * month + 2) / 5 - EPOCH
}

/// The seconds since 1970, with the fields taken as UTC.
fn seconds_of(time: &tm) -> i64 {
    let [year, month, day, hour, minute, second] = [
        time.tm_year,
        time.tm_mon,
        time.tm_mday,
        time.tm_hour,
        time.tm_min,
        time.tm_sec,
    ]
    .map(i64::from);
    (days_before(year + 1900, month) + day - 1) * DAY + hour * 3600 + minute * 60 + second
}

/// As [`seconds_of`]. glibc takes daylight saving time to be an hour ahead, even in UTC.
pub(super) fn local_seconds_of(time: &tm) -> i64 {
    seconds_of(time) - if time.tm_isdst > 0 { 3600 } else { 0 }
}

/// `None` if the year does not fit.
fn date_of(seconds: i64, zone: &CStr) -> Option<tm> {
    let (days, second) = (seconds.div_euclid(DAY), seconds.rem_euclid(DAY) as c_int);
    let (cycle, day) = (
        (days + EPOCH).div_euclid(CYCLE),
        (days + EPOCH).rem_euclid(CYCLE),
    );
    let year = (day - day / 1460 + day / 36_524 - day / (CYCLE - 1)) / 365;
    let month = 2 + (5 * (day - (year * 365 + year / 4 - year / 100)) + 2) / 153;
    let (year, month) = (cycle * 400 + year + month / 12, month % 12);
    Some(tm {
        tm_sec: second % 60,
        tm_min: second / 60 % 60,
        tm_hour: second / 3600,
        tm_mday: (days - days_before(year, month)) as c_int + 1,
        tm_mon: month as c_int,
        tm_year: (year - 1900).try_into().ok()?,
        tm_wday: (days + 4).rem_euclid(7) as c_int,
        tm_yday: (days - days_before(year, 0)) as c_int,
        tm_isdst: 0,
        tm_gmtoff: 0,
        tm_zone: zone.as_ptr(),
    })
}

/// # Safety
/// `place` can be written.
unsafe fn store(seconds: i64, zone: &CStr, place: *mut tm) -> *mut tm {
    let Some(date) = date_of(seconds, zone) else {
        return fail(EOVERFLOW, null_mut());
    };
    // SAFETY: the caller's promise.
    unsafe { *place = date };
    place
}

/// Where `gmtime` and `localtime` leave their result.
fn own_date() -> *mut tm {
    per_thread!(MaybeUninit<tm> = MaybeUninit::zeroed()).cast()
}

/// Stores the date of a time. Returns its place, or null.
/// Declared if `C >= 2023 || POSIX`.
pub unsafe extern "C" fn gmtime_r(seconds: *const time_t, date: *mut tm) -> *mut tm {
    // SAFETY: the caller passes the seconds, and a place for the date.
    unsafe { store(*seconds, c"GMT", date) }
}

/// As `gmtime_r`. The zone is called UTC.
/// Declared if `C >= 2023 || POSIX`.
pub unsafe extern "C" fn localtime_r(seconds: *const time_t, date: *mut tm) -> *mut tm {
    // SAFETY: the caller passes the seconds, and a place for the date.
    unsafe { store(*seconds, c"UTC", date) }
}

/// As `gmtime_r`, with a place of this thread's own.
pub unsafe extern "C" fn gmtime(seconds: *const time_t) -> *mut tm {
    // SAFETY: the caller passes the seconds.
    unsafe { gmtime_r(seconds, own_date()) }
}

/// As `localtime_r`, with a place of this thread's own.
pub unsafe extern "C" fn localtime(seconds: *const time_t) -> *mut tm {
    // SAFETY: the caller passes the seconds.
    unsafe { localtime_r(seconds, own_date()) }
}

/// The seconds since 1970, or -1. It brings the date's fields into their ranges.
pub unsafe extern "C" fn mktime(date: *mut tm) -> time_t {
    // SAFETY: the caller passes a date that may be changed.
    unsafe {
        let seconds = local_seconds_of(&*date);
        if store(seconds, c"UTC", date).is_null() {
            -1
        } else {
            seconds
        }
    }
}

/// As `mktime`, but it ignores `tm_isdst`.
/// Declared if `C >= 2023 || DEFAULT`.
pub unsafe extern "C" fn timegm(date: *mut tm) -> time_t {
    // SAFETY: the caller passes a date that may be changed.
    unsafe {
        let seconds = seconds_of(&*date);
        if store(seconds, c"GMT", date).is_null() {
            -1
        } else {
            seconds
        }
    }
}

/// The seconds from `start` to `end`.
pub extern "C" fn difftime(end: time_t, start: time_t) -> f64 {
    let size = end.abs_diff(start) as f64;
    if end < start { -size } else { size }
}
