//! The libc from Rust, in many threads at once.

#![no_std]
#![feature(abi_gpu_kernel)]

extern crate alloc;

mod heap;
mod input;

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;

use wavelibc::gpu::{block_dim, block_id, thread_id};
use wavelibc::libc::*;

fn id() -> u32 {
    block_id().x * block_dim().x + thread_id().x
}

/// Each thread fails in a way of its own, and reads `errno` after the others have failed too.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn own_errno(errors: *mut i32) {
    let (mut text, digit) = (*b"a b\0", b'0' + id() as u8 % 10);
    text[2] = digit;
    // SAFETY: the texts are C strings, and `errors` has an element for each thread.
    unsafe {
        strtok(text.as_mut_ptr().cast(), c" ".as_ptr());
        match id() % 4 {
            0 => _ = strtol(c"99999999999999999999".as_ptr(), null_mut(), 10),
            1 => _ = sqrt(-f64::from(id())),
            2 => _ = fputs(c"lost".as_ptr(), null_mut()),
            _ => {}
        }
        wavelibc::gpu::barrier();
        let is_own = *strtok(null_mut(), c" ".as_ptr()) as u8 == digit;
        *errors.add(id() as usize) = if is_own { errno() } else { -1 };
    }
}

/// Stores the results of calls that need no host, and then of one that does, with `errno`.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn with_and_without_a_host(results: *mut [i64; 4]) {
    unsafe extern "C" fn compare(left: *const c_void, right: *const c_void) -> c_int {
        // SAFETY: the items are bytes.
        unsafe { memcmp(left, right, 1) }
    }
    // SAFETY: the texts are C strings, and `results` has an element for each thread.
    unsafe {
        let digits = strdup(c"31425".as_ptr());
        qsort(digits.cast(), 5, 1, compare);
        let (sorted, root) = (atol(digits), cbrt(f64::from(*digits - 22)) as i64);
        free(digits.cast());
        *results.add(id() as usize) = [sorted, root, time(null_mut()).min(0), errno().into()];
    }
}
