//! Mailboxes, where the host's answers arrive.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use wavelibc_wire::call::{MAILBOX_BYTES, MAILBOXES, SLOT_BYTES};
use wavelibc_wire::ring::writer::Lanes;

use super::client;
use crate::arch::{self, Wave};

/// Takes a free mailbox. The wave holds no ticket yet, and every holder is resident and waits only
/// for the host, so one comes free.
#[inline(always)]
pub fn claim(wave: Wave) -> u32 {
    // Start the waves at different places.
    let mut mailbox = arch::block_id()[0]
        .wrapping_mul(7)
        .wrapping_add(arch::thread_id()[0] / 32);
    mailbox = wave.broadcast(mailbox.into()) as u32;
    loop {
        let mut taken = 0;
        if wave.is_leader() {
            taken = client::claim(mailbox).swap(1, Relaxed);
        }
        if wave.broadcast(taken.into()) == 0 {
            // Pairs with the release in `release`, and with the one in `plan::remember`.
            wave.fence(Acquire);
            return mailbox % MAILBOXES;
        }
        mailbox = mailbox.wrapping_add(1);
        if mailbox.is_multiple_of(8) {
            wave.nap();
        }
    }
}

/// Frees a mailbox, once every lane has read its answer.
#[inline(always)]
pub fn release(wave: Wave, mailbox: u32) {
    wave.converge();
    // Pairs with the acquire in `claim`.
    wave.fence(Release);
    if wave.is_leader() {
        client::claim(mailbox).store(0, Relaxed);
    }
}

/// This lane's slot: the answer, then any text.
#[inline(always)]
pub fn slot(mailbox: u32) -> *const i64 {
    let offset = mailbox * MAILBOX_BYTES + arch::lane_id() * SLOT_BYTES;
    let first = client::attachment().mailboxes as *const u8;
    first.wrapping_add(offset as usize).cast()
}
