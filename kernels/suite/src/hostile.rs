//! Kernels with wild pointers into wavelibc's own memory.

use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicU64, fence};

use wavelibc::printf;

unsafe extern "C" {
    static mut __wavelibc_client: [u64; 48];
}

/// Fills `words` words at `offset` in the ring's memory with noise. With `lines` to print, it
/// first leaves a hole, so that the host is sure to stop at a damaged stamp.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn scribble_on_ring(offset: u32, words: u32, lines: u32) {
    printf!("before\n");
    wavelibc::fflush(wavelibc::stdout());
    let mut noise = 0x2545_f491_4f6c_dd1d_u64;
    for word in 0..words as usize {
        noise = noise.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        // SAFETY: word 4 of the client is the ring's address, and the test stays within its memory.
        unsafe {
            (__wavelibc_client[4] as *mut u64)
                .byte_add(offset as usize)
                .add(word)
                .write_volatile(noise)
        };
    }
    if lines > 0 {
        // SAFETY: word 8 is the head. The ticket that this takes is never published.
        unsafe { AtomicU64::from_ptr(&raw mut __wavelibc_client[8]).fetch_add(64, SeqCst) };
    }
    fence(SeqCst);
    for line in 0..lines {
        printf!("%u\n", line);
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn scribble_on_client(word: u32, value: u64) {
    printf!("before\n");
    // SAFETY: the test stays within the client.
    unsafe {
        (&raw mut __wavelibc_client)
            .cast::<u64>()
            .add(word as usize)
            .write_volatile(value)
    };
}
