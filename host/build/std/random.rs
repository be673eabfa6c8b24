//! The host's entropy.

use crate::sys::c;

/// The most that `getentropy` gives.
const MOST_BYTES: usize = 256;

fn try_fill(bytes: &mut [u8]) -> bool {
    // SAFETY: each part has that room.
    (bytes.chunks_mut(MOST_BYTES))
        .all(|part| unsafe { c::getentropy(part.as_mut_ptr(), part.len()) } == 0)
}

pub fn fill_bytes(bytes: &mut [u8]) {
    assert!(try_fill(bytes), "the host gives no entropy");
}

/// A map must work under a host that cannot answer, too.
pub fn hashmap_random_keys() -> (u64, u64) {
    let mut keys = [[0; 8]; 2];
    try_fill(keys.as_flattened_mut());
    (
        u64::from_ne_bytes(keys[0]),
        u64::from_ne_bytes(keys[1]) ^ c::pthread_self(),
    )
}

/// The back end of the crate `getrandom`, which has none for a GPU. Its error is a 32-bit number, and 0 is success.
#[unsafe(no_mangle)]
unsafe fn __getrandom_v03_custom(to: *mut u8, len: usize) -> u32 {
    // SAFETY: the caller passes that room.
    unsafe {
        to.write_bytes(0, len);
        fill_bytes(crate::slice::from_raw_parts_mut(to, len));
    }
    0
}
