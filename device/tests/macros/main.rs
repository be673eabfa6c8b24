//! The macros on the CPU, where they use the device's encoder and the host's formatter.

#![forbid(unsafe_code)]

use wavelibc::__private::Record;
use wavelibc_rust_cases::{on_cpu, values};

/// What `print!` would send.
macro_rules! record {
    ($format:expr $(, $argument:expr)*) => {
        wavelibc::__private::rust_call!(wavelibc, (Record::rust), Rust, "", $format, "" $(, $argument)*)
    };
}

macro_rules! case {
    ($($call:tt)*) => {
        assert_eq!(crate::text_of(&record!($($call)*)), format!($($call)*))
    };
}

mod c;
mod effects;
mod rust;

fn text_of(record: &Record) -> String {
    let mut text = Vec::new();
    assert_eq!(record.render(&mut text), Ok(text.len()));
    String::from_utf8(text).unwrap()
}

/// The scale of the seeded tests.
fn count() -> u64 {
    std::env::var("WAVELIBC_FORMAT_CASES").map_or(100_000, |count| {
        count.parse().expect("WAVELIBC_FORMAT_CASES")
    })
}
