//! Any stores by a kernel into the ring and the client.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| wavelibc_host::fuzz_ring(script));
