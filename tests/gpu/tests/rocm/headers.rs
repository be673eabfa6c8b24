//! Compares the back end's declarations with ROCr's headers.

use std::ffi::{c_char, c_void};

use crate::declarations::{assert_in_headers, constants, functions, structures};

include!("../../../../host/src/backend/hsa/abi.rs");

#[test]
fn declarations_equal_the_headers() {
    if let Some(rocm) = crate::machine::rocm() {
        let facts = [constants(), structures(), functions()].concat();
        assert_in_headers(
            &facts,
            &rocm.prefix.join("include"),
            &["hsa/hsa.h", "hsa/hsa_ext_amd.h", "hsa/hsa_ven_amd_loader.h"],
        );
    }
}

macro_rules! entries {
    ($($table:ident { $($name:ident = $number:literal;)* })*) => {
        const ENTRIES: &[(&str, &str, usize)] = &[$($((stringify!($table), stringify!($name), $number),)*)*];
    };
}

include!("../../../../host/src/process/tool/entries.rs");

#[test]
fn the_tool_wraps_the_entries_that_it_means() {
    if let Some(rocm) = crate::machine::rocm() {
        let fact = |(table, name, number): &(_, _, usize)| {
            format!("offsetof({table}, {name}_fn) == {}", 8 + 8 * number)
        };
        let mut facts: Vec<String> = ENTRIES.iter().map(fact).collect();
        facts.push(
            "offsetof(HsaApiTable, core_) == 16 && offsetof(HsaApiTable, amd_ext_) == 24".into(),
        );
        assert_in_headers(
            &facts,
            &rocm.prefix.join("include"),
            &["hsa/hsa_api_trace.h"],
        );
    }
}
