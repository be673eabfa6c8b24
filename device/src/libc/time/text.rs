//! Dates in C's fixed format.

use core::ffi::{c_char, c_int};
use core::ptr::null_mut;

use wavelibc_wire::call::errno::{EINVAL, EOVERFLOW};

use super::calendar::{localtime, localtime_r};
use crate::errno::fail;
use crate::libc::strlcpy;
use crate::libc::types::{time_t, tm};
use crate::libc::writer::Writer;
use crate::per_thread::per_thread;

/// With every field as wide as an `int` can be.
const LONGEST: usize = 72;

/// A date as `Thu Jan  1 00:00:00 1970` and a newline, in a place of this thread's own, or null.
pub unsafe extern "C" fn asctime(date: *const tm) -> *mut c_char {
    // SAFETY: the caller passes null or a date. The buffer is this thread's, and C lets a call overwrite it.
    unsafe { write(date, &mut *per_thread!([u8; LONGEST] = [0; _])) }
}

/// As `asctime`, into 26 bytes.
/// Declared if `POSIX`.
pub unsafe extern "C" fn asctime_r(date: *const tm, to: *mut c_char) -> *mut c_char {
    const ROOM: usize = 26;
    // SAFETY: the caller passes null or a date, and that room.
    unsafe {
        match write(date, &mut [0; _]) {
            text if text.is_null() => text,
            text if strlcpy(to, text, ROOM) < ROOM => to,
            _ => fail(EOVERFLOW, null_mut()),
        }
    }
}

/// As `ctime`, into 26 bytes.
/// Declared if `POSIX`.
pub unsafe extern "C" fn ctime_r(seconds: *const time_t, to: *mut c_char) -> *mut c_char {
    // SAFETY: the caller passes the seconds, and that room.
    unsafe { asctime_r(localtime_r(seconds, &mut tm::default()), to) }
}

/// Changes nothing: the zone is UTC.
/// Declared if `POSIX`.
pub extern "C" fn tzset() {}

/// # Safety
/// `date` is null or can be read.
unsafe fn write(date: *const tm, text: &mut [u8; LONGEST]) -> *mut c_char {
    fn name(names: &[u8], index: c_int) -> &[u8] {
        names
            .as_chunks::<3>()
            .0
            .get(index as usize)
            .unwrap_or(b"???")
    }
    // SAFETY: the caller passes null or a date.
    let Some(date) = (unsafe { date.as_ref() }) else {
        return fail(EINVAL, null_mut());
    };
    let Some(year) = date.tm_year.checked_add(1900) else {
        return fail(EOVERFLOW, null_mut());
    };
    let mut out = Writer::new(text);
    out.text(name(b"SunMonTueWedThuFriSat", date.tm_wday));
    out.byte(b' ');
    out.text(name(b"JanFebMarAprMayJunJulAugSepOctNovDec", date.tm_mon));
    out.number(date.tm_mday, 1, 3);
    for (before, number, digits) in [
        (b' ', date.tm_hour, 2),
        (b':', date.tm_min, 2),
        (b':', date.tm_sec, 2),
        (b' ', year, 1),
    ] {
        out.byte(before);
        out.number(number, digits, 0);
    }
    out.text(b"\n\0");
    text.as_mut_ptr().cast()
}

/// `asctime` of `localtime`.
pub unsafe extern "C" fn ctime(seconds: *const time_t) -> *mut c_char {
    // SAFETY: the caller passes the seconds.
    unsafe { asctime(localtime(seconds)) }
}
