//! Kernels that allocate.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::hint::black_box;
use core::ptr::null_mut;

use wavelibc::libc::{aligned_alloc, errno, free, malloc, realloc};
use wavelibc::println;

use crate::id;

/// No block is smaller, so two that overlap share one of the words that are this far apart.
const STRIDE: usize = 32;

/// A block that is filled with a mark of its own.
#[derive(Clone, Copy)]
#[repr(C)]
struct Marked {
    start: *mut c_void,
    size: u32,
    mark: u32,
}

impl Marked {
    const NONE: Self = Self {
        start: null_mut(),
        size: 0,
        mark: 0,
    };

    fn words(self) -> impl Iterator<Item = *mut u32> {
        (0..self.size as usize)
            .step_by(STRIDE)
            .map(move |at| self.start.wrapping_byte_add(at).cast())
    }

    /// # Safety
    /// The block has its size.
    unsafe fn check(self) {
        assert!(
            self.words()
                // SAFETY: the caller's promise.
                .all(|word| unsafe { word.read() } == self.mark),
            "overlap"
        );
    }
}

fn next(state: &mut u32) -> u32 {
    *state = (*state ^ *state >> 15)
        .wrapping_mul(0x2c1b_3c6d)
        .wrapping_add(0x9e37_79b9);
    *state >> 8
}

/// Each thread replaces its two blocks a few times. One in sixteen swaps one for what an earlier
/// launch has left in `kept`; the last launch leaves nothing.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn churn(seed: u32, kept: *mut Marked, is_last: u32) {
    let mut random = (id() ^ seed << 24).wrapping_mul(0x85eb_ca6b);
    let (mut held, mut other) = (Marked::NONE, Marked::NONE);
    // SAFETY: each block is used within its size until it is freed, and `kept` has these elements.
    unsafe {
        for round in 0..1 + next(&mut random) % 3 {
            let choice = next(&mut random);
            let most = if choice.is_multiple_of(1024) {
                9000
            } else {
                16 << ((choice >> 10) % 7)
            };
            let size = 4 + next(&mut random) % most;
            held.check();
            let start = match choice % 8 {
                1 => {
                    let start = realloc(held.start, size as usize);
                    Marked {
                        start,
                        size: size.min(held.size),
                        ..held
                    }
                    .check();
                    start
                }
                2 => {
                    free(held.start);
                    let alignment = 64 << ((choice >> 16) % 6);
                    let start = aligned_alloc(alignment, size as usize);
                    assert!(start.addr().is_multiple_of(alignment), "misaligned");
                    start
                }
                _ => {
                    free(held.start);
                    malloc(size as usize)
                }
            };
            assert!(!start.is_null(), "full");
            held = Marked {
                start,
                size,
                mark: id() << 8 | (seed % 64) << 2 | round,
            };
            // Plain stores, which stay in a cache until a fence sends them on.
            held.words().for_each(|word| word.write(held.mark));
            black_box(held.start);
            (held, other) = (other, held);
        }
        if id().is_multiple_of(16) {
            let place = kept.add(id() as usize / 16);
            (*place).check();
            free((*place).start);
            *place = Marked::NONE;
            if is_last == 0 {
                core::ptr::swap(place, &raw mut other);
            }
        }
        for block in [held, other] {
            block.check();
            free(block.start);
        }
    }
}

/// Takes blocks of this size until there are no more, prints their number and `errno`, and frees them.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn exhaust(size: usize) {
    let (mut last, mut count) = (null_mut::<c_void>(), 0u32);
    // SAFETY: each block has room for the address of the one before it.
    unsafe {
        while let Some(block) = malloc(size).cast::<*mut c_void>().as_mut() {
            (*block, last, count) = (last, (&raw mut *block).cast(), count + 1);
        }
        wavelibc::gpu::barrier();
        println!("{count} {}", errno());
        while !last.is_null() {
            free(core::ptr::replace(&raw mut last, *last.cast()));
        }
    }
}

/// Thread 3 frees a block twice, or else what lies `offset` bytes from its start.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn free_wrongly(size: usize, offset: isize) {
    let block = malloc(size);
    wavelibc::gpu::barrier();
    // SAFETY: none; the heap must notice.
    unsafe {
        if id() == 3 {
            free(block.wrapping_byte_offset(offset));
            free(block);
        }
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn collections() {
    #[repr(align(4096))]
    struct Aligned(u32);

    let squares: Vec<u32> = (0..)
        .map(|n| n * n % 7)
        .take(10 * id() as usize)
        .filter(|&n| n > 0)
        .collect();
    let mut counts = BTreeMap::<u32, u32>::new();
    squares
        .iter()
        .for_each(|&square| *counts.entry(square).or_default() += 1);
    let mut text = String::new();
    (0..id()).for_each(|at| text.push(char::from(b'a' + at as u8 % 26)));
    let boxed = core::hint::black_box(Box::new(Aligned(id())));
    let counts: Vec<(u32, u32)> = counts.into_iter().collect();
    println!(
        "{} {} {counts:?} {text}",
        boxed.0,
        (&raw const *boxed).addr() % 4096
    );
}
