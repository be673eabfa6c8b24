//! A lock among the threads of a GPU, which its holder may take again.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicU64};

use super::host::end_because;
use crate::arch;
use crate::program::thread_key;

#[derive(Default)]
#[repr(C)]
pub(super) struct Lock {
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
            if !__wavelibc_wait_for(holder) {
                end_because(
                    b"waits for a lock",
                    b"",
                    b"a thread of its own wave holds it, and cannot run meanwhile: \
                      take and release it in one function, with no barrier between",
                );
            }
        }
    }

    pub fn give_back(&self) {
        let depth = self.depth.load(Relaxed);
        self.depth.store(depth.saturating_sub(1), Relaxed);
        // Pairs with the acquire in `attempt`. The builder can match a release that is always there with its wait.
        self.holder
            .store(if depth == 0 { 0 } else { thread_key() }, Release);
    }
}

/// Waits a moment for the thread with this key. Gives false if that one cannot run meanwhile.
#[inline(always)]
pub extern "C" fn __wavelibc_wait_for(holder: u64) -> bool {
    /// Where the builder's pass `locks` has mended the loop, it makes this read as true.
    static mut LANES_TAKE_TURNS: bool = false;
    // SAFETY: nothing writes it. The optimiser must leave the read for that pass.
    let take_turns = !cfg!(target_arch = "amdgpu")
        || unsafe { core::ptr::read_volatile(&raw const LANES_TAKE_TURNS) };
    arch::pause();
    let distance = holder ^ thread_key();
    distance != 0 && (take_turns || distance >= arch::wave_size().into())
}
