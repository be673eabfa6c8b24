//! Formats and calls that are refused, and those just within a limit.

use wavelibc_format::{CFormat, Error, Out};
use wavelibc_wire::varargs::Layout;

use crate::encode::{through_macro, through_varargs};
use crate::generate::Arg;
use crate::glibc;

/// Counts text and throws it away.
#[derive(Default)]
pub struct Drain {
    buffer: Vec<u8>,
    spilled: usize,
}

impl Drain {
    pub fn len(&self) -> usize {
        self.spilled + self.buffer.len()
    }

    pub fn assert_bounded(&self) {
        assert!(
            self.buffer.capacity() <= 256 << 10,
            "the buffer grew to {}",
            self.buffer.capacity()
        );
    }
}

impl Out for Drain {
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }

    fn spill(&mut self) {
        self.spilled += self.buffer.len();
        self.buffer.clear();
    }
}

#[test]
fn a_bad_format_is_quoted_with_its_culprit_and_cause() {
    let cases = [
        ("load %d %", "%", "ends inside a conversion"),
        ("%-08.3l", "%-08.3l", "ends inside a conversion"),
        ("a\n%y", "%y", "unknown conversion"),
        ("%m", "%m", "unknown conversion"),
        ("%d%hhn", "%hhn", "%n is not supported"),
        ("%5%", "%5%", "%% takes no"),
        ("%Ls", "%Ls", "length does not go"),
        ("%llf", "%llf", "length does not go"),
        ("%hf", "%hf", "length does not go"),
        ("%hld", "%hld", "length does not go"),
        ("%hs", "%hs", "length does not go"),
        ("%lp", "%lp", "length does not go"),
        ("%2147483648d", "%2147483648", "at most 2147483647"),
        (
            "%.99999999999999999999f",
            "%.99999999999999999999",
            "at most 2147483647",
        ),
        ("%v5hld", "%v5", "2, 3, 4, 8 or 16"),
        ("%vhld", "%v", "2, 3, 4, 8 or 16"),
        ("%v4d", "%v4d", "a vector takes"),
        ("%v4hhf", "%v4hhf", "a vector takes"),
        ("%v4lld", "%v4lld", "a vector takes"),
        ("%v2ls", "%v2ls", "a vector takes"),
        ("%v2hhc", "%v2hhc", "a vector takes"),
        ("%0$d", "%0$d", "numbered from 1"),
        ("%1$d %d", "%d", "cannot be mixed"),
        ("%d %1$d", "%1$d", "cannot be mixed"),
        ("%1$*d", "%1$*d", "cannot be mixed"),
        ("%1$d %1$f", "%1$f", "another type"),
        ("%1$*1$ld", "%1$*1$ld", "another type"),
        ("%513$d", "%513$d", "at most 512"),
        ("%1$d %3$d", "", "no conversion uses argument 2"),
    ];
    for (format, culprit, cause) in cases {
        let error = CFormat::parse(format.as_bytes(), Layout::Packed).unwrap_err();
        let place = if culprit.is_empty() {
            String::new()
        } else {
            format!(" at {culprit:?}")
        };
        let message = error.to_string();
        assert!(
            message.starts_with(&format!("bad format {format:?}{place}: "))
                && message.contains(cause),
            "{message}"
        );
        assert_eq!(
            through_macro(format.as_bytes(), &[], &mut Vec::new()),
            Err(error)
        );
    }
}

#[test]
fn a_format_has_up_to_512_arguments() {
    let args: Vec<_> = (0..512)
        .map(|i| {
            if i % 3 == 0 {
                Arg::String(Some(vec![b'a'; i]))
            } else {
                Arg::Int(i as i32)
            }
        })
        .collect();
    let format: String = (0..512)
        .map(|i| if i % 3 == 0 { "%s " } else { "%d " })
        .collect();
    let expected = glibc::printf(format.as_bytes(), &args).unwrap();
    let (mut by_macro, mut by_function) = (Vec::new(), Vec::new());
    through_macro(format.as_bytes(), &args, &mut by_macro).unwrap();
    through_varargs(format.as_bytes(), &args, Layout::Packed, &mut by_function).unwrap();
    assert!(by_macro == expected && by_function == expected);

    for format in [format + "%d", "%1$d".repeat(513), "%*d".repeat(257)] {
        let message = CFormat::parse(format.as_bytes(), Layout::Packed)
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("at most 512") && message.len() < 400,
            "{message}"
        );
    }
}

