//! The libc's heap as the system's allocator.

use crate::alloc::{GlobalAlloc, Layout, System};
use crate::sys::c;

/// What C's `realloc` keeps.
const C_ALIGNMENT: usize = 16;

// SAFETY: C's functions give blocks of the size and the alignment that were asked for.
#[stable(feature = "alloc_system_type", since = "1.28.0")]
unsafe impl GlobalAlloc for System {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocate(layout)
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller has finished with the block.
        unsafe { release(block) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the block has this layout, and the caller has finished with it.
        unsafe { resize(block, layout, size) }
    }
}

// Every `Vec` and `Box` calls these, so the kernel has one copy of each.

#[cold]
#[optimize(size)]
fn allocate(layout: Layout) -> *mut u8 {
    c::aligned_alloc(layout.align(), layout.size())
}

#[cold]
#[optimize(size)]
unsafe fn release(block: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { c::free(block) }
}

#[cold]
#[optimize(size)]
unsafe fn resize(block: *mut u8, old: Layout, size: usize) -> *mut u8 {
    // SAFETY: the caller's promise, and both blocks hold what is copied.
    unsafe {
        if old.align() <= C_ALIGNMENT {
            return c::realloc(block, size);
        }
        let new = allocate(Layout::from_size_align_unchecked(size, old.align()));
        if !new.is_null() {
            new.copy_from_nonoverlapping(block, size.min(old.size()));
            release(block);
        }
        new
    }
}
