//! Every option on every type, against `std`.

use std::fmt::{
    self, Binary, Debug, Display, Formatter, LowerExp, LowerHex, Octal, Pointer, UpperExp, UpperHex,
};
use std::ops::{Bound, ControlFlow, Range, RangeInclusive};
use std::ptr::NonNull;
use std::task::Poll;
use std::time::Duration;

use wavelibc::__private::{Descriptor, Kind, Pair, Record, Site};
use wavelibc::Format;
use wavelibc::gpu::Dim3;

use crate::on_cpu::{FORMATTED, GROUPS, OPTIONAL};
use crate::values::{Arbitrary, Event, Grid, Packed, Seed};
use crate::{count, text_of};

/// `std` formatting a value with a width and a precision.
type Reference = fn(&dyn Debug, usize, usize) -> String;

/// Every combination of the parts, as the text of the options and as a call of `format!`.
macro_rules! combinations {
    ($list:ident [$($done:literal)*] [$($choice:literal)*] $rest:tt) => {
        combinations!(@each $list [$($done)*] $rest $($choice)*)
    };
    (@each $list:ident $done:tt $rest:tt $($choice:literal)*) => {
        { $(combinations!(@next $list $done $choice $rest);)* }
    };
    (@next $list:ident [$($done:literal)*] $choice:literal ($next:tt $($rest:tt)*)) => {
        combinations!($list [$($done)* $choice] $next ($($rest)*))
    };
    (@next $list:ident [$($done:literal)*] $choice:literal ()) => {
        $list.push((concat!($($done,)* $choice), |value, width, precision| {
            // The second placeholder only keeps the counts from being unused.
            let text = format!(concat!("{0:", $($done,)* $choice, "}{3:1$.2$}"), value, width, precision, "");
            text[..text.len() - width].to_owned()
        }))
    };
}

fn options() -> Vec<(&'static str, Reference)> {
    let mut list: Vec<(&str, Reference)> = Vec::new();
    combinations!(list [] ["" "<" "*^" "é>" "\n^"] (["" "+"] ["" "#"] ["" "0"] ["" "1$"] ["" ".2$"] ["?" "x?" "X?"]));
    list
}

