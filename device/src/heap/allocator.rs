//! The heap as Rust's allocator.

use core::alloc::{GlobalAlloc, Layout};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

// SAFETY: a block has the size and the alignment that were asked for, and overlaps no other.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocate(layout.size(), layout.align())
    }

    unsafe fn dealloc(&self, block: *mut u8, _layout: Layout) {
        // SAFETY: the caller has finished with the block.
        unsafe { release(block) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the block has this alignment, and the caller has finished with it.
        unsafe { resize(block, size, layout.align()) }
    }
}

// Every `Vec` and `Box` calls these, so the kernel has one copy of each.

#[cold]
#[optimize(size)]
fn allocate(size: usize, align: usize) -> *mut u8 {
    super::allocate(size, align)
}

#[cold]
#[optimize(size)]
unsafe fn release(block: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { super::release(block) }
}

#[cold]
#[optimize(size)]
unsafe fn resize(block: *mut u8, size: usize, align: usize) -> *mut u8 {
    // SAFETY: the caller's promise.
    unsafe { super::resize(block, size, align) }
}
