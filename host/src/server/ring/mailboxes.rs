//! Writes replies where their lanes find them, and keeps what a lane has yet to fetch.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::Ordering;

use wavelibc_wire::mailbox::{
    self, Answer, BULK_BYTES, BULK_OFFSET, MAILBOXES, Marks, SLOT_BYTES, mark_offset, slot_offset,
};
use wavelibc_wire::ring::CLOSED;

use super::bulk::Bulk;
use super::region::Region;
use crate::server::calls::reply::Reply;

/// The most output that is kept for all calls in progress.
pub(crate) const MAX_KEPT_BYTES: usize = 256 << 20;

/// The room for output in a slot.
const SHORT: usize = SLOT_BYTES as usize - size_of::<Answer>();

pub(crate) struct Mailboxes {
    region: Region,
    /// What the host last wrote. A kernel may have overwritten the marks themselves.
    marks: [u64; MAILBOXES as usize],
    /// Replies that are partly sent, each with the part of the bulk area that its lane is reading.
    kept: HashMap<Slot, (Reply, Option<Range<u32>>)>,
    kept_bytes: usize,
    bulk: Bulk,
}

/// One lane's part of a mailbox.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Slot(u32);

impl Slot {
    pub(crate) fn new(mailbox: u32, lane: u32) -> Option<Self> {
        (mailbox < MAILBOXES).then(|| Self(slot_offset(mailbox, lane)))
    }
}

impl Mailboxes {
    pub(crate) const BYTES: usize = (BULK_OFFSET + BULK_BYTES) as usize;

    pub(crate) fn new(region: Region) -> Self {
        Self {
            region,
            marks: [0; _],
            kept: HashMap::new(),
            kept_bytes: 0,
            bulk: Bulk::new(),
        }
    }

    pub(crate) fn device_address(&self) -> u64 {
        self.region.device_address()
    }

    /// How much more output can be kept.
    pub(crate) fn room(&self) -> usize {
        MAX_KEPT_BYTES.saturating_sub(self.kept_bytes)
    }

    /// Writes the answer and the next part of the output. The lane sees them after the next mark.
    pub(crate) fn send(&mut self, slot: Slot, reply: Reply) {
        self.take_kept(slot);
        let rest = reply.output.get(reply.fetched..).unwrap_or_default();
        let (sent, part) = self.write(slot, &reply, rest);
        if sent < rest.len() {
            self.kept_bytes += reply.output.len();
            self.kept.insert(slot, (reply, part));
        }
    }

    fn write(&mut self, slot: Slot, reply: &Reply, rest: &[u8]) -> (usize, Option<Range<u32>>) {
        // The end always goes through the slot. So a lane asks again after each part in the bulk
        // area, and that shows when the part is free.
        let part = (rest.len() > 2 * SHORT).then(|| self.bulk.take(rest.len() - SHORT));
        let part = part.flatten();
        let start = slot.0 + size_of::<Answer>() as u32;
        let place = part.clone().unwrap_or(start..slot.0 + SLOT_BYTES);
        let sent = &rest[..rest.len().min(place.len())];
        let answer = Answer {
            value: reply.value,
            error: reply.error,
            reply_len: reply.output.len() as u32,
            part_offset: place.start,
            part_len: sent.len() as u32,
            reserved: 0,
        };
        self.region
            .write(slot.0 as usize, bytemuck::bytes_of(&answer));
        self.region.write(place.start as usize, sent);
        (sent.len(), part)
    }

    /// The reply that the lane has been fetching. It has finished with the last part.
    pub(crate) fn take_kept(&mut self, slot: Slot) -> Option<Reply> {
        // Most calls have no output, and need not pay for a hash.
        let (reply, part) = (!self.kept.is_empty()).then(|| self.kept.remove(&slot))??;
        self.kept_bytes -= reply.output.len();
        part.into_iter().for_each(|part| self.bulk.give_back(part));
        Some(reply)
    }

    /// Lets the wave whose record ends at `end` read its answers.
    pub(crate) fn mark(&mut self, mailbox: u32, end: u64) {
        if let Some(&before) = self.marks.get(mailbox as usize) {
            self.set_mark(mailbox, end | before & CLOSED);
        }
    }

    /// Makes the waves give up that have no answer yet, and all that come later.
    pub(crate) fn close(&mut self) {
        for mailbox in 0..MAILBOXES {
            self.set_mark(mailbox, self.marks[mailbox as usize] | CLOSED);
        }
    }

    /// Forgets the waves that are gone. The next ones' records end after `position`.
    pub(crate) fn reopen(&mut self, position: u64) {
        self.kept.clear();
        (self.kept_bytes, self.bulk) = (0, Bulk::new());
        (0..MAILBOXES).for_each(|mailbox| self.set_mark(mailbox, position));
    }

    fn set_mark(&mut self, mailbox: u32, mark: u64) {
        self.marks[mailbox as usize] = mark;
        mailbox::set_mark(self, mailbox, mark);
    }
}

impl Marks for Mailboxes {
    fn load(&self, mailbox: u32, order: Ordering) -> u64 {
        self.region.load(mark_offset(mailbox) as usize, order)
    }

    fn store(&self, mailbox: u32, mark: u64, order: Ordering) {
        self.region
            .store(mark_offset(mailbox) as usize, mark, order);
    }
}
