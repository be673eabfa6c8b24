//! `<setjmp.h>`. `longjmp` notes where its thread is bound for, and returns. The builder's pass `jumps`
//! has each caller return in turn, up to the one with the `setjmp`.

use core::ffi::{c_int, c_ulong};

use super::host::end_because;
use super::signal;
use crate::per_thread::per_thread;

/// What `jmp_buf` holds.
#[repr(C)]
pub struct __jump_buffer {
    /// The builder stores here the address of a local that belongs to this `setjmp` in this frame.
    place: c_ulong,
    mask: c_ulong,
    has_mask: c_int,
}

/// The place that this thread is bound for, and `setjmp`'s result there. That is 0 while there is no jump.
fn jump() -> *mut (c_ulong, c_int) {
    per_thread!((c_ulong, c_int) = (0, 0))
}

/// Marks a place for `longjmp`. Returns 0 now, and that call's value later.
pub unsafe extern "C" fn setjmp(buffer: *mut __jump_buffer) -> c_int {
    // SAFETY: the caller passes a buffer.
    unsafe { (*buffer).has_mask = 0 };
    0
}

/// The same as `setjmp`.
pub unsafe extern "C" fn _setjmp(buffer: *mut __jump_buffer) -> c_int {
    // SAFETY: the caller passes a buffer.
    unsafe { (*buffer).has_mask = 0 };
    0
}

/// As `setjmp`. The jump also restores the mask of signals, unless the number is 0.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigsetjmp(buffer: *mut __jump_buffer, has_mask: c_int) -> c_int {
    // SAFETY: the caller passes a buffer.
    unsafe { ((*buffer).has_mask, (*buffer).mask) = (has_mask, signal::blocked()) };
    crate::parts::uses!(saved_masks);
    0
}

/// Goes on from the `setjmp` that filled the buffer, whose function must not have returned.
pub unsafe extern "C" fn longjmp(buffer: *mut __jump_buffer, value: c_int) {
    // SAFETY: the caller passes a buffer, and the variable is this thread's.
    unsafe {
        if crate::parts::is_used!(saved_masks) && (*buffer).has_mask != 0 {
            signal::block((*buffer).mask);
        }
        crate::parts::uses!(jumps);
        *jump() = ((*buffer).place, if value == 0 { 1 } else { value });
    }
}

/// The same as `longjmp`.
/// Declared if `DEFAULT || XOPEN`.
pub unsafe extern "C" fn _longjmp(buffer: *mut __jump_buffer, value: c_int) {
    // SAFETY: the rules are the same.
    unsafe { longjmp(buffer, value) }
}

/// The same as `longjmp`.
/// Declared if `POSIX`.
pub unsafe extern "C" fn siglongjmp(buffer: *mut __jump_buffer, value: c_int) {
    // SAFETY: the rules are the same.
    unsafe { longjmp(buffer, value) }
}

/// The value of the jump in progress, or 0.
pub extern "C" fn __wavelibc_jump_value() -> c_int {
    // SAFETY: the variable is this thread's.
    unsafe { (*jump()).1 }
}

/// Ends the jump and gives its value, if it is bound for this place. Otherwise it gives 0.
pub extern "C" fn __wavelibc_jump_land(place: c_ulong) -> c_int {
    // SAFETY: the variable is this thread's.
    let (goal, value) = unsafe { &mut *jump() };
    if *goal == place {
        core::mem::take(value)
    } else {
        0
    }
}

/// A jump has reached the kernel itself.
pub extern "C" fn __wavelibc_jump_lost() {
    end_because(
        b"called longjmp",
        b"",
        b"no function that is still running has filled its buffer with setjmp",
    )
}
