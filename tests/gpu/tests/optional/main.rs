//! The types behind wavelibc's features. Their crates take long to build, so one processor has to do.

use wavelibc_gpu_tests::{Variant, assert_calls_equal_std, build, gpu};
use wavelibc_rust_cases::on_cpu::OPTIONAL;

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn they_equal_std_and_are_sent_as_they_are() {
    let code = build(Variant {
        folder: "optional",
        features: &[],
    });
    assert_calls_equal_std(&gpu(), &code, &OPTIONAL);
    assert!(code.sites().iter().all(|site| !site.formats_on_device()));
    // Its symbols would name `core::fmt` if any kernel here had linked it.
    assert!(!code.bytes().windows(9).any(|name| name == b"4core3fmt"));
}
