//! `strftime`, which the host does.

use core::ffi::c_char;

use wavelibc_wire::call::Op;
use wavelibc_wire::time::{Moment, ZonedMoment};

use super::calendar::local_seconds_of;
use crate::libc::string::strcmp;
use crate::libc::text::Text;
use crate::libc::types::tm;
use crate::request::{Input, Request};

/// Formats a date. Returns the length without the NUL, or 0 if both do not fit.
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
