//! The arguments of `main`. A kernel has none.

mod common;

pub use common::Args;

use crate::ptr::null_mut;
use crate::sync::atomic::Ordering::Relaxed;
use crate::sync::atomic::{AtomicPtr, AtomicUsize};
use crate::sys::c;

// Each thread stores the same two values before it reads them.
static COUNT: AtomicUsize = AtomicUsize::new(0);
static LIST: AtomicPtr<*const u8> = AtomicPtr::new(null_mut());

pub fn keep(count: usize, list: *const *const u8) {
    COUNT.store(count, Relaxed);
    LIST.store(list.cast_mut(), Relaxed);
}

pub fn args() -> Args {
    // SAFETY: the list has that many C strings, which last as long as the program.
    let copy = |at| unsafe { c::copied(LIST.load(Relaxed).add(at).read().cast()) };
    Args::new((0..COUNT.load(Relaxed)).map(copy).collect())
}
