//! Answers to waves, and the text that `snprintf` has yet to fetch.

use std::collections::HashMap;

use wavelibc_wire::call::{MAILBOX_BYTES, MAILBOXES, SLOT_BYTES, SLOT_TEXT_BYTES};

use super::region::Region;

/// The most text that is kept for all `snprintf` calls in progress.
pub(super) const MAX_KEPT_BYTES: usize = 256 << 20;

pub(super) struct Mailboxes {
    region: Region,
    /// Each text with the count that its call returns.
    kept: HashMap<Slot, (Vec<u8>, i64)>,
    kept_bytes: usize,
}

/// One lane's part of a mailbox.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot(usize);

impl Slot {
    pub(super) fn new(mailbox: u32, lane: u32) -> Option<Self> {
        (mailbox < MAILBOXES).then(|| Self((mailbox * MAILBOX_BYTES + lane * SLOT_BYTES) as usize))
    }
}

impl Mailboxes {
    pub(super) const BYTES: usize = (MAILBOXES * MAILBOX_BYTES) as usize;

    pub(super) fn new(region: Region) -> Self {
        Self {
            region,
            kept: HashMap::new(),
            kept_bytes: 0,
        }
    }

    pub(super) fn device_address(&self) -> u64 {
        self.region.device_address()
    }

    /// The wave sees the answer once the limit has passed its record.
    pub(super) fn answer(&self, slot: Slot, answer: i64) {
        self.region.write(slot.0, &answer.to_le_bytes());
    }

    /// How much more text can be kept.
    pub(super) fn room(&self) -> usize {
        MAX_KEPT_BYTES - self.kept_bytes
    }

    /// Sends the start of `text`, which is within [`Self::room`], and keeps the rest.
    pub(super) fn send_text(&mut self, slot: Slot, text: Vec<u8>, count: i64) {
        self.forget(slot);
        self.kept_bytes += text.len();
        self.kept.insert(slot, (text, count));
        self.fetch(slot, 0);
    }

    /// Sends the kept text from `offset` on, and returns its call's count.
    pub(super) fn fetch(&mut self, slot: Slot, offset: usize) -> Option<i64> {
        let &(ref text, count) = self.kept.get(&slot)?;
        let rest = text.get(offset..)?;
        let sent = rest.len().min(SLOT_TEXT_BYTES as usize);
        self.region.write(slot.0 + size_of::<i64>(), &rest[..sent]);
        if sent == rest.len() {
            self.forget(slot);
        }
        Some(count)
    }

    fn forget(&mut self, slot: Slot) {
        if let Some((text, _)) = self.kept.remove(&slot) {
            self.kept_bytes -= text.len();
        }
    }

    /// Forgets the texts of waves that are gone.
    pub(super) fn clear(&mut self) {
        self.kept.clear();
        self.kept_bytes = 0;
    }
}
