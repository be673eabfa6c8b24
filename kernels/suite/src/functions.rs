//! Kernels that call the host program's functions.

use core::slice;

use wavelibc::gpu::block_id;
use wavelibc::{printf, println};
use wavelibc_test_functions::*;

use crate::id;

/// The lanes of a wave call with different variants, and two different functions.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn typed_calls() {
    let id = id();
    let shape = match id % 4 {
        0 => Shape::Dot,
        1 => Shape::Circle(id as f32),
        2 => Shape::Named {
            name: "größe".try_into().unwrap_or_default(),
            sides: u64::MAX - 200,
        },
        _ => return println!("{id} {:?}", sum(&[id as f32, 0.5])),
    };
    println!("{id} {:?}", grow(shape, id as i8, "!"));
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn scrambled() {
    println!("{} {:?}", id(), scramble(id()));
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn store_scrambled(results: *mut u64) {
    // SAFETY: there is a result for each thread.
    unsafe { *results.add(id() as usize) = scramble(id()).unwrap_or(0) };
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn long_arguments(text: *const u8, len: u32) {
    // SAFETY: the test passes this much ASCII.
    let (bytes, text) = unsafe {
        let bytes = slice::from_raw_parts(text, (len - id()) as usize);
        (bytes, core::str::from_utf8_unchecked(bytes))
    };
    println!(
        "{} {:?}",
        id(),
        checksum(text, bytes.get(..2000).unwrap_or(bytes))
    );
}

/// Each thread asks for `step` bytes more than the one before, into its own part of `buffer`.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn long_replies(buffer: *mut u8, room: u32, len: u32, step: u32) {
    // SAFETY: the buffer has this much room for each thread.
    let own =
        unsafe { slice::from_raw_parts_mut(buffer.add((id() * room) as usize), room as usize) };
    let start = own.as_ptr().addr();
    let place = |bytes: &[u8]| (bytes.as_ptr().addr() - start, bytes.len());
    println!("{} {:?}", id(), noise(own, len + step * id()).map(place));
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn long_snprintf(buffer: *mut u8, len: u32) {
    // SAFETY: the buffer has room for the text and its NUL.
    let len =
        unsafe { wavelibc::snprintf(buffer.cast(), len as usize + 1, c"%*d".as_ptr(), len, 7) };
    printf!("%d\n", len);
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn post_notes(steps: u32) {
    let posted = (0..steps)
        .filter(|&step| note::post(id(), step).is_ok())
        .count();
    println!("{} {posted} {:?}", id(), notes_of(id()));
}

/// The first `waiting` workgroups block in the host, and the others print in both ways.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn some_wait(waiting: u32) {
    if block_id().x < waiting {
        printf!("waiting\n");
        println!("{:?}", wait());
    } else {
        printf!("macro\n");
        // SAFETY: the format takes no argument.
        unsafe { wavelibc::printf(c"C\n".as_ptr()) };
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn post_waits(count: u32) {
    let posted = (0..count).filter(|_| wait::post().is_ok()).count();
    println!("posted {posted}");
}
