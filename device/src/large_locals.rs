//! Puts a large local on the heap when the stack has no room for it. The builder adds the calls.

use core::hint::black_box;
use core::mem::MaybeUninit;

use crate::{arch, heap, stack};

/// What such a local still takes of the stack, so that the stack's end tells the locals' ages apart.
const TOKEN: usize = 16;

/// Starts the block of a local. A call's blocks form a list, with the latest first.
struct Link {
    earlier: *mut Link,
    /// The stack's end before the local was made.
    stack_end: u32,
}

/// About how many bytes of the stack are in use. The builder keeps it out of line.
#[unsafe(no_mangle)]
extern "C" fn __wavelibc_stack_end() -> u32 {
    // The lower half of a pointer to the stack is the offset in it.
    black_box(MaybeUninit::<u32>::uninit().as_ptr()).addr() as u32
}

/// The bytes to take of the stack for a local. A quarter of it is left to small frames.
#[unsafe(no_mangle)]
extern "C" fn __wavelibc_stack_for(size: usize, stack_end: u32) -> usize {
    let room = (arch::stack_size() / 4 * 3).saturating_sub(stack_end);
    if size <= room as usize { size } else { TOKEN }
}

/// The local's address, given the bytes that it `has` of the stack. `align` is a power of two.
#[unsafe(no_mangle)]
extern "C" fn __wavelibc_place_local(
    list: &mut *mut Link,
    on_stack: *mut u8,
    has: usize,
    size: usize,
    align: usize,
    stack_end: u32,
) -> *mut u8 {
    if has >= size {
        return on_stack;
    }
    let offset = align.max(size_of::<Link>());
    let (block, earlier) = (allocate(size.saturating_add(offset), offset), *list);
    *list = block.cast();
    // SAFETY: the block starts with room for a link, and is aligned for one.
    unsafe {
        list.write(Link { earlier, stack_end });
        block.add(offset)
    }
}

#[cold]
#[optimize(size)]
fn allocate(size: usize, align: usize) -> *mut u8 {
    match heap::allocate(size, align) {
        block if block.is_null() => stack::overflow(),
        block => block,
    }
}

/// Frees the locals that were made since the stack ended here.
///
/// # Safety
/// The list is from `__wavelibc_place_local`, and nothing uses those locals afterwards.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_drop_locals(list: &mut *mut Link, stack_end: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        while !list.is_null() && (**list).stack_end >= stack_end {
            release(core::mem::replace(list, (**list).earlier));
        }
    }
}

/// # Safety
/// As for [`heap::release`].
#[cold]
#[optimize(size)]
unsafe fn release(link: *mut Link) {
    // SAFETY: the caller's promise.
    unsafe { heap::release(link.cast()) }
}
