//! What glibc prints for a call, in the C.UTF-8 locale.

use std::ffi::{CString, c_char, c_int};
use std::ptr;

use super::generate::{Arg, Call, Conversion, Number};

/// A `va_list` whose registers are used up, so that every argument is a word of `stack`.
#[cfg(target_arch = "x86_64")]
fn va_list(stack: &[u64]) -> [u64; 4] {
    [48 | 304 << 32, stack.as_ptr() as u64, 0, 0]
}

#[cfg(target_arch = "aarch64")]
fn va_list(stack: &[u64]) -> [u64; 4] {
    [stack.as_ptr() as u64, 0, 0, 0]
}

unsafe extern "C" {
    fn vasprintf(text: *mut *mut c_char, format: *const c_char, list: *mut [u64; 4]) -> c_int;
}

thread_local! {
    static LOCALE: libc::locale_t = {
        // SAFETY: the name is a C string, and a null base asks for a new locale.
        let locale = unsafe { libc::newlocale(libc::LC_ALL_MASK, c"C.UTF-8".as_ptr(), ptr::null_mut()) };
        assert!(!locale.is_null(), "the C.UTF-8 locale is missing");
        // SAFETY: the locale is valid, and is never freed.
        unsafe { libc::uselocale(locale) }
    };
}

/// The text, or `None` where glibc returns -1. `args` are scalars that fit `format`.
pub fn printf(format: &[u8], args: &[Arg]) -> Option<Vec<u8>> {
    fn keep<T: Clone + Default>(strings: &mut Vec<Vec<T>>, string: &Option<Vec<T>>) -> u64 {
        let Some(string) = string else { return 0 };
        strings.push([&string[..], &[T::default()]].concat());
        strings[strings.len() - 1].as_ptr() as u64
    }

    LOCALE.with(|_| ());
    let (mut narrow, mut wide) = (Vec::new(), Vec::new());
    let word = |arg: &Arg| match arg {
        Arg::Int(value) | Arg::Char(value) => *value as u64,
        Arg::Long(value) => *value as u64,
        Arg::Single(bits) => f64::from(f32::from_bits(*bits)).to_bits(),
        Arg::Double(bits) | Arg::Pointer(bits) => *bits,
        Arg::String(string) => keep(&mut narrow, string),
        Arg::Wide(string) => keep(&mut wide, string),
        Arg::Vector { .. } => panic!("glibc has no vectors"),
    };
    let stack: Vec<_> = args.iter().map(word).collect();
    let format = CString::new(format).unwrap();
    let mut text = ptr::null_mut();
    // SAFETY: `stack` has a word for each argument and its strings are alive. On success `text`
    // is `len` bytes from `malloc`.
    unsafe {
        let len =
            usize::try_from(vasprintf(&mut text, format.as_ptr(), &mut va_list(&stack))).ok()?;
        let bytes = std::slice::from_raw_parts(text.cast::<u8>(), len).to_vec();
        libc::free(text.cast());
        Some(bytes)
    }
}

/// What `call` must print. glibc is asked for the same call, but for the differences in the manual.
pub fn expected(call: &Call) -> Option<Vec<u8>> {
    let conversions = call
        .conversions
        .iter()
        .flat_map(elements)
        .map(|conversion| as_c_defines_it(conversion, call.shuffle.is_some()))
        .collect();
    let (format, args) = Call {
        conversions,
        ..call.clone()
    }
    .spell();
    printf(&format, &args)
}

/// A vector is its elements, joined by commas.
fn elements(conversion: &Conversion) -> Vec<Conversion> {
    let Arg::Vector { size, float, bits } = &conversion.value else {
        return vec![conversion.clone()];
    };
    let element = |(i, &bits): (usize, &u64)| {
        let (length, value) = match (float, size) {
            (true, 2) => ("", Arg::Double(half(bits).to_bits())),
            (true, 4) => ("", Arg::Single(bits as u32)),
            (true, _) => ("", Arg::Double(bits)),
            (false, 1) => ("hh", Arg::Int(bits as i32)),
            (false, 2) => ("h", Arg::Int(bits as i32)),
            (false, 4) => ("", Arg::Int(bits as i32)),
            (false, _) => ("l", Arg::Long(bits as i64)),
        };
        let before = if i == 0 {
            conversion.before.clone()
        } else {
            b",".to_vec()
        };
        Conversion {
            before,
            length: length.into(),
            value,
            ..conversion.clone()
        }
    };
    bits.iter().enumerate().map(element).collect()
}

fn half(bits: u64) -> f64 {
    let fraction = (bits & 1023) as f64 / 1024.0;
    let magnitude = match bits >> 10 & 31 {
        0 => fraction * 2f64.powi(-14),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1.0 + fraction) * 2f64.powi(exponent as i32 - 15),
    };
    magnitude.copysign(if bits >> 15 == 0 { 1.0 } else { -1.0 })
}

fn as_c_defines_it(mut conversion: Conversion, numbered: bool) -> Conversion {
    // The GPU's `long double` is a `double`.
    if conversion.length == "L" {
        conversion.length.clear();
    }
    let value = match conversion.value {
        Arg::Single(bits) => f32::from_bits(bits).into(),
        Arg::Double(bits) => f64::from_bits(bits),
        _ => return conversion,
    };
    // With numbered arguments, glibc lets `0` pad a float on the right if the width is negative.
    if numbered && matches!(conversion.width, Number::Star(..0)) {
        conversion.flags.retain(|flag| flag != '0');
    }
    // glibc drops the zeros of a `%#g` that rounds up into the `%e` style.
    if conversion.letter.eq_ignore_ascii_case(&'g') && conversion.flags.contains('#') {
        let digits = match conversion.precision {
            Number::Absent | Number::Star(..0) => 6,
            Number::Empty => 1,
            Number::Written(digits) | Number::Star(digits) => digits.max(1),
        };
        let exponent = format!("e{digits}");
        if format!("{value:.*e}", digits as usize - 1).ends_with(&exponent)
            && !format!("{value:.800e}").ends_with(&exponent)
        {
            conversion.letter = if conversion.letter == 'g' { 'e' } else { 'E' };
            conversion.precision = Number::Written(digits - 1);
        }
    }
    conversion
}
