//! The heap's header, and its words as the protocol sees them.

use core::sync::atomic::Ordering::{self, Relaxed};
use core::sync::atomic::{AtomicU32, AtomicU64};

use wavelibc_wire::heap::{Header, Memory};

use crate::arch::{self, Wave};

/// While a kernel runs, `has_told` and the counters are only accessed atomically, and nothing writes
/// the other fields.
#[cfg_attr(not(llvm_rpc), unsafe(export_name = "__wavelibc_heap"))]
static mut HEADER: Header = Header::EMPTY;

/// True for one thread, until the host asks to be told again.
#[inline(always)]
pub fn is_first_to_tell() -> bool {
    // SAFETY: `has_told` is only accessed atomically.
    let has_told = unsafe { AtomicU32::from_ptr(&raw mut HEADER.has_told) };
    has_told.swap(1, Relaxed) == 0
}

#[derive(Clone, Copy)]
pub struct Heap {
    arena: u64,
    words: *mut u64,
    pages: u32,
}

impl Heap {
    #[cfg(not(llvm_rpc))]
    #[inline(always)]
    pub fn new(wave: Wave) -> Self {
        // SAFETY: nothing writes these fields while a kernel runs.
        let (arena, words, pages) = unsafe { (HEADER.arena, HEADER.words, HEADER.pages) };
        Self {
            arena: wave.uniform(arena),
            words: arch::global_pointer(wave.uniform(words)),
            pages: wave.uniform(pages.into()) as u32,
        }
    }

    /// LLVM's server hands over no memory, so the code object brings its own.
    #[cfg(llvm_rpc)]
    #[inline(always)]
    pub fn new(_wave: Wave) -> Self {
        use wavelibc_wire::heap::PAGE;

        const PAGES: usize = (16 << 20) / PAGE as usize;
        #[repr(C, align(1024))]
        struct Page([u8; PAGE as usize]);
        static mut ARENA: core::mem::MaybeUninit<[Page; PAGES]> = core::mem::MaybeUninit::uninit();
        static mut WORDS: [u64; PAGES] = [0; _];
        Self {
            arena: (&raw mut ARENA).expose_provenance() as u64,
            words: (&raw mut WORDS).cast(),
            pages: PAGES as u32,
        }
    }

    #[inline(always)]
    fn atomic_word(self, page: u32) -> &'static AtomicU64 {
        // SAFETY: the protocol names only the heap's pages, whose words are only accessed atomically.
        unsafe { AtomicU64::from_ptr(self.words.add(page as usize)) }
    }

    #[inline(always)]
    fn atomic_counter(index: usize) -> &'static AtomicU32 {
        // SAFETY: the protocol names only the header's counters, which are only accessed atomically.
        unsafe { AtomicU32::from_ptr((&raw mut HEADER.counters).cast::<u32>().add(index)) }
    }
}

impl Memory for Heap {
    #[inline(always)]
    fn arena(self) -> u64 {
        self.arena
    }

    #[inline(always)]
    fn pages(self) -> u32 {
        self.pages
    }

    #[inline(always)]
    fn word(self, page: u32) -> u64 {
        self.atomic_word(page).load(Relaxed)
    }

    #[inline(always)]
    fn add_to_word(self, page: u32, amount: u64) -> u64 {
        self.atomic_word(page).fetch_add(amount, Relaxed)
    }

    #[inline(always)]
    fn replace_word(self, page: u32, old: u64, new: u64) -> Result<u64, u64> {
        (self.atomic_word(page)).compare_exchange(old, new, Relaxed, Relaxed)
    }

    #[inline(always)]
    fn counter(self, index: usize) -> u32 {
        Self::atomic_counter(index).load(Relaxed)
    }

    #[inline(always)]
    fn add_to_counter(self, index: usize, amount: u32) -> u32 {
        // A zero that seems to differ by lane keeps LLVM from summing the lanes' amounts first.
        let counter = Self::atomic_counter(index).as_ptr();
        // SAFETY: the offset is zero.
        unsafe { AtomicU32::from_ptr(counter.byte_add(arch::varying_zero() as usize)) }
            .fetch_add(amount, Relaxed)
    }

    #[inline(always)]
    fn set_counter(self, index: usize, value: u32) {
        Self::atomic_counter(index).store(value, Relaxed);
    }

    #[inline(always)]
    fn fence(self, order: Ordering) {
        arch::fence(order);
    }
}
