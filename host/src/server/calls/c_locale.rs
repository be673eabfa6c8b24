//! The system's own `strtod`, `strftime` and character classes, whatever locale the process has chosen.

use std::ffi::{CStr, CString, c_char, c_int, c_ulong};
use std::sync::LazyLock;
use std::{io, ptr};

use libc::{locale_t, tm};
use wavelibc_wire::call::errno::ENOSYS;
use wavelibc_wire::input::ParsedFloat;
use wavelibc_wire::time::Moment;
use wavelibc_wire::wide;

use super::reply::Refusal;

unsafe extern "C" {
    fn strtof_l(text: *const c_char, end: *mut *mut c_char, locale: locale_t) -> f32;
    fn strtod_l(text: *const c_char, end: *mut *mut c_char, locale: locale_t) -> f64;
    fn strftime_l(
        to: *mut u8,
        room: usize,
        format: *const c_char,
        time: &tm,
        locale: locale_t,
    ) -> usize;
    fn wctype(name: *const c_char) -> c_ulong;
    fn iswctype(character: u32, class: c_ulong) -> c_int;
    fn towlower(character: u32) -> u32;
    fn towupper(character: u32) -> u32;
    fn wcwidth(character: u32) -> c_int;
}

fn locale() -> locale_t {
    static ADDRESS: LazyLock<usize> = LazyLock::new(|| {
        // SAFETY: the name is a C string, and no base is given. The C locale needs no memory.
        unsafe { libc::newlocale(libc::LC_ALL_MASK, c"C".as_ptr(), ptr::null_mut()) }
            .expose_provenance()
    });
    ptr::with_exposed_provenance_mut(*ADDRESS)
}

/// Answers one of [`wide`]'s questions about a character.
pub(crate) fn classify(character: u32, question: u32) -> Result<u32, Refusal> {
    static UTF_8: LazyLock<usize> = LazyLock::new(|| {
        // SAFETY: the name is a C string, and no base is given.
        unsafe { libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), ptr::null_mut()) }
            .expose_provenance()
    });
    if *UTF_8 == 0 {
        return Err(Refusal::new(
            ENOSYS,
            "wctype.h needs the host's C.UTF-8 locale, which is not installed",
        ));
    }
    let class = wide::CLASSES.get(question.wrapping_sub(1) as usize);
    // SAFETY: the locale lasts for good and is this thread's only meanwhile. The functions take any character.
    unsafe {
        let own = libc::uselocale(ptr::with_exposed_provenance_mut(*UTF_8));
        let answer = match (question, class) {
            (_, Some(name)) => (iswctype(character, wctype(name.as_ptr())) != 0).into(),
            (wide::TO_LOWER, _) => towlower(character),
            (wide::TO_UPPER, _) => towupper(character),
            _ => (wcwidth(character) + 1) as u32,
        };
        libc::uselocale(own);
        Ok(answer)
    }
}

/// The text up to its first NUL.
fn c_string(text: &[u8]) -> CString {
    CString::new(text.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}

/// Reads an `f32` if `size` is 4, and else an `f64`.
pub(crate) fn parse_float(text: &[u8], size: usize) -> ParsedFloat {
    let (text, mut end, locale) = (c_string(text), ptr::null_mut(), locale());
    // SAFETY: the text is a C string, the locale lasts for good, and `errno` is this thread's.
    let bits = unsafe {
        *libc::__errno_location() = 0;
        match size {
            4 => strtof_l(text.as_ptr(), &mut end, locale).to_bits().into(),
            _ => strtod_l(text.as_ptr(), &mut end, locale).to_bits(),
        }
    };
    ParsedFloat {
        bits,
        error: io::Error::last_os_error().raw_os_error().unwrap_or(0) as u32,
        len: (end.addr() - text.as_ptr().addr()) as u32,
    }
}

/// `None` if the text has more than `room` bytes.
pub(crate) fn format_time(
    format: &[u8],
    moment: &Moment,
    zone: &CStr,
    room: usize,
) -> Option<Vec<u8>> {
    let [
        tm_sec,
        tm_min,
        tm_hour,
        tm_mday,
        tm_mon,
        tm_year,
        tm_wday,
        tm_yday,
        tm_isdst,
    ] = moment.fields;
    let time = tm {
        tm_sec,
        tm_min,
        tm_hour,
        tm_mday,
        tm_mon,
        tm_year,
        tm_wday,
        tm_yday,
        tm_isdst,
        tm_gmtoff: moment.offset,
        tm_zone: zone.as_ptr(),
    };
    // The space tells an empty text from one that does not fit.
    let format = c_string(&[b" ", &*with_seconds(format, moment.seconds, room)?].concat());
    let mut text = vec![0; room + 2];
    // SAFETY: the buffer has that room, the format is a C string, and the locale lasts for good.
    let len = unsafe {
        strftime_l(
            text.as_mut_ptr(),
            text.len(),
            format.as_ptr(),
            &time,
            locale(),
        )
    };
    text.get(1..len).map(<[u8]>::to_vec)
}

/// Fills in each `%s`, which the system would work out in the host's time zone.
fn with_seconds(mut format: &[u8], seconds: i64, room: usize) -> Option<Vec<u8>> {
    let mut filled = Vec::new();
    while let Some(start) = memchr::memchr(b'%', format) {
        filled.extend_from_slice(format.split_off(..start)?);
        let flags = format[1..]
            .iter()
            .take_while(|byte| b"_-0^#".contains(byte))
            .count();
        let digits = format[1 + flags..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let has_modifier = matches!(format.get(1 + flags + digits), Some(b'E' | b'O'));
        let len = (2 + flags + digits + usize::from(has_modifier)).min(format.len());
        let conversion = format.split_off(..len)?;
        if !conversion.ends_with(b"s") {
            filled.extend_from_slice(conversion);
            continue;
        }
        let width = str::from_utf8(&conversion[1 + flags..][..digits]).ok()?;
        let width = if digits == 0 { 0 } else { width.parse().ok()? };
        let padding = conversion[..1 + flags]
            .iter()
            .rfind(|flag| b"_-0".contains(flag));
        let number = seconds.to_string();
        let missing = usize::saturating_sub(width, number.len());
        if filled.len().saturating_add(missing) > 64 * (room + 1) {
            return None;
        }
        filled.extend(std::iter::repeat_n(
            if padding == Some(&b'0') { b'0' } else { b' ' },
            missing,
        ));
        filled.extend_from_slice(number.as_bytes());
    }
    Some([&filled, format].concat())
}
