//! Accesses to memory that other threads use at the same time.
//!
//! An aligned word is read or written whole. Loads acquire what the host's stores release, and
//! the other way round, so every reordering that a kernel meets is one that the emulator chose.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

/// Evaluates `$body` with the widest word that divides both the address and the length.
macro_rules! by_alignment {
    ($pointer:expr, $len:expr, $Word:ident, $Atomic:ident, $body:expr) => {
        match ($pointer as usize | $len).trailing_zeros() {
            0 => by_alignment!($Word = u8, $Atomic = AtomicU8, $body),
            1 => by_alignment!($Word = u16, $Atomic = AtomicU16, $body),
            2 => by_alignment!($Word = u32, $Atomic = AtomicU32, $body),
            _ => by_alignment!($Word = u64, $Atomic = AtomicU64, $body),
        }
    };
    ($Word:ident = $word:ty, $Atomic:ident = $atomic:ty, $body:expr) => {{
        type $Word = $word;
        type $Atomic = $atomic;
        $body
    }};
}

/// # Safety
/// `from` must point at `bytes.len()` mapped bytes.
#[inline(always)]
pub(crate) unsafe fn read(from: *mut u8, bytes: &mut [u8]) {
    by_alignment!(from, bytes.len(), Word, Atomic, {
        for (at, chunk) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
            // SAFETY: the word is aligned, and inside the caller's range.
            *chunk = unsafe { Atomic::from_ptr(from.cast::<Word>().add(at)) }
                .load(Acquire)
                .to_ne_bytes();
        }
    })
}

/// # Safety
/// `to` must point at `bytes.len()` mapped bytes.
#[inline(always)]
pub(crate) unsafe fn write(to: *mut u8, bytes: &[u8]) {
    by_alignment!(to, bytes.len(), Word, Atomic, {
        for (at, chunk) in bytes.as_chunks().0.iter().enumerate() {
            // SAFETY: the word is aligned, and inside the caller's range.
            unsafe { Atomic::from_ptr(to.cast::<Word>().add(at)) }
                .store(Word::from_ne_bytes(*chunk), Release);
        }
    })
}

/// Replaces a word of 4 or 8 bytes atomically, and returns the old one.
///
/// # Safety
/// `at` must point at `len` mapped bytes, and be a multiple of `len`.
pub(crate) unsafe fn update(at: *mut u8, len: usize, update: impl Fn(u64) -> u64) -> u64 {
    if len == 8 {
        // SAFETY: the caller vouches for size and alignment.
        unsafe { AtomicU64::from_ptr(at.cast()) }.update(AcqRel, Acquire, update)
    } else {
        // SAFETY: as above.
        let word = unsafe { AtomicU32::from_ptr(at.cast()) };
        word.update(AcqRel, Acquire, |old| update(old.into()) as u32)
            .into()
    }
}
