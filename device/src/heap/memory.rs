//! The heap's header, and its words as the protocol sees them.

use core::sync::atomic::Ordering::{self, Relaxed};
use core::sync::atomic::{AtomicU32, AtomicU64};

use wavelibc_wire::heap::{Cell, Header, Memory};

use crate::arch::{self, Wave};

/// While a kernel runs, `has_told` is only accessed atomically, and nothing writes the other fields.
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
        use wavelibc_wire::heap::{COUNTERS, PAGE};

        const PAGES: usize = (16 << 20) / PAGE as usize;
        #[repr(C, align(1024))]
        struct Page([u8; PAGE as usize]);
        static mut ARENA: core::mem::MaybeUninit<[Page; PAGES]> = core::mem::MaybeUninit::uninit();
        static mut WORDS: [u64; COUNTERS + PAGES] = [0; _];
        Self {
            arena: (&raw mut ARENA).expose_provenance() as u64,
            words: (&raw mut WORDS).cast::<u64>().wrapping_add(COUNTERS),
            pages: PAGES as u32,
        }
    }

    #[inline(always)]
    fn atomic(self, cell: Cell) -> &'static AtomicU64 {
        // SAFETY: the protocol names only the heap's words and counters, which are only accessed atomically.
        unsafe {
            AtomicU64::from_ptr(match cell {
                Cell::Word(page) => self.words.add(page as usize),
                Cell::Counter(index) => self.words.sub(1 + index as usize),
            })
        }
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
    fn load(self, cell: Cell) -> u64 {
        self.atomic(cell).load(Relaxed)
    }

    #[inline(always)]
    fn swap(self, cell: Cell, value: u64) -> u64 {
        self.atomic(cell).swap(value, Relaxed)
    }

    #[inline(always)]
    fn add(self, cell: Cell, amount: u64) -> u64 {
        self.atomic(cell).fetch_add(amount, Relaxed)
    }

    #[inline(always)]
    fn replace(self, cell: Cell, old: u64, new: u64) -> Result<u64, u64> {
        (self.atomic(cell)).compare_exchange(old, new, Relaxed, Relaxed)
    }

    #[inline(always)]
    fn fence(self, order: Ordering) {
        arch::fence(order);
    }
}
