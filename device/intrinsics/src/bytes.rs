//! Comparing, measuring and searching bytes.
//!
//! Copies and fills are the builder's own loops: see `passes/blocks.rs`.

// NVIDIA may check a read of shared or local memory to the byte.
#[cfg_attr(target_arch = "nvptx64", path = "bytes/singly.rs")]
#[cfg_attr(not(target_arch = "nvptx64"), path = "bytes/by_words.rs")]
mod method;
#[cfg(not(target_arch = "nvptx64"))]
mod rows;

/// Reads a byte. For NVIDIA, LLVM would turn a plain loop of reads into a call of `strlen` or
/// `memcmp`, even within those.
///
/// # Safety
/// The byte can be read.
#[inline]
pub unsafe fn read(place: *const u8) -> u8 {
    // SAFETY: the caller's promise.
    unsafe {
        match cfg!(target_arch = "nvptx64") {
            true => place.read_volatile(),
            false => place.read(),
        }
    }
}

/// The difference between the first two bytes that differ, or 0.
///
/// # Safety
/// Each side has `len` bytes.
#[inline]
pub unsafe fn compare(left: *const u8, right: *const u8, len: usize) -> i32 {
    if len == 0 {
        return 0;
    }
    // SAFETY: the caller's promise, and every index is below `len`.
    unsafe {
        let mut difference = difference_at(left, right, 0);
        if (difference == 0) & (len > 1) {
            let mut at = method::equal_bytes(left, right, len);
            // A loop with a single exit, at its end, takes half the instructions.
            while {
                difference = difference_at(left, right, at);
                at += 1;
                (difference == 0) & (at != len)
            } {}
        }
        difference
    }
}

/// # Safety
/// Each side has that byte.
#[inline(always)]
unsafe fn difference_at(left: *const u8, right: *const u8, at: usize) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { i32::from(read(left.add(at))) - i32::from(read(right.add(at))) }
}

/// The same for strings, which end at a NUL or at `limit`.
///
/// # Safety
/// Each side has a NUL, or as many bytes as the limit.
#[inline(always)]
pub unsafe fn compare_strings(left: *const u8, right: *const u8, limit: Option<usize>) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { method::compare_strings(left, right, limit) }
}

/// The bytes before the NUL.
///
/// # Safety
/// `text` is a C string.
#[inline]
pub unsafe fn length(text: *const u8) -> usize {
    // SAFETY: the caller's promise.
    unsafe {
        // With nothing but a NUL to seek, one more byte is quicker than a word.
        match read(text) {
            0 => 0,
            _ => 1 + position(text.add(1), [0; 2], None),
        }
    }
}

/// The bytes before the first that is one of the two `sought`, or `limit` if that is less.
///
/// # Safety
/// That many bytes can be read, and the one that ends them.
#[inline(always)]
pub unsafe fn position(start: *const u8, sought: [u8; 2], limit: Option<usize>) -> usize {
    // SAFETY: the caller's promise.
    unsafe { method::position(start, sought, limit) }
}
