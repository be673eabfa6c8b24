//! Kernels that print and then die.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Release;

use wavelibc::__private::{Payload, Words};
use wavelibc::gpu::barrier;
use wavelibc::{fprintf, printf, stderr};

use crate::{id, wait_for};

#[unsafe(no_mangle)]
extern "gpu-kernel" fn print_then_trap() {
    printf!("%u\n", id());
    barrier();
    core::intrinsics::abort();
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn print_then_fault() {
    printf!("%u\n", id());
    barrier();
    // SAFETY: none: the fault is the test.
    unsafe { (0x7e57_0000_0000 as *mut u32).write_volatile(1) };
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn print_then_hang() {
    static NEVER: AtomicU32 = AtomicU32::new(0);
    printf!("%u\n", id());
    wait_for(core::hint::black_box(&NEVER));
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn print_then_abort() {
    fprintf!(stderr(), "bad %d\n", 3);
    wavelibc::abort();
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn print_then_exit(status: i32) {
    printf!("%u\n", id());
    barrier();
    if id() == 70 {
        wavelibc::exit(status);
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn c_assert() {
    // SAFETY: the strings are C strings.
    unsafe {
        wavelibc::__assert_fail(
            c"i % n == 0 && j %s".as_ptr(),
            c"k.c".as_ptr(),
            12,
            c"f".as_ptr(),
        )
    }
}

/// All threads print `lines` lines; then those from `first` on index out of bounds.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn out_of_bounds(lines: u32, first: u32) {
    for line in 0..lines {
        printf!("%u\n", id() * lines + line);
    }
    barrier();
    let index = if id() >= first { 9 } else { 0 };
    let element = core::hint::black_box(&[1, 2, 3, 4][..])[index]; // the panic
    core::hint::black_box(element);
}

static RESERVED: AtomicU32 = AtomicU32::new(0);
static PRINTED: AtomicU32 = AtomicU32::new(0);

/// Dies between its ticket and its stamp, once another wave has printed.
struct Fatal;

impl Payload for Fatal {
    const WORDS: Option<u32> = Some(1);

    fn encode<W: Words>(&self, out: &mut W) {
        out.word(1);
        RESERVED.store(1, Release);
        wait_for(&PRINTED);
        core::intrinsics::abort();
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn half_written() {
    if id() == 0 {
        printf!("before\n");
        wavelibc::__private::print(256, wavelibc::stdout(), &Fatal);
    } else if id() == 64 {
        wait_for(&RESERVED);
        printf!("after\n");
        PRINTED.store(1, Release);
    }
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn panic_of_kind(case: u32, words: *mut u32, len: usize, nine: usize) {
    // SAFETY: the launch passes a buffer and its length.
    let words = unsafe { core::slice::from_raw_parts_mut(words, len) };
    words[0] = wavelibc_rust_cases::panics::fail(case, words, nine);
}
