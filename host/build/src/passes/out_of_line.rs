//! Keeps large functions out of line: the device library's and `std`'s, `Debug`, and `core`'s for formatting floats.
//!
//! The library marks such a function `#[cold]` and `#[optimize(size)]`. What
//! it has postcard do is inlined instead: a number's encoding then leaves no code.

use crate::llvm::Module;

/// `core`'s arithmetic on large numbers. Inlined and unrolled, it doubles the code for a float's text.
const LARGE_NUMBERS: [&str; 2] = [
    "core::num::bignum::",
    "core::num::flt2dec::strategy::dragon::mul_pow10",
];
/// What uses it. Out of line too, these would take half as many registers again.
const FLOAT_FORMATTING: [&str; 2] = ["core::num::flt2dec::", "core::fmt::float::"];

/// Each `Debug` has its fields twice, for `{:?}` and `{:#?}`, so inlining doubles the code at every
/// level of a type. `Display` has no such growth, and takes fewer registers inlined.
const DEBUG: &str = " as core::fmt::Debug>::fmt";

pub fn apply(module: &mut Module) {
    for function in module.functions().filter(|each| each.has_body()) {
        if function.is_marked("alwaysinline") {
            continue;
        }
        let name = function.source_name();
        if name.starts_with("postcard::") && name.contains("wavelibc::") {
            function.inline_always();
        }
        if name.ends_with(DEBUG) {
            function.mark("noinline");
        }
        if function.is_marked("inlinehint") {
            continue;
        }
        let is_in = |paths: &[&str]| {
            paths
                .iter()
                .any(|path| name.trim_start_matches('<').starts_with(path))
        };
        let is_marked = function.is_marked("cold") && function.is_marked("optsize");
        if is_marked && is_in(&["wavelibc::", "std::"]) || is_in(&LARGE_NUMBERS) {
            function.mark("noinline");
        }
        if is_in(&LARGE_NUMBERS) || is_in(&FLOAT_FORMATTING) {
            function.mark("optsize");
        }
    }
}
