//! What generated kernels use alike on the GPU and on the CPU.

use crate::{THREADS, side::block};

/// Arbitrary words. Read at an index that the workgroup shares, they land in scalar registers.
pub static WORDS: [u32; 1024] = {
    let mut words = [0x2545_f491u32; 1024];
    let mut i = 1;
    while i < words.len() {
        let product = words[i - 1]
            .wrapping_mul(0x9e37_79b1)
            .wrapping_add(i as u32);
        words[i] = product ^ (product >> 15);
        i += 1;
    }
    words
};

/// Makes one word of many, in a chain that the compiler cannot reorder or hoist in parts.
macro_rules! fold {
    ($first:expr; $($word:expr),*) => {{
        let mut folded: u32 = $first;
        $(folded = folded.wrapping_mul(33) ^ $word;)*
        folded
    }};
}

/// A word of global memory for each thread, through which a workgroup passes values.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Shared(pub *mut u32);

impl Shared {
    /// # Safety
    /// A barrier lies between this and any other thread's access to the word.
    #[inline(always)]
    pub unsafe fn store(self, thread: u32, value: u32) {
        // SAFETY: the word is in the buffer, and the caller rules out a race.
        unsafe { *self.word(thread) = value }
    }

    /// # Safety
    /// A barrier lies between this and any other thread's store to the word.
    #[inline(always)]
    pub unsafe fn load(self, thread: u32) -> u32 {
        // SAFETY: the word is in the buffer, and the caller rules out a race.
        unsafe { *self.word(thread) }
    }

    #[inline(always)]
    fn word(self, thread: u32) -> *mut u32 {
        self.0
            .wrapping_add((block() * THREADS + thread % THREADS) as usize)
    }
}

/// A NaN's bits may differ between processors.
#[inline(always)]
pub fn bits_of_f32(value: f32) -> u32 {
    if value.is_nan() { 1 } else { value.to_bits() }
}

#[inline(always)]
pub fn bits_of_f64(value: f64) -> u64 {
    if value.is_nan() { 1 } else { value.to_bits() }
}
