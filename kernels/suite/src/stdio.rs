//! The functions around `printf`, and their return values.

use core::ffi::c_char;
use core::ptr::null_mut;

use wavelibc::{
    fflush, fputc, fputs, fwrite, printf, putc, putchar, puts, snprintf, sprintf, stdout,
};

#[unsafe(no_mangle)]
extern "gpu-kernel" fn stdio() {
    // SAFETY: the strings are C strings, and the buffers are as large as the calls are told.
    unsafe {
        printf!("=%d\n", puts(c"50% of %s".as_ptr()));
        printf!("=%d\n", fputs(c"no newline".as_ptr(), stdout()));
        printf!("=%d\n", putchar(0x141));
        printf!("=%d\n", putc(b'b'.into(), stdout()));
        printf!("=%d\n", fputc(-1, stdout()));
        printf!(
            "=%zu\n",
            fwrite(b"a\0b\xffcd".as_ptr().cast(), 2, 3, stdout())
        );
        printf!("=%zu\n", fwrite(b"".as_ptr().cast(), 0, 3, stdout()));
        printf!(
            "=%d %d %d\n",
            fflush(stdout()),
            fflush(null_mut()),
            wavelibc::ferror(stdout())
        );

        let mut buffer = [b'#'; 700];
        let text = buffer.as_mut_ptr().cast::<c_char>();
        let len = snprintf(text, 6, c"%s=%d".as_ptr(), c"abc".as_ptr(), 12345);
        printf!("%d %s %c\n", len, &buffer[..5], buffer[6]);
        let text = buffer.as_mut_ptr().cast::<c_char>();
        puts(text);
        printf!("%d\n", snprintf(null_mut(), 0, c"%5.1f".as_ptr(), 2.25));
        printf!("%d %d\n", snprintf(text, 1, c"x".as_ptr()), text.read());
        // Longer than one answer holds.
        printf!(
            "%d\n",
            sprintf(text, c"%-300s|%0300d".as_ptr(), c"left".as_ptr(), 7)
        );
        puts(text);
        printf!("%d\n", snprintf(text, 249, c"%600d".as_ptr(), 1));
        wavelibc::printf(c"[%s]\n".as_ptr(), text);
    }
}

/// Every thread formats a text of its own length, and prints it.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn format_in_parallel() {
    let mut buffer = [0 as c_char; 800];
    let id = crate::id();
    // SAFETY: the buffer holds the text of the 128 threads that the test launches.
    unsafe {
        let len = sprintf(buffer.as_mut_ptr(), c"%u:%0*d".as_ptr(), id, 5 * id + 1, 7);
        wavelibc::printf(c"%d %s\n".as_ptr(), len, buffer.as_ptr());
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn wrong_calls() {
    let mut count = 0;
    // SAFETY: a malformed or null format makes the call fail before it reads an argument.
    unsafe {
        let results = [
            wavelibc::printf(c"load %d %".as_ptr(), 5),
            wavelibc::printf(c"%n".as_ptr(), &raw mut count),
            wavelibc::printf(core::ptr::null()),
            wavelibc::printf(c"%2147483647d%d".as_ptr(), 1, 1),
        ];
        printf!(
            "%d %d %d %d %d\n",
            results[0],
            results[1],
            results[2],
            results[3],
            count
        );
        wavelibc::printf(c"a=%d\n".as_ptr(), 1, 2, 3.0);
    }
}
