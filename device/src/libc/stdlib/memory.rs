//! The heap. If a program has its own `malloc`, `realloc` or `free`, the calls here go to that.
//!
//! rustc must not inline these functions, since the builder looks for their calls.

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;

use wavelibc_wire::call::errno::{EINVAL, ENOMEM};

use crate::errno::fail;
use crate::heap;

/// That of `max_align_t`.
const ALIGNMENT: usize = 16;

fn checked(block: *mut u8) -> *mut c_void {
    match block.is_null() {
        true => fail(ENOMEM, null_mut()),
        false => block.cast(),
    }
}

fn allocate(size: usize, alignment: usize) -> *mut c_void {
    checked(heap::allocate(size, alignment))
}

/// A block of `size` bytes, or null.
#[rustc_no_mir_inline]
pub extern "C" fn malloc(size: usize) -> *mut c_void {
    allocate(size, ALIGNMENT)
}

/// A block of zeros for `count` items, or null.
#[rustc_no_mir_inline]
pub extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let Some(size) = count.checked_mul(size) else {
        return fail(ENOMEM, null_mut());
    };
    let block = malloc(size);
    if !block.is_null() {
        // SAFETY: the block has that size.
        unsafe { block.write_bytes(0, size) };
    }
    block
}

/// A block at a multiple of `alignment`, or null.
/// Declared if `C >= 2011`.
#[rustc_no_mir_inline]
pub extern "C" fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void {
    match alignment.max(ALIGNMENT).checked_next_power_of_two() {
        Some(alignment) => allocate(size, alignment),
        None => fail(EINVAL, null_mut()),
    }
}

/// As `aligned_alloc`, but it stores the block and returns 0 or an error number.
/// Declared if `POSIX >= 2001`.
pub unsafe extern "C" fn posix_memalign(
    place: *mut *mut c_void,
    alignment: usize,
    size: usize,
) -> c_int {
    if !alignment.is_power_of_two() || alignment < size_of::<usize>() {
        return EINVAL as c_int;
    }
    let block = aligned_alloc(alignment, size);
    if block.is_null() {
        return ENOMEM as c_int;
    }
    // SAFETY: the caller passes a place for a pointer.
    unsafe { *place = block };
    0
}

/// Gives a block another size, or returns null and leaves it alone. A size of 0 frees it.
#[rustc_no_mir_inline]
pub unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller has finished with the block if it moves, and every block has this alignment.
    unsafe {
        match size {
            _ if block.is_null() => malloc(size),
            0 => {
                free(block);
                null_mut()
            }
            _ => checked(heap::resize(block.cast(), size, ALIGNMENT)),
        }
    }
}

/// Frees a block. Null is ignored; anything else ends the kernel with a report.
#[rustc_no_mir_inline]
pub unsafe extern "C" fn free(block: *mut c_void) {
    // SAFETY: the caller has finished with the block.
    unsafe { heap::release(block.cast()) }
}

/// As `realloc`, for `count` items.
/// Declared if `DEFAULT`.
pub unsafe extern "C" fn reallocarray(
    block: *mut c_void,
    count: usize,
    size: usize,
) -> *mut c_void {
    match count.checked_mul(size) {
        // SAFETY: the rules are the same.
        Some(size) => unsafe { realloc(block, size) },
        None => fail(ENOMEM, null_mut()),
    }
}
