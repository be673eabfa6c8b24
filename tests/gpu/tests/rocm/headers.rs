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
            &["hsa/hsa.h", "hsa/hsa_ext_amd.h"],
        );
    }
}
