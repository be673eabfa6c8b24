//! The client's mailboxes, as their protocol sees them.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{self, Relaxed};

use wavelibc_wire::mailbox::{
    self, Answer, BLOCKING_MAILBOXES, Claims, MAILBOXES, Marks, mark_offset, slot_offset,
};
use wavelibc_wire::ring::writer::Lanes;

use super::client;
use crate::arch::{self, Wave};

/// They exist only while a host that answers is attached.
pub struct Mailboxes;

impl Mailboxes {
    /// The acquire in this also pairs with the release in `plan::remember`.
    #[inline(always)]
    pub fn claim(wave: Wave, blocks: bool) -> u32 {
        // Start the waves at different places.
        let start = arch::block_id()[0]
            .wrapping_mul(7)
            .wrapping_add(arch::thread_id()[0] / 32);
        let start = wave.broadcast(start.into()) as u32;
        match blocks {
            true => mailbox::claim(wave, &Self, start, BLOCKING_MAILBOXES),
            false => mailbox::claim(wave, &Self, start, MAILBOXES),
        }
    }

    /// What lies this many bytes from the first mailbox.
    #[inline(always)]
    pub fn at<T>(offset: u32) -> *mut T {
        let first = client::attachment().mailboxes as *mut u8;
        first.wrapping_add(offset as usize).cast()
    }

    /// This lane's slot.
    #[inline(always)]
    pub fn answer(mailbox: u32) -> *const Answer {
        Self::at(slot_offset(mailbox, arch::lane_id()))
    }

    #[inline(always)]
    fn mark(mailbox: u32) -> &'static AtomicU64 {
        // SAFETY: a wave comes here only with a mailbox of an attached host, which keeps its memory
        // mapped for as long as a kernel may run.
        unsafe { AtomicU64::from_ptr(Self::at(mark_offset(mailbox))) }
    }
}

impl Claims for Mailboxes {
    #[inline(always)]
    fn take(&self, mailbox: u32) -> bool {
        client::claim(mailbox).swap(1, Relaxed) != 0
    }

    #[inline(always)]
    fn free(&self, mailbox: u32) {
        client::claim(mailbox).store(0, Relaxed);
    }
}

impl Marks for Mailboxes {
    #[inline(always)]
    fn load(&self, mailbox: u32, order: Ordering) -> u64 {
        Self::mark(mailbox).load(order)
    }

    fn store(&self, mailbox: u32, mark: u64, order: Ordering) {
        Self::mark(mailbox).store(mark, order);
    }
}
