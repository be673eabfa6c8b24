//! The kernels of `wavelibc selftest`, which embeds this file through the link in `kernels/`.

#![no_std]
#![feature(abi_gpu_kernel)]

use wavelibc::gpu::{block_dim, block_id, thread_id};

fn id() -> u32 {
    block_id().x * block_dim().x + thread_id().x
}

fn checksum(id: u32, round: u32) -> u32 {
    (id ^ round.rotate_left(20)).wrapping_mul(0x9e37_79b9)
}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn macros(rounds: u32, _wrong_returns: *mut u32) {
    print_rounds(rounds);
}

/// Odd and even threads print from different call sites.
#[inline(always)]
fn print_rounds(rounds: u32) {
    let id = id();
    for round in 0..rounds {
        let sum = checksum(id, round);
        if (id + round).is_multiple_of(2) {
            wavelibc::printf!("%u %u %08x %.2f\n", id, round, sum, id as f32 / 4.0);
        } else {
            wavelibc::println!("{id} {round} {sum:08x} {:.2}", f64::from(id) / 4.0);
        }
    }
}

/// Prints as `macros` does, then panics in the last thread.
#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn panics(rounds: u32, _wrong_returns: *mut u32) {
    print_rounds(rounds);
    wavelibc::gpu::barrier();
    assert!(thread_id().x + 1 < block_dim().x);
}

/// Prints the same lines through C's `printf`, and counts each thread's wrong return values.
///
/// # Safety
/// `wrong_returns` has a word for each thread.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn c_functions(rounds: u32, wrong_returns: *mut u32) {
    let id = id();
    let digits = |number: u32| number.checked_ilog10().unwrap_or(0) + 1;
    for round in 0..rounds {
        let (format, end) = (c"%u %u %08x %.2f%s".as_ptr(), c"\n".as_ptr());
        let length = digits(id) + digits(round) + digits(id / 4) + 15;
        // SAFETY: the arguments match the format, and the caller gave this thread a word.
        unsafe {
            let returned = wavelibc::printf(
                format,
                id,
                round,
                checksum(id, round),
                f64::from(id) / 4.0,
                end,
            );
            *wrong_returns.add(id as usize) += u32::from(returned != length as i32);
        }
    }
}
