//! Any bytes as a code object.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(code) = wavelibc_host::CodeObject::parse(bytes) {
        let _ = code.kernel(None);
        let _ = code.for_device(&code.target());
    }
});
