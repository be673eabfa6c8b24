//! Plans: how the host tells the device which of a C format's arguments to send.

use crate::varargs::{Limit, StringArg};

/// The number of entries in the plan table, which the host only appends to.
pub const PLAN_ENTRIES: u32 = 1 << 15;

/// Where a format's plan is: the size of its block, and its strings' entries in the plan table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlanRef {
    /// The size of the `va_list` block in bytes.
    pub block_len: u32,
    /// The index of the first entry.
    pub first: u16,
    /// The number of entries.
    pub strings: u16,
}

impl PlanRef {
    /// As an answer, which is never negative.
    #[inline(always)]
    pub const fn to_answer(self) -> i64 {
        self.first as i64 | (self.strings as i64) << 16 | (self.block_len as i64) << 32
    }

    /// From an answer other than [`FAILED`](crate::call::FAILED).
    #[inline(always)]
    pub const fn from_answer(answer: i64) -> Self {
        Self {
            block_len: (answer >> 32) as u32,
            first: answer as u16,
            strings: (answer >> 16) as u16,
        }
    }
}

bitflags::bitflags! {
    /// How the device reads a string argument.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[repr(transparent)]
    pub struct StringFlags: u16 {
        /// Its characters have 32 bits.
        const WIDE = 1;
        /// The limit is the offset of an `int` in the block, which holds the limit.
        const INDIRECT = 2;
    }
}

/// An entry of the plan table: one string argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(8))]
pub struct PlanEntry {
    /// Where the pointer lies in the block.
    pub offset: u16,
    /// How to read it.
    pub flags: StringFlags,
    /// The most bytes of text to read; negative for no limit.
    pub limit: i32,
}

impl From<StringArg> for PlanEntry {
    fn from(string: StringArg) -> Self {
        let (mut flags, limit) = match string.limit {
            Limit::None => (StringFlags::empty(), -1),
            Limit::Fixed(bytes) => (StringFlags::empty(), bytes as i32),
            Limit::At(offset) => (StringFlags::INDIRECT, offset.into()),
        };
        flags.set(StringFlags::WIDE, string.wide);
        Self {
            offset: string.offset,
            flags,
            limit,
        }
    }
}

impl PlanEntry {
    /// The entry as it lies in the table.
    pub const fn to_bytes(self) -> [u8; 8] {
        (self.offset as u64 | (self.flags.bits() as u64) << 16 | (self.limit as u32 as u64) << 32)
            .to_le_bytes()
    }
}
