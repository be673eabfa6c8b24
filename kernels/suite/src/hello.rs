//! Both kinds of call, from one thread.

use core::ffi::{c_char, c_int};

use wavelibc::{Stream, printf};

// Declared by the user, as a C library's would be.
unsafe extern "C" {
    fn fprintf(stream: Stream, format: *const c_char, ...) -> c_int;
    static stdout: Stream;
}

unsafe extern "C" fn forward(format: *const c_char, arguments: ...) -> c_int {
    // SAFETY: the caller passes the arguments that the format names.
    unsafe { wavelibc::vprintf(format, arguments) }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn hello() {
    printf!(
        "hello, %s: %d %5.2f %#x %c%%\n",
        "world",
        -7,
        2.5f32,
        255u8,
        'z'
    );
    wavelibc::fprintf!(
        wavelibc::stdout(),
        "%e %g %lld\n",
        1234.5f64,
        0.0001f32,
        i64::MIN
    );
    let format = core::hint::black_box(c"odd %d %s\n");
    // SAFETY: the arguments match the formats.
    unsafe {
        let lengths = [
            wavelibc::printf(format.as_ptr(), 11, c"ok".as_ptr()),
            fprintf(stdout, c"%d %f %lld\n".as_ptr(), 1, 5.5, 1i64 << 40),
            forward(c"[%-4s|%*d]\n".as_ptr(), c"ab".as_ptr(), 3, 7),
        ];
        printf!("%d %d %d\n", lengths[0], lengths[1], lengths[2]);
    }
}
