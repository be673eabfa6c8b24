//! The client global, and a ring as the protocol sees it.

use core::mem::offset_of;
use core::sync::atomic::Ordering::{self, Relaxed};
use core::sync::atomic::{AtomicU32, AtomicU64};

use wavelibc_wire::client::{Channel, Client};
use wavelibc_wire::ring::writer::{DeviceMemory, Lanes};
use wavelibc_wire::ring::{Capacity, HostMemory, LIMIT_OFFSET, Word};

use crate::arch::{self, Wave};

/// While a kernel runs, `dropped`, `claims` and the channels' `head` and `limit` are only accessed
/// atomically, and nothing writes the other fields.
#[unsafe(export_name = "__wavelibc_client")]
static mut CLIENT: Client = Client::DETACHED;

/// What the host said when it attached.
#[derive(Clone, Copy)]
pub struct Attachment {
    pub epoch: u32,
    pub mailboxes: u64,
    pub plans: u64,
}

#[inline(always)]
pub fn attachment() -> Attachment {
    // SAFETY: nothing writes these fields while a kernel runs.
    unsafe {
        Attachment {
            epoch: CLIENT.epoch,
            mailboxes: CLIENT.mailboxes,
            plans: CLIENT.plans,
        }
    }
}

/// The word that is set while a wave holds `mailbox`.
#[inline(always)]
pub fn claim(mailbox: u32) -> &'static AtomicU32 {
    let index = (mailbox % wavelibc_wire::call::MAILBOXES) as usize;
    // SAFETY: claims are only accessed atomically.
    unsafe { AtomicU32::from_ptr(&raw mut CLIENT.claims[index]) }
}

/// Counts the calls of the lanes for which `lost` holds.
#[inline(always)]
pub fn count_dropped(wave: Wave, lost: bool) {
    let lanes = wave.ballot(lost).count_ones();
    if wave.is_leader() {
        // SAFETY: `dropped` is only accessed atomically.
        unsafe { add_once(&raw mut CLIENT.dropped, lanes.into()) };
    }
}

/// A fetch-add by one lane.
///
/// # Safety
/// `word` is only accessed atomically.
#[inline(always)]
unsafe fn add_once(word: *mut u64, amount: u64) -> u64 {
    // SAFETY: the caller's promise, and the offset is zero.
    unsafe {
        AtomicU64::from_ptr(word.byte_add(arch::lanes_below(0) as usize)).fetch_add(amount, Relaxed)
    }
}

/// One of the client's rings.
#[derive(Clone, Copy)]
pub struct Ring {
    channel: *mut Channel,
    /// Points nowhere while no host is attached; the limit then keeps every wave out.
    limit: *mut u8,
    capacity: Capacity,
    /// Whether every print waits until the host has written it.
    pub sync: bool,
}

impl Ring {
    #[inline(always)]
    pub fn main() -> Self {
        Self::of(offset_of!(Client, ring))
    }

    /// The ring that has room for a panic, and whether it is the small spare one.
    #[inline(always)]
    pub fn for_last_words() -> (Self, bool) {
        let buffered = attachment().mailboxes == 0;
        let offset = if buffered {
            offset_of!(Client, spare)
        } else {
            offset_of!(Client, ring)
        };
        (Self::of(offset), buffered)
    }

    #[inline(always)]
    fn of(offset: usize) -> Self {
        let channel = (&raw mut CLIENT)
            .wrapping_byte_add(offset)
            .cast::<Channel>();
        // SAFETY: nothing writes these fields while a kernel runs.
        unsafe {
            Self {
                channel,
                limit: ((*channel).data as *mut u8).wrapping_sub(LIMIT_OFFSET as usize),
                capacity: Capacity((*channel).capacity),
                sync: (*channel).sync != 0,
            }
        }
    }

    /// The word `words` after `position`.
    #[inline(always)]
    pub fn words(&self, position: u64, words: u32) -> *mut u32 {
        self.at(self.capacity.offset(position) + 4 * words).cast()
    }

    #[inline(always)]
    fn at(&self, offset: u32) -> *mut u8 {
        self.limit
            .wrapping_add(LIMIT_OFFSET as usize)
            .wrapping_add(offset as usize)
    }

    #[inline(always)]
    fn shared(&self, word: Word) -> &AtomicU64 {
        let address = match word {
            Word::Limit => self.limit,
            Word::Stamp(position) => self.at(self.capacity.stamp_offset(position)),
        };
        // SAFETY: the protocol comes here only after seeing a limit that a host set, and a host
        // keeps its ring mapped for as long as a kernel may run.
        unsafe { AtomicU64::from_ptr(address.cast()) }
    }

    #[inline(always)]
    fn limit_in_client(&self) -> &AtomicU64 {
        // SAFETY: `limit` is only accessed atomically.
        unsafe { AtomicU64::from_ptr(&raw mut (*self.channel).limit) }
    }
}

impl HostMemory for Ring {
    #[inline(always)]
    fn capacity(&self) -> Capacity {
        self.capacity
    }

    #[inline(always)]
    fn load(&self, word: Word, order: Ordering) -> u64 {
        self.shared(word).load(order)
    }

    #[inline(always)]
    fn store(&self, word: Word, value: u64, order: Ordering) {
        self.shared(word).store(value, order);
    }
}

impl DeviceMemory for Ring {
    #[inline(always)]
    fn advance_head(&self, bytes: u64) -> u64 {
        // SAFETY: `head` is only accessed atomically.
        unsafe { add_once(&raw mut (*self.channel).head, bytes) }
    }

    #[inline(always)]
    fn limit_copy(&self) -> u64 {
        self.limit_in_client().load(Relaxed)
    }

    #[inline(always)]
    fn set_limit_copy(&self, limit: u64) {
        self.limit_in_client().store(limit, Relaxed);
    }
}
