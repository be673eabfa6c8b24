//! Kernels that fault or hang. The tests find each line by the comment at its end.

use core::hint::black_box;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed};

use wavelibc::gpu::{barrier, block_id, thread_id};
use wavelibc::println;

/// One thread gets `index`, and all others 0.
fn for_culprit(index: isize) -> isize {
    let (block, thread) = (block_id(), thread_id());
    let is_culprit =
        [block.x, block.y, block.z, thread.x, thread.y, thread.z] == [1, 0, 2, 3, 5, 1];
    index * isize::from(is_culprit)
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn wild_load(_other: *const u32, words: *const u32, index: isize) {
    let word = words.wrapping_offset(for_culprit(index));
    // SAFETY: none; the emulator stops it.
    println!("{}", unsafe { word.read() }); // load
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn wild_store(_other: *const u32, words: *mut u32, index: isize) {
    let word = words.wrapping_offset(for_culprit(index));
    // SAFETY: as above.
    unsafe { word.write(1) }; // store
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn wild_atomic(_other: *const u32, words: *mut u32, index: isize) {
    let word = words.wrapping_offset(for_culprit(index));
    // SAFETY: as above.
    unsafe { AtomicU32::from_ptr(word) }.fetch_add(1, Relaxed); // atomic
}

unsafe fn sum(words: *const u32, len: usize) -> u32 {
    let words = (0..len).map(|index| {
        // SAFETY: as above.
        unsafe { words.add(index).read_volatile() } // in a closure
    });
    words.fold(0, u32::wrapping_add) // fold
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn through_helper(words: *mut u32, len: usize) {
    // SAFETY: as above.
    unsafe { *words = sum(words, len) }; // calls the helper
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn through_library(text: *const core::ffi::c_char) {
    let puts = black_box(wavelibc::puts as unsafe extern "C" fn(_) -> _);
    // SAFETY: the text is a literal.
    unsafe { puts(c"returns".as_ptr()) };
    // SAFETY: none; the emulator stops it.
    unsafe { puts(text) }; // calls the library
    println!("done");
}

#[unsafe(no_mangle)]
#[allow(improper_gpu_kernel_arg, reason = "the test passes null")]
pub extern "gpu-kernel" fn wild_call(function: extern "C" fn()) {
    function(); // calls the pointer
    println!("done");
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn wild_copy(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: as above.
    unsafe { to.copy_from_nonoverlapping(from, len) }; // copy
    println!("done");
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn into_constant() {
    static CONSTANT: u32 = 5;
    // SAFETY: as above.
    unsafe { black_box(&raw const CONSTANT).cast_mut().write(6) }; // constant
}

#[rustfmt::skip]
fn descend(depth: u64) -> u64 { black_box(descend as fn(_) -> u64)(depth + 1) + 1 } // recursion

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn bottomless() {
    println!("{}", black_box(descend as fn(u64) -> _)(0)); // starts to recurse
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn own_trap(index: isize) {
    if for_culprit(index) != 0 {
        core::intrinsics::abort(); // trap
    }
}

/// Sets its flag, again and again. All of it is on the line that calls it.
#[collapse_debuginfo(yes)]
macro_rules! spin {
    ($flag:expr) => {{
        let flag = $flag;
        while flag.load(Acquire) != line!() + 1 {
            flag.store(line!(), Relaxed);
        }
    }};
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn never_arrives(flag: *mut u32) {
    if thread_id().x >= 128 {
        // SAFETY: the test passes one word.
        spin!(unsafe { AtomicU32::from_ptr(flag) }); // spins
    }
    barrier(); // barrier
    println!("passed");
}

#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn scattered(flags: *mut u32) {
    // SAFETY: the test passes a word for each block.
    let flag = unsafe { AtomicU32::from_ptr(flags.add(block_id().x as usize)) };
    match block_id().x {
        0 => spin!(flag),
        1 => spin!(flag),
        2 => spin!(flag),
        3 => spin!(flag),
        4 => spin!(flag),
        5 => spin!(flag),
        6 => spin!(flag),
        7 => spin!(flag),
        8 => spin!(flag),
        _ => spin!(flag), // most blocks
    }
}
