//! Kernels for a host that is buffered, synchronous, stopped or failing.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Acquire;

use wavelibc::printf;

use crate::id;

/// Prints `lines` lines with the macro and one with C's `printf`, whose result it stores. Its format is no literal.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn print_and_store(lines: u32, results: *mut i32) {
    for line in 0..lines {
        printf!("macro %u %u\n", id(), line);
    }
    // SAFETY: the arguments match the format, and `results` has an element for each thread.
    unsafe {
        results.add(id() as usize).write(wavelibc::printf(
            core::hint::black_box(c"c %u %.2s\n").as_ptr(),
            id(),
            c"abc".as_ptr(),
        ))
    };
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn untaken(value: *mut u32) {
    // SAFETY: `value` points to one element.
    unsafe {
        if value.read() == 99 {
            printf!("never\n");
        }
        value.write(4);
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn needs_answers() {
    let mut text = [1; 8];
    // SAFETY: the strings are C strings, and the buffer has the size that the call is told.
    unsafe {
        let length = wavelibc::snprintf(text.as_mut_ptr(), text.len(), c"%d".as_ptr(), 1);
        let file = wavelibc::fopen(c"x".as_ptr(), c"w".as_ptr());
        let put = wavelibc::puts(c"puts works".as_ptr());
        printf!("%d %d %p %d\n", length, text[0], file, i32::from(put >= 0));
    }
}

/// Records after each print how many lines the sink has flushed.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn watch_the_sink(flushed: &AtomicU32, seen: *mut [u32; 8]) {
    for line in 0..8 {
        printf!("%zu\n", line);
        // SAFETY: `seen` points to one array. The acquire pairs with the sink's release.
        unsafe { (*seen)[line] = flushed.load(Acquire) };
    }
}
