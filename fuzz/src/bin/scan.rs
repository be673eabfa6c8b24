//! Any `scanf` format and text, with glibc as the judge.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| wavelibc_host::fuzz_scan(script));
