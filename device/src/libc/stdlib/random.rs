//! `rand`, with glibc's sequence: each number is the sum of those 31 and 3 before it.

use core::ffi::{c_int, c_long, c_uint};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
#[cfg(not(gpu))]
use core::sync::atomic::fence;

#[cfg(gpu)]
use crate::arch::fence;

const DEGREE: usize = 31;
const LAG: usize = 3;

/// No thread waits for it. One that finds it taken draws from [`SPARE`].
static LOCK: AtomicU32 = AtomicU32::new(0);
static NUMBERS: [AtomicU32; DEGREE] = [const { AtomicU32::new(0) }; _];
static PLACE: AtomicU32 = AtomicU32::new(0);
/// The seed that the next holder of the lock must start from, or 0.
static SEED: AtomicU32 = AtomicU32::new(1);
static SPARE: AtomicU32 = AtomicU32::new(0);

fn step() -> u32 {
    let rear = PLACE.load(Relaxed) as usize % DEGREE;
    let front = &NUMBERS[(rear + LAG) % DEGREE];
    let sum = front
        .load(Relaxed)
        .wrapping_add(NUMBERS[rear].load(Relaxed));
    front.store(sum, Relaxed);
    PLACE.store(rear as u32 + 1, Relaxed);
    sum
}

fn start_from(seed: u32) {
    const MODULUS: i32 = i32::MAX;
    let mut number = seed as i32;
    for place in &NUMBERS {
        place.store(number as u32, Relaxed);
        // Schrage's way to multiply by 16807 without overflow.
        number = 16807 * (number % 127_773) - 2836 * (number / 127_773);
        number += if number < 0 { MODULUS } else { 0 };
    }
    PLACE.store(0, Relaxed);
    (0..10 * DEGREE).for_each(|_| _ = step());
}

/// Spreads each bit over all the others.
fn mix(bits: u32) -> u32 {
    let round = |bits: u32, factor| (bits ^ bits >> 16).wrapping_mul(factor);
    round(round(round(bits, 0x21f0_aaad), 0x735a_2d97), 1)
}

/// A number from 0 to `RAND_MAX`. Threads that call it at the same time get numbers of another sequence.
pub extern "C" fn rand() -> c_int {
    if LOCK.swap(1, Relaxed) != 0 {
        return (mix(SPARE.fetch_add(1, Relaxed).wrapping_add(1)) >> 1) as c_int;
    }
    // Pairs with the last holder's release below.
    fence(Acquire);
    if let seed @ 1.. = SEED.swap(0, Relaxed) {
        start_from(seed);
    }
    let number = step();
    // Pairs with the next holder's acquire above.
    fence(Release);
    LOCK.store(0, Relaxed);
    (number >> 1) as c_int
}

/// Starts the sequence of `rand` again.
pub extern "C" fn srand(seed: c_uint) {
    SEED.store(seed.max(1), Relaxed);
    SPARE.store(mix(seed), Relaxed);
}

/// The same as `rand`.
/// Declared if `DEFAULT || XOPEN >= 420`.
pub extern "C" fn random() -> c_long {
    rand().into()
}

/// The same as `srand`.
/// Declared if `DEFAULT || XOPEN >= 420`.
pub extern "C" fn srandom(seed: c_uint) {
    srand(seed);
}

/// A number from 0 to `RAND_MAX`, from the caller's own state.
/// Declared if `THREADS`.
pub unsafe extern "C" fn rand_r(state: *mut c_uint) -> c_int {
    // SAFETY: the caller passes its state.
    let state = unsafe { &mut *state };
    [11, 10, 10].into_iter().fold(0, |number, bits| {
        *state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        number << bits | (*state >> 16) as c_int & ((1 << bits) - 1)
    })
}
