//! The searches, a byte at a time. The promises are those of the functions in `bytes.rs`.

use super::read;

#[inline(always)]
pub unsafe fn equal_bytes(_left: *const u8, _right: *const u8, _len: usize) -> usize {
    1
}

#[inline(always)]
pub unsafe fn compare_strings(left: *const u8, right: *const u8, limit: Option<usize>) -> i32 {
    // SAFETY: the caller's promise, and the search stops at either side's NUL.
    let byte = |side: *const u8, at| i32::from(unsafe { read(side.add(at)) });
    let mut pairs = (0..limit.unwrap_or(usize::MAX)).map(|at| (byte(left, at), byte(right, at)));
    let last = pairs.find(|&(left, right)| left != right || left == 0);
    last.map_or(0, |(left, right)| left - right)
}

#[inline(always)]
pub unsafe fn position(start: *const u8, sought: [u8; 2], limit: Option<usize>) -> usize {
    let limit = limit.unwrap_or(usize::MAX);
    // SAFETY: the caller's promise, and the search stops at the first.
    let is_sought = |&at: &usize| sought.contains(&unsafe { read(start.add(at)) });
    (0..limit).find(is_sought).unwrap_or(limit)
}
