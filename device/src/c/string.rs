//! The two functions that LLVM calls and does not expand on nvptx64, where `compiler_builtins`
//! stays outside the PTX. Volatile reads keep it from turning them into calls to themselves.

use core::ffi::{c_char, c_int, c_void};

#[unsafe(no_mangle)]
unsafe extern "C" fn strlen(text: *const c_char) -> usize {
    let mut len = 0;
    // SAFETY: the caller passes a C string, and no NUL came before this byte.
    while unsafe { text.add(len).read_volatile() } != 0 {
        len += 1;
    }
    len
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int {
    let byte = |side: *const c_void, index| {
        // SAFETY: the caller passes `len` bytes on each side.
        c_int::from(unsafe { side.cast::<u8>().add(index).read_volatile() })
    };
    let mut differences = (0..len).map(|index| byte(left, index) - byte(right, index));
    differences.find(|&difference| difference != 0).unwrap_or(0)
}
