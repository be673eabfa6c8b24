//! The source of the stored code objects. It is a record: nothing builds it with today's crates.

#![no_std]
#![feature(abi_gpu_kernel)]

use core::ffi::c_char;

use wavelibc::gpu::{block_id, thread_id};
use wavelibc::{Format, eprintln, fprintf, printf, println};

#[derive(Format)]
struct Ray {
    origin: [f32; 3],
    hit: Option<Shape>,
}

#[derive(Format)]
enum Shape {
    Plane,
    Sphere { radius: f64 },
    Mesh(u16, char),
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn macros(n: i32) {
    printf!("%5d|%-6x|%.3f|%s|%c\n", -n, n * 50, n as f32 / 8.0, "größe", 'é');
    printf!("%llu %e %v2hd\n", u64::MAX - n as u64, f64::from(n) * 1e100, [n as i16, -2]);
    println!("{n:>+4} {n:#06b} {:?} {} {:e}", "a\tb", n > 3, 1250.0 * n as f32);
    println!("{} {:?}", i128::MIN + n as i128, (n as u8, [1u16, 2]));
    eprintln!("to stderr {n}");
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn derive(n: i32) {
    let origin = [n as f32, 0.5, -0.0];
    let radius = f64::from(n) / 4.0;
    for hit in [None, Some(Shape::Plane), Some(Shape::Sphere { radius })] {
        println!("{:?}", Ray { origin, hit });
    }
    println!("{:#?}", Shape::Mesh(n as u16, '\n'));
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn c_calls(n: i32) {
    // SAFETY: the strings are C strings, and the arguments match the formats.
    unsafe {
        let format = c"%d %ld %.2f %s\n".as_ptr();
        let count = wavelibc::printf(format, n, i64::MIN, 2.5, c"text".as_ptr());
        wavelibc::fprintf(wavelibc::stderr(), c"count %d\n".as_ptr(), count);
        wavelibc::puts(c"puts".as_ptr());
        wavelibc::putchar(b'a' as i32 + n);
        wavelibc::fwrite(b"fwrite\n".as_ptr().cast(), 1, 7, wavelibc::stdout());
    }
}

/// The second text needs more than one reply.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn into_a_string(n: i32) {
    let mut text = [0 as c_char; 320];
    let text = text.as_mut_ptr();
    // SAFETY: both sizes fit `text`, and the arguments match the formats.
    unsafe {
        let whole = wavelibc::snprintf(text, 6, c"%d-%s".as_ptr(), n, c"abcdefgh".as_ptr());
        wavelibc::printf(c"%d %s\n".as_ptr(), whole, text);
        let whole = wavelibc::snprintf(text, 320, c"%0300d".as_ptr(), n);
        wavelibc::printf(c"%d %s\n".as_ptr(), whole, text);
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn file(n: i32) {
    // SAFETY: the strings are C strings, and the arguments match the format.
    unsafe {
        let file = wavelibc::fopen(c"stored.txt".as_ptr(), c"w".as_ptr());
        fprintf!(file, "macro %d\n", n);
        wavelibc::fprintf(file, c"function %d\n".as_ptr(), n + 1);
        wavelibc::fputs(c"fputs\n".as_ptr(), file);
        let (flushed, failed) = (wavelibc::fflush(file), wavelibc::ferror(file));
        printf!("%d %d %d\n", flushed, failed, wavelibc::fclose(file));
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn many_threads() {
    let (block, thread) = (block_id().x, thread_id().x);
    println!("macro {block} {thread}");
    // SAFETY: the arguments match the format.
    unsafe { wavelibc::printf(c"function %u %u\n".as_ptr(), block, thread) };
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn out_of_bounds(n: i32) {
    println!("before");
    println!("{}", core::hint::black_box(&[1, 2, 3][..])[n as usize]);
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn assertion(n: i32) {
    wavelibc::assert_eq!(n, 4, "in row {}", n + 1);
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn leave(n: i32) {
    println!("leaving");
    wavelibc::exit(n);
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn library(n: i32) {
    use wavelibc::libc::{errno, fgetc, free, malloc, sscanf};
    // SAFETY: the block holds an `i32`, and the arguments match the format.
    unsafe {
        let (whole, mut real) = (malloc(4).cast::<i32>(), 0f64);
        let count = sscanf(c"42 2.5".as_ptr(), c"%d %lf".as_ptr(), whole, &raw mut real);
        println!("{count} {} {real}", *whole);
        free(whole.cast());
        println!("{} {}", fgetc(wavelibc::stdout()) == -1, errno());
    }
    println!("{}", Seconds(n));
}

struct Seconds(i32);

impl core::fmt::Display for Seconds {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(f, "{}s", self.0)
    }
}
