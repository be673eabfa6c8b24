//! Requests: the records of the C functions and of a kernel's end, and their answers.
//!
//! One lane's request is three words (an [`Op`], a stream and a number), then any number of
//! strings. A string is its length in bytes, or [`NULL_STRING`], then its bytes padded to a word.

use crate::varargs::{Limit, StringArg};

/// The words of a request before its strings.
pub const REQUEST_WORDS: u32 = 3;

/// Stands for the length of a null pointer.
pub const NULL_STRING: u32 = u32::MAX;

/// How many waves can wait for an answer at once. Others wait for a mailbox.
pub const MAILBOXES: u32 = 64;

/// Stands for the mailbox of a request that waits for no answer.
pub const NO_MAILBOX: u32 = 0xff_ffff;

/// The bytes of one lane's slot in a mailbox: an `i64` answer, then text.
pub const SLOT_BYTES: u32 = 256;

/// The most text that one answer carries.
pub const SLOT_TEXT_BYTES: u32 = SLOT_BYTES - 8;

/// The bytes of one mailbox: a slot for each lane of the widest wave.
pub const MAILBOX_BYTES: u32 = 64 * SLOT_BYTES;

/// The number of entries in the plan table, which the host only appends to.
pub const PLAN_ENTRIES: u32 = 1 << 15;

/// The answer to a request that failed.
pub const FAILED: i64 = -1;

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident = $code:literal,)*) => {
        /// What a request asks for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum Op { $($(#[$doc])* $name = $code,)* }

        impl Op {
            /// The operation with this code.
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

operations! {
    /// Strings: a format. Answer: its [`PlanRef`].
    Plan = 1,
    /// Strings: a format, its block, and the strings of its plan. Answer: the count.
    Print = 2,
    /// As `Print`, but the first *number* bytes of the text come back, starting in the slot.
    Format = 3,
    /// The slot gets the last `Format`'s text from byte *number* on. Answer: the count again.
    Fetch = 4,
    /// Strings: the bytes to write; a newline follows if *number* is 1. Answer: the count.
    Write = 5,
    /// Flushes the stream, or all streams if *number* is 1.
    Flush = 6,
    /// Strings: a path and a mode. Answer: the stream.
    Open = 7,
    /// Closes the stream.
    Close = 8,
    /// Answer: 1 if a write to the stream has failed, else 0.
    Error = 9,
    /// Forgets that a write to the stream has failed.
    ClearError = 10,
    /// A panic at line *number*, with the column in the stream's place. Strings: file, message.
    Panic = 11,
    /// C's `assert` failed at line *number*. Strings: file, condition, function.
    Assert = 12,
    /// `abort`.
    Abort = 13,
    /// `exit`, with *number* as its status.
    Exit = 14,
}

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

    /// From an answer other than [`FAILED`].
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
