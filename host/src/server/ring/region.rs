//! Bounds-checked access to the memory that is shared with the GPU.

use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};

use super::link::SharedMemory;

/// A range of shared memory. A kernel may write to it at any time, so nothing borrows its bytes.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    host: *mut u8,
    device: u64,
    len: usize,
}

// SAFETY: the memory belongs to no thread, and is only copied or accessed atomically.
unsafe impl Send for Region {}

impl Region {
    /// # Safety
    /// `memory` has `len` bytes, and outlives every use of the region and of its parts.
    pub(crate) unsafe fn new(memory: &dyn SharedMemory, len: usize) -> Self {
        Self {
            host: memory.host(),
            device: memory.device(),
            len,
        }
    }

    /// A private copy of `memory`, under the same addresses for the GPU.
    ///
    /// # Safety
    /// `copy` outlives every use of the region and of its parts.
    pub(crate) unsafe fn of_copy(memory: &dyn SharedMemory, copy: &mut [u64]) -> Self {
        Self {
            host: copy.as_mut_ptr().cast(),
            device: memory.device(),
            len: size_of_val(copy),
        }
    }

    /// The same part of `copy`, which holds all of the memory that this is a part of.
    pub(crate) fn within(&self, mut copy: Self) -> Self {
        copy.take((self.device - copy.device) as usize);
        copy.take(self.len)
    }

    /// Cuts off and returns the first `len` bytes, a multiple of 8.
    pub(crate) fn take(&mut self, len: usize) -> Self {
        assert!(len <= self.len && len.is_multiple_of(8));
        let first = Self { len, ..*self };
        *self = Self {
            host: self.host.wrapping_add(len),
            device: self.device + len as u64,
            len: self.len - len,
        };
        first
    }

    pub(crate) fn device_address(&self) -> u64 {
        self.device
    }

    #[inline]
    pub(crate) fn load(&self, offset: usize, order: Ordering) -> u64 {
        self.word(offset).load(order)
    }

    #[inline]
    pub(crate) fn store(&self, offset: usize, value: u64, order: Ordering) {
        self.word(offset).store(value, order);
    }

    #[inline]
    fn word(&self, offset: usize) -> &AtomicU64 {
        assert!(offset + 8 <= self.len && offset.is_multiple_of(8));
        // SAFETY: the word is in bounds and aligned, and `new`'s caller keeps the memory.
        unsafe { AtomicU64::from_ptr(self.host.add(offset).cast()) }
    }

    #[inline]
    pub(crate) fn read(&self, offset: usize, bytes: &mut [u8]) {
        assert!(offset + bytes.len() <= self.len);
        // SAFETY: the range is in bounds, and any bytes that a wild kernel leaves there are valid.
        unsafe { ptr::copy_nonoverlapping(self.host.add(offset), bytes.as_mut_ptr(), bytes.len()) };
    }

    pub(crate) fn write(&self, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= self.len);
        // SAFETY: the range is in bounds, and no reference to it exists.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.host.add(offset), bytes.len()) };
    }
}
