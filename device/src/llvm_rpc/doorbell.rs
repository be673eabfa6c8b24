//! Wakes LLVM 23's server, which sleeps while the value of an HSA signal is 0.
//!
//! LLVM's own client adds 1 for each conversation, and the server takes it away. That needs PCIe
//! atomics. This stores more than the server will ever take, so it polls while kernels run, as 22's does.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Relaxed, Release};

use crate::arch;

const AWAKE: u64 = 1 << 62;

/// The runtime fills it in, in host memory. Either pointer may be null.
#[repr(C)]
pub struct Doorbell {
    value: Option<&'static AtomicU64>,
    mailbox: Option<&'static AtomicU64>,
    event: u32,
}

impl Doorbell {
    /// One lane of a wave calls this.
    #[inline(always)]
    pub fn ring(&self) {
        let Some(value) = self
            .value
            .filter(|value| (value.load(Relaxed) as i64) < AWAKE as i64 / 2)
        else {
            return;
        };
        value.store(AWAKE, Relaxed);
        if let Some(mailbox) = self.mailbox {
            mailbox.store(self.event.into(), Relaxed);
            // Pairs with the acquire of the server's wait for the signal.
            arch::fence(Release);
            arch::interrupt_host(self.event);
        }
    }
}
