//! Which of a C call's arguments to send. The host says so once for each format, and the device
//! remembers the answer under a hash of the format.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Relaxed, Release};

use wavelibc_wire::call::FAILED;
use wavelibc_wire::plan::{PlanEntry, PlanRef};

use super::client;
use super::words::MAX_SCAN;
use crate::arch;

const SLOTS: usize = 1024;
/// A format may use any slot of its set.
const WAYS: usize = 4;

/// Pairs of an answer and of that answer xor the hash, so that a torn pair matches nothing.
static KNOWN: [[AtomicU64; 2]; SLOTS] = [const { [const { AtomicU64::new(0) }; 2] }; SLOTS];

/// The size of a call's block, and the strings that the block points to.
#[derive(Clone, Copy)]
pub struct Plan {
    pub strings: *const PlanEntry,
    /// The block's words above the number of strings, to save a register.
    sizes: u32,
}

impl Plan {
    pub const EMPTY: Self = Self::new(0, core::ptr::null(), 0);

    #[inline(always)]
    pub const fn new(block_len: u32, strings: *const PlanEntry, count: u16) -> Self {
        Self {
            strings,
            sizes: block_len << 14 | count as u32,
        }
    }

    /// The plan that the host's `answer` refers to.
    #[inline(always)]
    pub fn from_answer(answer: i64) -> Self {
        let PlanRef {
            block_len,
            first,
            strings,
        } = PlanRef::from_answer(answer);
        let table = client::attachment().plans as *const PlanEntry;
        Self::new(block_len, table.wrapping_add(first.into()), strings)
    }

    #[inline(always)]
    pub fn block_len(self) -> u32 {
        (self.sizes >> 16) * 4
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.sizes & 0xffff
    }
}

/// A format's 64-bit hash, which differs from one attachment to the next, and its length.
///
/// # Safety
/// `format` is a C string.
#[inline(always)]
pub unsafe fn hash(format: *const u8) -> (u64, u32) {
    let mut hash = u64::from(client::attachment().epoch) << 32 | 0x811c_9dc5;
    let mut next = format;
    loop {
        // SAFETY: no NUL came before this byte.
        let byte = unsafe { next.read() };
        hash = (hash ^ u64::from(byte))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(32);
        next = next.wrapping_add(1);
        if byte == 0 {
            let len = next.addr() - format.addr() - 1;
            return (hash, len.min(MAX_SCAN as usize) as u32);
        }
    }
}

#[inline(always)]
fn slot(hash: u64, way: usize) -> &'static [AtomicU64; 2] {
    &KNOWN[(hash as usize ^ way) % SLOTS]
}

/// The remembered answer for a format, or [`FAILED`]. An acquire must follow before its entries
/// are read.
#[inline(always)]
pub fn recall(hash: u64) -> i64 {
    let mut way = 0;
    loop {
        let [answer, check] = slot(hash, way);
        let (answer, check) = (answer.load(Relaxed), check.load(Relaxed));
        if answer ^ check == hash {
            return answer as i64;
        }
        way += 1;
        if check == 0 || way == WAYS {
            return FAILED;
        }
    }
}

/// Keeps the host's answer in the first free slot of the set, or else in the last.
#[inline(always)]
pub fn remember(hash: u64, answer: i64) {
    let mut way = 0;
    while way < WAYS - 1 {
        let check = slot(hash, way)[1].load(Relaxed);
        if check == 0 || check == hash ^ answer as u64 {
            break;
        }
        way += 1;
    }
    // Pairs with the acquire in `Mailboxes::claim`, to pass on the entries that the host wrote.
    arch::fence(Release);
    slot(hash, way)[0].store(answer as u64, Relaxed);
    slot(hash, way)[1].store(hash ^ answer as u64, Relaxed);
}

/// Planning on the device, for a host that cannot answer.
#[cfg(feature = "buffered-printf")]
pub mod local {
    use wavelibc_wire::c_format::MAX_ARGUMENTS;
    use wavelibc_wire::varargs;

    use super::{Plan, PlanEntry, arch};

    /// Room for the entries of one plan.
    pub type Entries = heapless::Vec<PlanEntry, MAX_ARGUMENTS>;

    /// `None` for a malformed format.
    pub fn plan(format: &[u8], entries: &mut Entries) -> Option<Plan> {
        let plan = varargs::Plan::new(format, arch::VARARGS).ok()?;
        for string in plan.strings() {
            entries.push(string.into()).ok()?;
        }
        Some(Plan::new(
            plan.block_len() as u32,
            entries.as_ptr(),
            entries.len() as u16,
        ))
    }
}