#[test]
fn long_text_equals_glibc_and_follows_what_the_buffer_held() {
    let float = [Arg::Double(0.1f64.to_bits())];
    let string = [Arg::String(Some(
        (0..300_000).map(|i| (i % 251 + 1) as u8).collect(),
    ))];
    let wide = [Arg::Wide(Some((1..50_000).collect()))];
    let cases: [(&str, &[Arg]); 5] = [
        (
            "%1$.70000f|%1$-70000e|%1$0200000g|%1$#.66000g|%1$.65530a",
            &float,
        ),
        (
            "<%1$65535d><%1$-65536.65000x><%1$.131072d>",
            &[Arg::Int(-7)],
        ),
        ("<%1$s><%1$400000s><%1$.65537s>", &string),
        ("<%1$ls><%1$200000ls><%1$.70001ls>", &wide),
        (&"a long literal".repeat(10_000), &[]),
    ];
    for (format, args) in cases {
        let expected = glibc::printf(format.as_bytes(), args).unwrap();
        let mut text = b"earlier".to_vec();
        assert_eq!(
            through_macro(format.as_bytes(), args, &mut text),
            Ok(expected.len())
        );
        assert!(text == [b"earlier", &expected[..]].concat(), "{format:.60}");

        let mut drain = Drain::default();
        through_macro(format.as_bytes(), args, &mut drain).unwrap();
        assert_eq!(drain.len(), expected.len());
        drain.assert_bounded();
    }
}

#[test]
fn int_max_bytes_stream_in_bounded_memory() {
    let mut drain = Drain::default();
    assert_eq!(
        through_macro(b"%2147483646d\n", &[Arg::Int(1)], &mut drain),
        Ok(i32::MAX as usize)
    );
    assert_eq!(drain.len(), i32::MAX as usize);
    drain.assert_bounded();
}

#[test]
fn a_failed_call_prints_nothing() {
    let one = Arg::Double(1f64.to_bits());
    let cases: [(&[u8], &[Arg], Error); 5] = [
        (b"%2147483647d\n", &[Arg::Int(1)], Error::TooLong),
        (b"%*d", &[Arg::Int(i32::MIN), Arg::Int(1)], Error::TooLong),
        (b"%.2147483647f", &[one], Error::TooLong),
        (
            b"%1000000d%lc",
            &[Arg::Int(1), Arg::Int(0xd800)],
            Error::WideCharacter(0xd800),
        ),
        (
            b"%d %d",
            &[Arg::Int(1)],
            Error::Arguments("they end too early"),
        ),
    ];
    for (format, args, error) in cases {
        let mut drain = Drain {
            buffer: b"earlier".into(),
            spilled: 0,
        };
        assert_eq!(through_macro(format, args, &mut drain), Err(error));
        assert_eq!((&drain.buffer[..], drain.spilled), (&b"earlier"[..], 0));
    }
}

/// The expected texts follow from C17 7.21.6.1; glibc 2.36 prints `1.e+06` and `1.500000000`.
#[test]
fn c_wins_where_glibc_breaks_its_rules() {
    let mut text = Vec::new();
    through_macro(b"%#g|", &[Arg::Double(999_999.5f64.to_bits())], &mut text).unwrap();
    through_macro(
        b"%2$0*1$f|",
        &[Arg::Int(-11), Arg::Double(1.5f64.to_bits())],
        &mut text,
    )
    .unwrap();
    assert_eq!(text, b"1.00000e+06|1.500000   |");
}
