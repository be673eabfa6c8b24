//! The functions of `<string.h>` that a freestanding compiler takes for granted.
//!
//! Their callers keep C's rules: each pointer is good for `len` bytes, or up to a NUL.

builtins! {
    fn memcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
        // SAFETY: the caller passes `len` bytes on each side, which do not overlap.
        unsafe { to.copy_from_nonoverlapping(from, len) };
        to
    }

    fn memmove(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
        // SAFETY: the caller passes `len` bytes on each side.
        unsafe { to.copy_from(from, len) };
        to
    }

    fn memset(to: *mut u8, byte: i32, len: usize) -> *mut u8 {
        // SAFETY: the caller passes `len` bytes.
        unsafe { to.write_bytes(byte as u8, len) };
        to
    }

    fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
        // SAFETY: the caller passes `len` bytes on each side.
        let mut differences = (0..len).map(|at| unsafe { byte(left, at) - byte(right, at) });
        differences.find(|&difference| difference != 0).unwrap_or(0)
    }

    fn strlen(text: *const u8) -> usize {
        // SAFETY: the caller passes a C string, and no NUL came before this byte.
        (0..).take_while(|&at| unsafe { byte(text, at) } != 0).count()
    }
}

/// # Safety
/// The byte can be read.
unsafe fn byte(start: *const u8, at: usize) -> i32 {
    // SAFETY: the caller's promise. For NVIDIA, LLVM would turn a plain loop into a call of the
    // function that it is in.
    i32::from(unsafe {
        match cfg!(target_arch = "nvptx64") {
            true => start.add(at).read_volatile(),
            false => start.add(at).read(),
        }
    })
}
