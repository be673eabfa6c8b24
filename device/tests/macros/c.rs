//! The types that `printf!` takes, and the bytes that they become.

use std::ffi::CStr;
use std::ptr;

use crate::text_of;

/// Stands in for the crate, so that a call evaluates to its record.
mod capture {
    pub use wavelibc::__site;

    pub mod __private {
        pub use wavelibc::__private::{Nothing, Pair, Record, c};

        pub fn print_c(
            site: wavelibc::__private::Site,
            _: wavelibc::Stream,
            fields: impl c::Fields,
        ) -> Record {
            Record::c(site, fields)
        }
    }
}

macro_rules! record {
    ($($argument:expr),*) => {
        wavelibc::__private::c_call!(capture, wavelibc::stdout(), $($argument),*)
    };
}

macro_rules! text {
    ($($argument:expr),*) => {
        text_of(&record!($($argument),*))
    };
}

/// The bytes are those of the manual.
#[test]
fn arguments_have_the_documented_encoding() {
    let reference = record!("i=%d x=%f\n", -2, 1.5f32);
    assert_eq!(
        (reference.id & 1, &reference.payload[..]),
        (0, &b"\xfe\xff\xff\xff\0\0\xc0\x3f"[..])
    );
    let doubles = record!("%f %f", 1.5f32, 2.0f64);
    assert_eq!(
        (doubles.id & 1, &doubles.payload[..]),
        (1, &b"\0\0\0\0\0\0\xf8\x3f\0\0\0\0\0\0\0\x40"[..])
    );
    assert_eq!(
        record!("%s%s", "abcde", None::<&str>).payload,
        b"\x05\0\0\0abcde\0\0\0\xff\xff\xff\xff"
    );
    assert_eq!(
        record!("%c%c%v3hhd", -1, 'é', [1i8, 2, -3]).payload,
        b"\xff\0\0\0\xe9\0\0\x80\x01\x02\xfd\0"
    );
    assert_eq!(record!("%ls", ['a']).payload, b"\x04\0\0\0a\0\0\0");
}

#[test]
fn a_string_is_sent_no_further_than_its_precision() {
    assert_eq!(record!("%.3s", "abcdefgh").payload, b"\x03\0\0\0abc\0");
    assert_eq!(
        record!("%1$.1s%1$.*2$s", "abcdefgh", 2).payload,
        b"\x02\0\0\0ab\0\0\x02\0\0\0"
    );
    assert_eq!(text!("%1$.1s %1$s %2$.*3$s", "abc", "def", -1), "a abc def");
}

#[test]
fn integers_are_promoted_by_their_own_sign() {
    assert_eq!(
        text!("%d %d %u %hhd", -1i8, 255u8, -1i16, 200),
        "-1 255 4294967295 -56"
    );
    assert_eq!(
        text!("%ld %ld %lu %zd", -1i32, u32::MAX, -1i8, &usize::MAX),
        "-1 4294967295 18446744073709551615 -1"
    );
}

#[test]
fn text_comes_from_many_types() {
    let owned = heapless::String::<8>::try_from("owned").unwrap();
    assert_eq!(
        text!(
            "%s %s %s %s %s",
            "a\0%d",
            c"c",
            b"array",
            &b"slice"[1..],
            owned
        ),
        "a\0%d c array lice owned"
    );
    assert_eq!(
        text!("%s|%.3s|%s", None::<&CStr>, None::<&[u8]>, Some("some")),
        "(null)||some"
    );
    assert_eq!(
        text!("%c%c%3c%lc%lc", b'a', 0x162, 'é', '🌊', 0xe9),
        "ab é🌊é"
    );
    assert_eq!(text!("%1$c %1$d", -0x9f), "a -159");
    assert_eq!(text!("%.3ls %ls", ['é', 'é'], &[0x41u32][..]), "é A");
}

#[test]
fn pointers_print_their_address() {
    let (number, raw) = (7, ptr::without_provenance::<u8>(0x1f));
    assert_eq!(
        text!("%p %p %p", raw, ptr::null_mut::<()>(), &number),
        format!("0x1f (nil) {:p}", &number)
    );
}

#[test]
fn a_format_may_be_any_literal() {
    assert_eq!(text!("100%%"), "100%");
    assert_eq!(text!(c"%d\x41", 1), "1A");
    assert_eq!(text!(br"%d\0", 1), "1\\0");
    assert_eq!(text!(concat!("%", 3, "d\0"), 1), "  1\0");
}

#[test]
fn arguments_are_evaluated_once_and_in_order() {
    let mut calls = 0;
    let mut next = || {
        calls += 1;
        calls
    };
    assert_eq!(
        text!(
            "%3$d %1$d %1$d %2$s",
            next(),
            next().to_string().as_str(),
            next()
        ),
        "3 1 1 2"
    );
    assert_eq!(calls, 3);
}
