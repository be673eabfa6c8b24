//! Mailboxes, where a wave gets the host's answers: their layout, and both ends of their protocol.
//!
//! A wave claims a mailbox, publishes a record that names it, and waits until the mailbox's *mark*
//! is that record's end. Only the host writes a mark, and it may answer records in any order.

use core::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use crate::ring::CLOSED;
use crate::ring::writer::Lanes;

/// How many waves can wait for an answer at once. Others wait for a mailbox.
pub const MAILBOXES: u32 = 64;

/// How many of those a call that blocks may take. The others keep `printf` going.
pub const BLOCKING_MAILBOXES: u32 = 48;

/// Stands for the mailbox of a request that waits for no answer.
pub const NO_MAILBOX: u32 = 0xff_ffff;

/// The bytes of one lane's slot: an [`Answer`], then room for a short reply.
pub const SLOT_BYTES: u32 = 256;

/// The bytes of one mailbox: a slot for each lane of the widest wave.
pub const MAILBOX_BYTES: u32 = 64 * SLOT_BYTES;

/// The marks follow the mailboxes, each in a cache line of its own.
pub const MARK_BYTES: u32 = 128;

/// The bulk area follows the marks. Long replies come through it, a part at a time.
pub const BULK_BYTES: u32 = 2 << 20;

/// Where the bulk area starts, in bytes from the first mailbox.
pub const BULK_OFFSET: u32 = mark_offset(MAILBOXES);

/// A part of a reply starts on a multiple of this, and may be read up to the next.
pub const PART_ALIGNMENT: u32 = 16;

/// Where a lane's slot lies, in bytes from the first mailbox.
#[inline(always)]
pub const fn slot_offset(mailbox: u32, lane: u32) -> u32 {
    mailbox * MAILBOX_BYTES + lane * SLOT_BYTES
}

/// Where a mailbox's mark lies, in bytes from the first mailbox.
#[inline(always)]
pub const fn mark_offset(mailbox: u32) -> u32 {
    MAILBOXES * MAILBOX_BYTES + mailbox * MARK_BYTES
}

/// The start of a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C, align(16))]
pub struct Answer {
    /// What the call returns.
    pub value: i64,
    /// An error number, or 0.
    pub error: u32,
    /// The bytes of the whole reply.
    pub reply_len: u32,
    /// Where the next part of the reply lies, in bytes from the first mailbox.
    pub part_offset: u32,
    /// The bytes of that part.
    pub part_len: u32,
    /// Zero.
    pub reserved: u64,
}

/// The words in device memory that say which mailboxes are taken. All accesses are relaxed.
pub trait Claims {
    /// Marks the mailbox as taken, and says whether it already was.
    fn take(&self, mailbox: u32) -> bool;
    /// Marks it as free.
    fn free(&self, mailbox: u32);
}

/// The marks, in host memory.
pub trait Marks {
    /// Loads a mark at system scope.
    fn load(&self, mailbox: u32, order: Ordering) -> u64;
    /// Stores a mark at system scope.
    fn store(&self, mailbox: u32, mark: u64, order: Ordering);
}

/// Takes a free mailbox among the first `count`, looking from `start` on.
///
/// The wave holds no ticket yet, and every holder is resident and waits only for the host, so one
/// comes free.
#[inline(always)]
pub fn claim(lanes: impl Lanes, claims: &impl Claims, start: u32, count: u32) -> u32 {
    let mut mailbox = start % count;
    loop {
        let mut taken = false;
        if lanes.is_leader() {
            taken = claims.take(mailbox);
        }
        if lanes.broadcast(taken.into()) == 0 {
            // Pairs with the release in `release`.
            lanes.fence(Acquire);
            return mailbox;
        }
        mailbox = if mailbox + 1 < count { mailbox + 1 } else { 0 };
        if mailbox.is_multiple_of(8) {
            lanes.nap();
        }
    }
}

/// Frees a mailbox, once every lane has read its answer.
#[inline(always)]
pub fn release(lanes: impl Lanes, claims: &impl Claims, mailbox: u32) {
    lanes.converge();
    // Pairs with the acquire in `claim`.
    lanes.fence(Release);
    if lanes.is_leader() {
        claims.free(mailbox);
    }
}

/// Waits until the host has answered the record that ends at `end`. False if it never will.
#[inline(always)]
#[must_use]
pub fn await_answer(lanes: impl Lanes, marks: &impl Marks, mailbox: u32, end: u64) -> bool {
    /// Each sleep is about an eighth of the wait so far, up to this many naps.
    const MAX_NAPS: u32 = 255;
    let mut waited = 0;
    loop {
        // Every lane loads, so that every lane's fence has a load to pair with the release.
        let mark = lanes.broadcast(marks.load(mailbox, Relaxed));
        if mark | CLOSED == end | CLOSED {
            lanes.converge();
            // Pairs with the release in `set_mark`.
            lanes.fence(Acquire);
            lanes.converge();
            return true;
        }
        if mark & CLOSED != 0 {
            return false;
        }
        let until = waited + waited / 8;
        loop {
            lanes.nap();
            waited += 1;
            if waited > until {
                break;
            }
        }
        waited = waited.min(8 * MAX_NAPS);
    }
}

/// Hands over the answers to the record that ends at `end`. With [`CLOSED`] set in `end`, it also
/// says that no other record will be answered.
#[inline]
pub fn set_mark(marks: &impl Marks, mailbox: u32, end: u64) {
    // Pairs with the acquire in `await_answer`.
    marks.store(mailbox, end, Release);
}
