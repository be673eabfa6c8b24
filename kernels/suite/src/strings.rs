//! Strings: where they may lie, how far they are read, and how long they may be.

use core::ffi::c_char;
use core::hint::black_box;
use core::slice;

use wavelibc::printf;

static mut GLOBAL: [u8; 8] = *b"global\0\0";

#[unsafe(no_mangle)]
extern "gpu-kernel" fn strings() {
    let mut stack = *b"?stack\0";
    let stack = &black_box(&mut stack)[1..];
    // SAFETY: the strings end at their NUL, and nothing writes the global.
    unsafe {
        let global = black_box(&raw const GLOBAL).cast::<u8>();
        printf!(
            "%s %s %s\n",
            c"constant",
            slice::from_raw_parts(global, 6),
            &stack[..5]
        );
        wavelibc::printf(
            c"%s %s %s\n".as_ptr(),
            c"constant".as_ptr(),
            global,
            stack.as_ptr(),
        );
        let wide = [0x61u32, 0xe9, 0x20ac, 0x1f600, 0];
        wavelibc::printf(
            c"%ls|%.4ls|%.*s|%.*s\n".as_ptr(),
            wide.as_ptr(),
            wide.as_ptr(),
            2,
            global,
            -1,
            global,
        );
        wavelibc::printf(c"%2$s %1$d %2$.3s\n".as_ptr(), 1, global);
    }
}

/// `end` is just past three bytes, after which the emulator has nothing mapped.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn precision_bounds_the_read(end: *const u8) {
    // SAFETY: the precision keeps both calls within the three bytes.
    unsafe {
        wavelibc::printf(c"%.3s|%.*s|%.0s\n".as_ptr(), end.sub(3), 2, end.sub(2), end);
        printf!("%.3s\n", slice::from_raw_parts(end.sub(3), 100));
    }
}

/// Two lanes of each workgroup print `text` from their own offset on, one with each kind of call.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn long_strings(text: *const u8, len: u32) {
    let id = crate::id();
    // SAFETY: `text` has `len` bytes and a NUL, and there are fewer threads than bytes.
    unsafe {
        let rest = slice::from_raw_parts(text.add(id as usize), (len - id) as usize);
        if id.is_multiple_of(2) {
            printf!("%u %s\n", id, rest);
        } else if wavelibc::printf(c"%u %s\n".as_ptr(), id, rest.as_ptr().cast::<c_char>())
            < rest.len() as i32
        {
            printf!("wrong count\n");
        }
    }
}

/// Claims a length beyond the limit, which is refused before any byte is read.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn too_long(text: *const u8) {
    // SAFETY: the call is refused for its length alone.
    printf!("%s", unsafe {
        core::slice::from_raw_parts(text, 129 << 20)
    });
    printf!("%d\n", wavelibc::ferror(wavelibc::stdout()));
}
