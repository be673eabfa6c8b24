//! Kernels for the tests of the command.

#![no_std]
#![feature(abi_gpu_kernel)]
#![cfg_attr(feature = "faults", feature(core_intrinsics), allow(internal_features))]
#![allow(
    clippy::missing_safety_doc,
    reason = "the tests pass buffers that are large enough"
)]

#[cfg(feature = "faults")]
mod faults;

use core::ffi::{c_char, c_int, c_void};

use wavelibc::gpu::{block_dim, block_id, thread_id};
use wavelibc::{eprintln, print, println};

unsafe extern "C" {
    fn printf(format: *const c_char, ...) -> c_int;
    fn fopen(path: *const c_char, mode: *const c_char) -> *mut c_void;
    fn fputs(text: *const c_char, stream: *mut c_void) -> c_int;
    fn fclose(stream: *mut c_void) -> c_int;
    safe fn exit(status: c_int) -> !;
    safe fn abort() -> !;
}

fn id() -> u32 {
    block_id().x * block_dim().x + thread_id().x
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn scalars(a: i8, b: u16, c: i32, d: u64, e: f32, f: f64, g: bool) {
    println!("{a} {b} {c} {d} {e} {f} {g}");
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn add(from: *const u32, to: *mut u32) {
    unsafe { *to.add(id() as usize) += *from.add(id() as usize) + 1 };
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn ids() {
    wavelibc::printf!("%u\n", id());
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn groups() {
    println!("thread {}:", id());
    for step in 1..=3 {
        println!("  {}", id() * step);
    }
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn uniform() {
    print!("the same");
    println!(" everywhere");
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn streams() {
    println!("one");
    eprintln!("two");
    println!("three");
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn typed() {
    wavelibc::printf!("%d %.1f %s\n", -7, 2.25_f32, "größe");
    eprintln!("{:?} {}", Some([1_u8, 2]), true);
    unsafe { printf(c"%lu %s\n".as_ptr(), u64::MAX, c"12".as_ptr()) };
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn chosen_format(odd: bool) {
    let format = if odd { c"odd %d %s\n" } else { c"even %d %s\n" };
    let length = unsafe { printf(format.as_ptr(), 11, c"ok".as_ptr()) };
    wavelibc::printf!(
        "%d %.1f %s %u\n",
        length,
        0.5_f32,
        "text",
        u32::from(cfg!(debug_assertions))
    );
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn volume() {
    println!(
        "{}",
        if cfg!(feature = "loud") {
            "LOUD"
        } else {
            "quiet"
        }
    );
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn flood(lines: u32, done: *mut u32) {
    for line in 0..lines {
        wavelibc::printf!("%u %060u\n", id(), line);
    }
    unsafe { *done = 1 };
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn forever(flag: *const u32) {
    println!("started {}", id());
    while unsafe { flag.read_volatile() } == 0 {}
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn ending(how: i32) {
    println!("before");
    match how {
        -1 => abort(),
        -2 => panic!(),
        // Nothing is mapped there.
        -3 => unsafe { (0x7000_0000 as *mut u32).write_volatile(1) },
        status => exit(status),
    }
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn all_panic() {
    panic!();
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn write_file(path: *const c_char) {
    unsafe {
        let file = fopen(path, c"w".as_ptr());
        if file.is_null() {
            exit(9);
        }
        fputs(c"a,b\n".as_ptr(), file);
        fclose(file);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn store_then_exit(out: *mut u32, status: i32) {
    unsafe { *out = 7 };
    exit(status)
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn long_string(text: *const u8, len: usize) {
    wavelibc::printf!("%s\n", unsafe { core::slice::from_raw_parts(text, len) });
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn both_streams(lines: u32) {
    for line in 0..lines {
        println!("out {line}");
        eprintln!("error {line}");
    }
}
