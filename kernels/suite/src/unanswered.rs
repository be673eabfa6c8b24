//! C calls whose results are not used, which the builder rewrites.

use core::ffi::c_char;
use core::ptr::null;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Acquire;

use wavelibc::gpu::barrier;
use wavelibc::{fopen, fprintf, fputc, fputs, fwrite, printf, putc, putchar, puts, stderr, stdout};

use crate::id;

/// Each thread writes its own lines with every function, to a stream that differs by lane.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn every_unanswered_call() {
    let (id, letter) = (id(), i32::from(b'a') + id() as i32 % 26);
    let stream = if id % 3 == 0 { stderr() } else { stdout() };
    let word = &c"abcdefg"[id as usize % 8..];
    // SAFETY: the strings are C strings, and the arguments match the formats.
    unsafe {
        printf(
            c"%u %c %.2f\n".as_ptr(),
            id,
            letter - 256,
            f64::from(id) / 4.0,
        );
        fprintf(
            stream,
            c"%s|%.*s|%s\n".as_ptr(),
            word.as_ptr(),
            id % 3,
            word.as_ptr(),
            null::<u8>(),
        );
        puts(word.as_ptr());
        fputs(word.as_ptr(), stream);
        fwrite(c"0123456789".as_ptr().cast(), 2, id as usize % 6, stream);
    }
    fputc(letter, stream);
    putc(letter + 256, stream);
    putchar(letter);
}

/// Strings that differ in length by lane, and span many pieces.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn long_unanswered_calls(text: *const c_char) {
    // SAFETY: `text` is a C string with more bytes than there are threads.
    unsafe {
        let text = text.add(id() as usize);
        printf(c"%s %u %s\n".as_ptr(), text, id(), text);
        puts(text);
    }
}

/// Takes turns on two streams of one file, and then reads that.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn one_file_twice() {
    let mut text = [0u8; 32];
    // SAFETY: the strings are C strings, the arguments match the formats, and `text` keeps a NUL.
    unsafe {
        let open = |mode: &core::ffi::CStr| fopen(c"both".as_ptr(), mode.as_ptr());
        let (first, second, reader) = (open(c"a"), open(c"a"), open(c"r"));
        for turn in 0..3 {
            fprintf(second, c"%d".as_ptr(), turn);
            fputs(c"-".as_ptr(), first);
        }
        wavelibc::libc::fread(text.as_mut_ptr().cast(), 1, text.len() - 1, reader);
        puts(text.as_ptr().cast());
    }
}

/// Records after each call how many the sink has flushed.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn watch_unanswered_calls(flushed: &AtomicU32, seen: *mut [u32; 8]) {
    for line in 0..8 {
        // SAFETY: the argument matches the format, and `seen` points to one array. The acquire pairs
        // with the sink's release.
        unsafe {
            if line % 2 == 0 {
                printf(c"%zu\n".as_ptr(), line);
            } else {
                puts(c"odd".as_ptr());
            }
            (*seen)[line] = flushed.load(Acquire);
        }
    }
}

/// It traps for 0, faults for 1, and otherwise returns.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn unanswered_then_end(end: u32) {
    // SAFETY: the argument matches the format.
    unsafe { printf(c"%u\n".as_ptr(), id()) };
    barrier();
    match end {
        0 => core::intrinsics::abort(),
        // SAFETY: none: the fault is the test.
        1 => unsafe { (0x7e57_0000_0000 as *mut u32).write_volatile(1) },
        _ => {}
    }
}
