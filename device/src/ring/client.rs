//! The client global, and a ring as the protocol sees it.

use core::mem::offset_of;
use core::sync::atomic::Ordering::{self, Relaxed};
use core::sync::atomic::{AtomicU32, AtomicU64};

use wavelibc_wire::client::{Channel, Client};
use wavelibc_wire::ring::writer::{DeviceMemory, Lanes};
use wavelibc_wire::ring::{Capacity, FIRST_UNIT, HostMemory, Word};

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
        let client = arch::constant_pointer(&raw const CLIENT);
        Attachment {
            epoch: (*client).epoch,
            mailboxes: (*client).mailboxes,
            plans: (*client).plans,
        }
    }
}

/// The word that is set while a wave holds `mailbox`.
#[inline(always)]
pub fn claim(mailbox: u32) -> &'static AtomicU32 {
    let index = (mailbox % wavelibc_wire::mailbox::MAILBOXES) as usize;
    // SAFETY: claims are only accessed atomically.
    unsafe { AtomicU32::from_ptr(&raw mut CLIENT.claims[index]) }
}

/// A fetch-add by one lane. Adding a zero that seems to differ by lane keeps LLVM from wrapping it in
/// a second election of a leader.
///
/// # Safety
/// `word` is only accessed atomically.
#[inline(always)]
unsafe fn add_once(word: *mut u64, amount: u64) -> u64 {
    // SAFETY: the caller's promise, and the offset is zero.
    unsafe {
        AtomicU64::from_ptr(word.byte_add(arch::varying_zero() as usize)).fetch_add(amount, Relaxed)
    }
}

/// One of the client's rings.
#[derive(Clone, Copy)]
pub struct Ring {
    client: *mut Client,
    channel: *mut Channel,
    /// Points nowhere while no host is attached; the limit then keeps every wave out.
    base: *mut u8,
    stamps: *mut u8,
    capacity: Capacity,
    /// The limit when the kernel started.
    pub first_limit: u64,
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
        let client = &raw mut CLIENT;
        let channel = client.wrapping_byte_add(offset).cast::<Channel>();
        // SAFETY: only these fields are read, and nothing writes them while a kernel runs.
        let (base, capacity, sync, stamps, first_limit) = unsafe {
            let Channel {
                base,
                capacity,
                sync,
                stamps,
                first_limit,
                ..
            } = *arch::constant_pointer(channel);
            (base, capacity, sync, stamps, first_limit)
        };
        // A capacity is a multiple of 16. LLVM cannot know that this adds nothing, so it keeps the
        // address in a register instead of computing it again in each slow path.
        let client = client.wrapping_byte_add(capacity as usize & 8);
        Self {
            client,
            channel: client.wrapping_byte_add(offset).cast(),
            base: arch::global_pointer(base),
            stamps: arch::global_pointer(stamps),
            first_limit,
            capacity: Capacity(capacity),
            sync: sync != 0,
        }
    }

    /// Counts the calls of the lanes for which `lost` holds.
    #[inline(always)]
    pub fn count_dropped(&self, wave: Wave, lost: bool) {
        let lanes = wave.ballot(lost).count_ones();
        if wave.is_leader() {
            // SAFETY: `dropped` is only accessed atomically.
            unsafe {
                add_once(
                    &raw mut (*self.client).dropped,
                    u64::from(arch::fresh_zero()) << 32 | u64::from(lanes),
                )
            };
        }
    }

    /// The word `words` after `position`.
    ///
    /// # Safety
    /// The limit has passed that word, and `words` is within a piece.
    #[inline(always)]
    pub unsafe fn words(&self, position: u64, words: u32) -> *mut u32 {
        let offset = self.capacity.wrap(position) + 4 * words;
        // SAFETY: a ring with a limit exists, and has slack for a piece.
        unsafe {
            self.base
                .add(offset as usize)
                .add(FIRST_UNIT as usize)
                .cast()
        }
    }

    #[inline(always)]
    fn shared(&self, word: Word) -> &AtomicU64 {
        let address = match word {
            Word::Limit => self.base,
            Word::Stamp(position) => self
                .stamps
                .wrapping_add(self.capacity.wrap_stamp(position) as usize),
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