/// A style's letters, and the trait of `std` that they call.
type Style<T> = (&'static str, fn(&T, &mut Formatter) -> fmt::Result);

fn compare<T: Arbitrary + Format + Debug>(styles: &[Style<T>]) {
    let options = options();
    for case in 0..count() / 10 {
        let seed = &mut Seed(case);
        let (value, (options, reference)) = (seed.any::<T>(), seed.pick(&options));
        let (letters, style) = match options.ends_with("x?") || options.ends_with("X?") {
            true => ("?", Debug::fmt as _),
            false => seed.pick(styles),
        };
        let width = if seed.below(100) == 0 {
            5000
        } else {
            seed.below(30)
        };
        let precision = if seed.below(20) == 0 {
            seed.below(1200)
        } else {
            seed.below(22)
        };
        let expected = reference(&fmt::from_fn(|f| style(&value, f)), width, precision);

        let format = format!("{{0:{}{letters}}}", options.trim_end_matches('?'));
        let descriptor = Descriptor {
            kind: Kind::Rust,
            text: format.as_bytes(),
            file: "",
            line: 0,
            column: 0,
        };
        let site = Site {
            id: descriptor.id(),
            descriptor: descriptor.encode::<64>().to_vec().leak(),
        };
        let record = match (options.contains("1$"), options.contains("2$")) {
            (false, false) => Record::rust((site, &value)),
            (true, false) => Record::rust((site, Pair(width, &value))),
            (false, true) => Record::rust((site, Pair(precision, &value))),
            (true, true) => Record::rust((site, Pair(width, Pair(precision, &value)))),
        };
        assert_eq!(
            text_of(&record),
            expected,
            "{format:?} of {value:?}, width {width}, precision {precision}"
        );
    }
}

macro_rules! compare {
    ($styles:expr; $($type:ty),* $(,)?) => {
        $(compare::<$type>(&$styles);)*
    };
}

#[test]
fn integers_equal_std() {
    compare!(
        [
            ("", Display::fmt), ("?", Debug::fmt), ("x", LowerHex::fmt), ("X", UpperHex::fmt),
            ("o", Octal::fmt), ("b", Binary::fmt), ("e", LowerExp::fmt), ("E", UpperExp::fmt),
        ];
        u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize,
    );
}

#[test]
fn floats_equal_std() {
    compare!([("", Display::fmt), ("?", Debug::fmt), ("e", LowerExp::fmt), ("E", UpperExp::fmt)]; f32, f64);
}

#[test]
fn text_equals_std() {
    compare!([("", Display::fmt), ("?", Debug::fmt)]; bool, char, &str, heapless::String<32>);
}

#[test]
fn pointers_equal_std() {
    compare!([("p", Pointer::fmt), ("?", Debug::fmt)]; *const u32, *mut [u8], NonNull<u8>);
}

#[test]
fn collections_and_derived_types_equal_std() {
    compare!(
        [("?", Debug::fmt)];
        (), (u8,), [f32; 3], [char; 17], [(bool, u16); 20], &[i16], &[(u8, &str)], Option<Option<()>>,
        Result<[i8; 2], &str>, heapless::Vec<Event, 4>, (Event, Packed, Grid<*const u32>),
    );
}

#[test]
fn value_types_equal_std() {
    compare!(
        [("?", Debug::fmt)];
        Range<f32>, [Range<(u8, bool)>; 2], RangeInclusive<u8>, Bound<i32>, ControlFlow<&str, u8>, Poll<()>, Dim3,
        Duration, (Duration,),
    );
}

#[test]
fn a_named_argument_has_a_position_too() {
    let expected = (7, format!("{0} {0:>1$}", 7, 3));
    assert_eq!(
        text_of(&record!("{} {0:>1$}", a = expected.0, b = 3)),
        expected.1
    );
}

#[test]
fn generic_code_prints_by_either_bound() {
    #[derive(Format)]
    struct OnlyFormat(u8);

    fn by_debug(value: impl Debug) -> String {
        text_of(&record!("{value:02?}"))
    }

    fn by_format(value: impl Format) -> String {
        let mut written = String::new();
        wavelibc::write!(&mut written as &mut dyn fmt::Write, "{value:02?}").unwrap();
        assert_eq!(text_of(&record!("{value:02?}")), written);
        written
    }

    assert_eq!(by_debug([Some(1)]), "[Some(01)]");
    assert_eq!(by_format([Some(OnlyFormat(1))]), "[Some(OnlyFormat(01))]");
}

#[test]
fn a_generic_field_needs_no_debug_to_travel_as_it_is() {
    #[derive(Debug, Format)]
    struct Span<T> {
        range: Range<T>,
        last: std::cmp::Reverse<Bound<T>>,
    }

    let last = std::cmp::Reverse(Bound::Included(3));
    case!("{:#?}", Span { range: 1..2, last });
}

#[test]
fn what_only_std_has_is_formatted_too() {
    let map = std::collections::BTreeMap::from([(1, "one"), (2, "two")]);
    let error: Box<dyn std::error::Error> = "went wrong".into();
    case!("{map:#?} {error} {error:p} {:p}", &map as &dyn Debug);
}

#[test]
fn macro_calls_equal_std() {
    for seed in 0..count() / 1000 {
        for (_, group) in [&GROUPS[..], &FORMATTED, &OPTIONAL].concat() {
            for (text, record) in crate::on_cpu::calls(group, seed) {
                assert_eq!(text_of(&record), text);
            }
        }
    }
}

#[test]
fn references_print_their_own_address() {
    let (number, mut slice) = (&7, &mut [1, 2][..]);
    case!("{number} {number:p} {slice:p} {slice:?} {:p}", "text");
    slice = &mut [];
    case!("{:#?}", slice);
}

#[test]
fn the_largest_counts_equal_std() {
    let (most, x) = (65535, f64::MIN_POSITIVE);
    case!(
        "{x:most$} {x:.most$} {x:.65534e} {:é^most$.1000e} {:#0most$b}",
        u128::MAX,
        1
    );
}

/// The bytes are those of the manual.
#[test]
fn values_have_the_documented_encoding() {
    assert_eq!(
        record!("{} {}", -2i32, 1.5f32).payload,
        b"\x08\xfe\xff\xff\xff\x0b\0\0\xc0\x3f\0\0"
    );
    assert_eq!(
        record!("{}{}", "abcde", true).payload,
        b"\x11\x05\0\0\0\0\0\0abcde\0\0\0\x0d\x01\0\0"
    );
    assert_eq!(
        record!("{:?}", &[1u16, 2, 3][..]).payload,
        b"\x13\x02\x03\0\0\0\0\0\x01\0\x02\0\x03\0\0\0"
    );
    assert_eq!(
        record!("{:?}", (Some('a'), [7u8])).payload,
        b"\x14\x02\x17\x0e\x61\0\0\0\x12\x01\0\0\0\x01\x07\0"
    );
    assert_eq!(
        record!("{:1$}", 9u8, 3).payload,
        b"\x04\x03\0\0\0\0\0\0\0\x01\x09\0"
    );
}
