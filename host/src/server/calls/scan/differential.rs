//! Gives one format and text to the scanner and to the system's `fscanf`, for the fuzz target and for
//! a seeded test.

use std::ffi::CString;
use std::{io, ptr};

use wavelibc_wire::input::Store;

use super::format::{Directive, Kind};
use super::{Format, Scan, Slice};

const ARGUMENTS: usize = 8;
const UNTOUCHED: u8 = 0xa5;

#[derive(Debug, PartialEq)]
struct Effects {
    result: i32,
    error: i32,
    taken: usize,
    has_ended: bool,
    values: Vec<Vec<u8>>,
}

/// Splits `script` at its first NUL into a format and a text. Panics if the results differ.
pub fn play(script: &[u8]) {
    let mut parts = script.splitn(2, |&byte| byte == 0);
    compare(
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    );
}

/// Says whether the system was asked.
fn compare(format: &[u8], text: &[u8]) -> bool {
    let Ok(parsed) = Format::parse(format, false) else {
        return false;
    };
    let mut slice = Slice {
        bytes: text,
        has_ended: false,
    };
    let scan = parsed.scan(&mut slice);
    assert!(scan.taken <= text.len());
    if text.is_empty() || !is_comparable(&parsed, format, text) {
        return false;
    }
    let values = vec![vec![UNTOUCHED; 4 * text.len() + 8]; ARGUMENTS];
    let untouched = values[0].clone();
    let (mut ours, mut theirs) = (
        effects(&scan, slice.has_ended, values.clone()),
        system(format, text, values),
    );
    // When glibc meets the end again, it puts back the `errno` that it had the first time.
    if theirs.has_ended && theirs.error == 0 {
        ours.error = 0;
    }
    // A wide text that fails has no value in C. glibc leaves its start there, and we store nothing.
    let has_failed = |&at: &usize| ours.values[at] == untouched && theirs.values[at] != untouched;
    if let Some(failed) = (0..ARGUMENTS).find(has_failed)
        && theirs.error == libc::EILSEQ
    {
        theirs.values[failed] = untouched;
    }
    assert_eq!(
        ours,
        theirs,
        "\"{}\" of \"{}\"",
        format.escape_ascii(),
        text.escape_ascii()
    );
    true
}

/// The system has another `long double`, and only so many arguments here. Its wide conversions can
/// store garbage for broken UTF-8, which an earlier conversion may leave by splitting a character.
fn is_comparable(parsed: &Format, format: &[u8], text: &[u8]) -> bool {
    parsed
        .directives()
        .enumerate()
        .all(|(index, directive)| match directive {
            Directive::Conversion(conversion) => {
                let fits = conversion
                    .argument
                    .is_none_or(|argument| usize::from(argument) < ARGUMENTS);
                fits && match conversion.kind {
                    Kind::Float => !format.contains(&b'L'),
                    Kind::Characters | Kind::String | Kind::Set(_) => {
                        conversion.size == 1
                            || text.is_ascii()
                            || index == 0 && str::from_utf8(text).is_ok()
                    }
                    _ => true,
                }
            }
            // glibc skips no spaces before a byte beyond ASCII, although C says to.
            Directive::Byte { byte, .. } => byte.is_ascii(),
            Directive::Spaces => true,
        })
}

fn effects(scan: &Scan, has_ended: bool, mut values: Vec<Vec<u8>>) -> Effects {
    let mut stores = &scan.stores[..];
    while let Some(bits) = stores.split_off(..2) {
        let store = Store::from_bits(bytemuck::pod_read_unaligned(bits));
        let len = match store.len {
            Store::LONG => {
                bytemuck::pod_read_unaligned::<u32>(stores.split_off(..4).unwrap()) as usize
            }
            len => len.into(),
        };
        values[usize::from(store.argument)][..len]
            .copy_from_slice(stores.split_off(..len).unwrap());
    }
    Effects {
        result: scan.result.into(),
        error: scan.error as i32,
        taken: scan.taken,
        has_ended,
        values,
    }
}

fn system(format: &[u8], text: &[u8], mut values: Vec<Vec<u8>>) -> Effects {
    let format = CString::new(format).unwrap();
    let [a, b, c, d, e, f, g, h] = std::array::from_fn(|index| values[index].as_mut_ptr());
    // SAFETY: the stream only reads the text, and is closed here. The format has been checked: it
    // names no other arguments, and each has room for all of the text as wide characters.
    // The locale is this thread's alone, and is freed once the thread has its own back.
    unsafe {
        let utf8 = libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), ptr::null_mut());
        assert_ne!(utf8, ptr::null_mut());
        let own_locale = libc::uselocale(utf8);
        let stream = libc::fmemopen(text.as_ptr().cast_mut().cast(), text.len(), c"r".as_ptr());
        assert_ne!(stream, ptr::null_mut());
        *libc::__errno_location() = 0;
        let result = libc::fscanf(stream, format.as_ptr(), a, b, c, d, e, f, g, h);
        let error = io::Error::last_os_error().raw_os_error().unwrap();
        let (has_ended, taken) = (libc::feof(stream) != 0, libc::ftell(stream) as usize);
        libc::fclose(stream);
        libc::freelocale(libc::uselocale(own_locale));
        Effects {
            result,
            error,
            taken,
            has_ended,
            values,
        }
    }
}

#[cfg(test)]
fn cases() -> u64 {
    std::env::var("WAVELIBC_SCAN_CASES").map_or(30_000, |count| count.parse().unwrap())
}

#[test]
fn seeded_scans_agree_with_the_system() {
    let pick = |random: &mut fastrand::Rng, list: &'static str| {
        random.choice(list.split('|').collect::<Vec<_>>()).unwrap()
    };
    let cases = cases();
    let mut compared = 0;
    for seed in 0..cases {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (mut format, mut text) = (String::new(), String::new());
        for _ in 0..random.usize(1..4) {
            format += pick(random, "%|%|%|%| %|,%|%%%|%*|x%");
            format += pick(
                random,
                "|||||||1|2|3|4|5|9|0|2147483647|2147483648|4294967298|77777777777777777777777",
            );
            format += pick(
                random,
                "d|i|u|o|x|hhd|hu|ld|lli|zx|lu|p|n|f|lf|le|g|la|c|s|lc|ls|[a-f0-9]|[^,]|[]-]|[^]x]|[z-a]|l[0-9]|l[^,]|l[aé]|[+--]",
            );
        }
        for _ in 0..random.usize(1..9) {
            text += pick(
                random,
                " | |\n|,|%|-|+|0|0|1|7|9|42|0x|0X|x|.|e|E|p|e-|a|f|z|]|inf|INFINITY|ini|nan|n|(nil)|(|1.5|1e400|1e-320|\
                 9223372036854775807|9223372036854775808|18446744073709551616|é|è|€|\0",
            );
        }
        compared += u64::from(compare(format.as_bytes(), text.as_bytes()));
    }
    assert!(compared > cases * 9 / 10);
}

#[test]
fn seeded_noise_is_scanned_or_refused() {
    const BYTES: &[u8] = b"%%%%%*$'0129hlLdixfsc[]^-n \0.e\xc3\xff";
    for seed in 0..cases() {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut noise = |len| {
            (0..len)
                .map(|_| BYTES[random.usize(..BYTES.len())])
                .collect::<Vec<_>>()
        };
        play(&[noise(seed % 7), vec![0], noise(12)].concat());
    }
}
