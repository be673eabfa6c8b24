//! A list on C's heap, for the functions that work on a copy of a text.

use core::ptr::null_mut;

use crate::libc::{free, realloc};

/// Whatever gives `None` has set `errno`.
pub struct Buffer<T> {
    start: *mut T,
    len: usize,
    room: usize,
}

impl<T: Copy> Buffer<T> {
    pub fn new() -> Self {
        Self {
            start: null_mut(),
            len: 0,
            room: 0,
        }
    }

    pub fn start(&self) -> *mut T {
        self.start
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for `more` items after the last, and gives their place.
    pub fn reserve(&mut self, more: usize) -> Option<*mut T> {
        if more > self.room - self.len {
            let room = self.len.saturating_add(more).max(2 * self.room).max(32);
            // SAFETY: the block is null or the heap's, and nothing else points into it.
            let block = unsafe { realloc(self.start.cast(), room.saturating_mul(size_of::<T>())) };
            (self.start, self.room) = ((!block.is_null()).then_some(block.cast())?, room);
        }
        Some(self.start.wrapping_add(self.len))
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Option<()> {
        items.into_iter().try_for_each(|item| {
            // SAFETY: there is room for it.
            unsafe { self.reserve(1)?.write(item) };
            self.len += 1;
            Some(())
        })
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: the block is null or the heap's, and its owner is gone.
        unsafe { free(self.start.cast()) }
    }
}
