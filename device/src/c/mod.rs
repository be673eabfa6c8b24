//! C's functions. With the `c-symbols` feature they are exported under C's names.

mod exit;
mod printf;
mod stdio;
#[cfg(all(target_arch = "nvptx64", feature = "c-symbols"))]
mod string;

pub use exit::*;
pub use printf::*;
pub use stdio::*;

/// Reads bytes up to a NUL, but no more than `limit` of them.
///
/// # Safety
/// `start` points to `limit` readable bytes, or to fewer and a NUL.
#[inline(always)]
pub(crate) unsafe fn string_len(start: *const u8, limit: u32) -> u32 {
    let mut len = 0;
    let mut more = limit > 0;
    // A loop with a single exit takes half the instructions when lanes leave at different times.
    while more {
        // SAFETY: no NUL came before this byte, and it is within the limit.
        let found = unsafe { start.add(len as usize).read() } != 0;
        len += u32::from(found);
        more = found & (len < limit);
    }
    len
}
