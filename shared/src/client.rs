//! The client: the one global in device memory through which a code object finds its server.
//!
//! The host overwrites it, and reads it back, only while no kernel runs.

use crate::mailbox::MAILBOXES;
use crate::ring::CLOSED;

/// The client's symbol in the code object.
pub const SYMBOL: &str = "__wavelibc_client";

/// The size of the ring that takes only panics when the host is buffered.
pub const SPARE_CAPACITY: u32 = 256 << 10;

/// The most words of one lane in that ring, so that a whole wave always fits.
pub const SPARE_LANE_WORDS: u32 = 1000;

/// One ring, as the device sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
pub struct Channel {
    /// The address of the ring's memory.
    pub base: u64,
    /// The ring's size in bytes.
    pub capacity: u32,
    /// Not zero if every print waits until the host has written it.
    pub sync: u32,
    /// The address of the stamps, so that no wave has to work it out.
    pub stamps: u64,
    /// The limit when the kernel started. Being constant, it costs no access to read.
    pub first_limit: u64,
    /// The next ticket. Waves add to it.
    pub head: u64,
    /// A copy of the host's limit. Waves that find no room refresh it.
    pub limit: u64,
}

impl Channel {
    /// A ring with no room, for good.
    pub const DETACHED: Self = Self {
        base: 0,
        capacity: 0,
        sync: 0,
        stamps: 0,
        first_limit: 0,
        head: 0,
        limit: CLOSED,
    };
}

/// The client's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C, align(32))]
pub struct Client {
    /// [`VERSION`](crate::VERSION). It stays first in every version.
    pub version: u32,
    /// Counts the attachments, so that plans cached under an earlier one are not found.
    pub epoch: u32,
    /// Calls, counted per lane, that found no room or no server. Waves add to it.
    pub dropped: u64,
    /// The address of the mailboxes, or 0 if no host answers while kernels run.
    pub mailboxes: u64,
    /// The address of the plan table.
    pub plans: u64,
    /// The ring.
    pub ring: Channel,
    /// Takes the panics when there are no mailboxes.
    pub spare: Channel,
    /// Not zero while a wave holds the mailbox.
    pub claims: [u32; MAILBOXES as usize],
}

impl Client {
    /// The size in bytes.
    pub const SIZE: usize = size_of::<Self>();

    /// The client of a code object that has no server.
    pub const DETACHED: Self = Self {
        version: crate::VERSION,
        epoch: 0,
        dropped: 0,
        mailboxes: 0,
        plans: 0,
        ring: Channel::DETACHED,
        spare: Channel::DETACHED,
        claims: [0; MAILBOXES as usize],
    };
}

const _: () = assert!(Client::SIZE == 32 + 2 * 48 + 4 * MAILBOXES as usize);
const _: () = assert!(cfg!(target_endian = "little"), "GPUs are little-endian");
