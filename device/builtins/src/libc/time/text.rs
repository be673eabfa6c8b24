//! Dates as text.

use core::ffi::{c_char, c_int};
use core::ptr::null_mut;

use super::calendar::{local_seconds_of, localtime};
use crate::bridge::{Input, Request, fail};
use crate::libc::string::strcmp;
use crate::text::Text;
use crate::types::{time_t, tm};
use crate::wire::call::Op;
use crate::wire::call::errno::{EINVAL, EOVERFLOW};
use crate::wire::time::{Moment, ZonedMoment};
use crate::writer::Writer;

/// Formats a date. Returns the length without the NUL, or 0 if both do not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn strftime(
    to: *mut c_char,
    room: usize,
    format: *const c_char,
    date: *const tm,
) -> usize {
    if room == 0 {
        return 0;
    }
    // SAFETY: the caller passes a date and a C string. The zone need be set only if the format asks for it.
    let (date, zone) = unsafe {
        let has_zone = names_zone(Text::new(format)) && !(*date).tm_zone.is_null();
        (
            &*date,
            if has_zone {
                (*date).tm_zone
            } else {
                c"UTC".as_ptr()
            },
        )
    };
    // SAFETY: both are C strings.
    let is_gmt = unsafe { strcmp(zone, c"GMT".as_ptr()) } == 0;
    let moment = Moment {
        fields: [
            date.tm_sec,
            date.tm_min,
            date.tm_hour,
            date.tm_mday,
            date.tm_mon,
            date.tm_year,
            date.tm_wday,
            date.tm_yday,
            date.tm_isdst,
        ],
        is_gmt: is_gmt.into(),
        offset: date.tm_gmtoff,
        seconds: local_seconds_of(date),
    };
    let mut zoned = ZonedMoment {
        moment,
        zone: [0; _],
    };
    // SAFETY: it is a C string.
    (zoned.zone.iter_mut().zip(unsafe { Text::new(zone) })).for_each(|(to, byte)| *to = byte);
    let input = if is_gmt {
        Input::of(&moment)
    } else {
        Input::of(&zoned)
    };
    let request = Request::new(Op::FormatTime)
        .input(0, Input::c(format))
        .input(1, input);
    // SAFETY: the caller passes `room` bytes, and the NUL goes after no more than `room - 1`.
    unsafe {
        let len = request.output(to, room - 1).send().len as usize;
        *to.add(len) = 0;
        len
    }
}

/// Whether a format has `%Z`. A plain `Z` ends many a date whose zone was never set.
fn names_zone(mut format: Text) -> bool {
    while format.any(|byte| byte == b'%') {
        if format.find(|byte| !byte.is_ascii_digit() && !b"_-^#EO".contains(byte)) == Some(b'Z') {
            return true;
        }
    }
    false
}

/// A date as `Thu Jan  1 00:00:00 1970` and a newline, in a place of this thread's own, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn asctime(date: *const tm) -> *mut c_char {
    #[thread_local]
    static mut TEXT: [u8; 72] = [0; _];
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
    let text = &raw mut TEXT;
    // SAFETY: the buffer is this thread's, and C lets a call overwrite the last one's text.
    let mut out = Writer::new(unsafe { &mut *text });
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
    text.cast()
}

/// `asctime` of `localtime`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ctime(seconds: *const time_t) -> *mut c_char {
    // SAFETY: the caller passes the seconds.
    unsafe { asctime(localtime(seconds)) }
}
