//! Comparing and measuring bytes.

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
    // SAFETY: the caller's promise.
    let byte = |side: *const u8, at| i32::from(unsafe { read(side.add(at)) });
    let mut differences = (0..len).map(|at| byte(left, at) - byte(right, at));
    differences.find(|&difference| difference != 0).unwrap_or(0)
}

/// The bytes before the NUL.
///
/// # Safety
/// `text` is a C string.
#[inline]
pub unsafe fn length(text: *const u8) -> usize {
    let mut len = 0;
    // SAFETY: no NUL came before this byte.
    while unsafe { read(text.add(len)) } != 0 {
        len += 1;
    }
    len
}
