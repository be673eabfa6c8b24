//! Tests of the grammars and the formatter.

mod differential;
mod encode;
mod garbage;
mod halves;
mod layouts;
mod limits;
mod sites;

use wavelibc_c_calls::{generate, glibc};

/// How many cases a seeded test runs.
fn cases() -> u64 {
    std::env::var("WAVELIBC_FORMAT_CASES").map_or(100_000, |count| {
        count.parse().expect("WAVELIBC_FORMAT_CASES")
    })
}
