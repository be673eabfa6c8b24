//! A lock among the threads of a GPU, which its holder may take again.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicU64};

use super::host::end_because;
use crate::arch;
use crate::program::thread_key;

#[derive(Default)]
#[repr(C)]
pub struct Lock {
    /// The holder's key, or 0.
    holder: AtomicU64,
    /// How many more times it holds it. Only the holder uses this.
    depth: AtomicU32,
}

impl Lock {
    pub const fn new() -> Self {
        Self {
            holder: AtomicU64::new(0),
            depth: AtomicU32::new(0),
        }
    }

    pub fn is_mine(&self) -> bool {
        self.holder.load(Relaxed) == thread_key()
    }

    pub fn is_free(&self) -> bool {
        self.holder.load(Relaxed) == 0
    }

    /// The error is the holder.
    fn attempt(&self) -> Result<(), u64> {
        match self
            .holder
            .compare_exchange(0, thread_key(), Relaxed, Relaxed)
        {
            // Pairs with the release in `give_back`.
            Ok(_) => arch::fence(Acquire),
            Err(holder) if holder == thread_key() => {
                self.depth.store(self.depth.load(Relaxed) + 1, Relaxed)
            }
            Err(holder) => return Err(holder),
        }
        Ok(())
    }

    pub fn try_take(&self) -> bool {
        self.attempt().is_ok()
    }

    pub fn take(&self) {
        while let Err(holder) = self.attempt() {
            if cfg!(target_arch = "amdgpu") && holder ^ thread_key() < arch::wave_size().into() {
                end_because(
                    b"waits for a lock",
                    b"",
                    b"a thread of its own wave holds it, and cannot run meanwhile",
                );
            }
            arch::nap();
        }
    }

    pub fn give_back(&self) {
        match self.depth.load(Relaxed) {
            0 => {
                // Pairs with the acquire in `attempt`.
                arch::fence(Release);
                self.holder.store(0, Relaxed);
            }
            depth => self.depth.store(depth - 1, Relaxed),
        }
    }
}
