//! One lane's request as words. It keeps its place between pieces, since finding the length of a
//! long string again for each piece would take quadratic time.

use core::ptr::null;

use wavelibc_wire::call::{NULL_STRING, Op, REQUEST_WORDS, StringFlags};
use wavelibc_wire::record::MAX_LANE_WORDS;

use super::plan::Plan;
use super::words::{Source, read_word};
use crate::c::string_len;
use crate::request::{Request, Text};

/// Longer than a lane's words may be, so there is no use in looking further for a NUL.
const MAX_SCAN: u32 = 4 * MAX_LANE_WORDS;

pub struct Message {
    request: Request,
    plan: Plan,
    /// The next of the request's words and strings.
    next: u32,
    /// What is left of the current string.
    rest: Text,
}

impl Message {
    /// # Safety
    /// The request's pointers are as its operation and `plan` need them.
    #[inline(always)]
    pub unsafe fn new(request: Request, plan: Plan) -> Self {
        Self {
            request,
            plan,
            next: 0,
            rest: Text {
                start: null(),
                len: 0,
            },
        }
    }

    #[inline(always)]
    fn strings(&self) -> u32 {
        match self.request.op {
            Op::Plan | Op::Write => 1,
            Op::Print | Op::Format | Op::Open => 2 + self.plan.count(),
            _ => 0,
        }
    }

    /// A string and its length in bytes. A null pointer has none.
    #[inline(always)]
    fn string(&self, index: u32) -> Text {
        let block = self.request.extra;
        let (mut text, mut limit, mut wide) = (self.request.text, MAX_SCAN, false);
        if index == 1 {
            let len = if self.request.op == Op::Open {
                Text::TO_NUL
            } else {
                self.plan.block_len()
            };
            text = Text { start: block, len };
        } else if index > 1 {
            // SAFETY: `new`'s promise: the plan has this entry, and describes the block.
            unsafe {
                let entry = self.plan.strings.add(index as usize - 2).read();
                let mut precision = entry.limit;
                if entry.flags.contains(StringFlags::INDIRECT) {
                    precision = block.add(entry.limit as u32 as usize).cast::<i32>().read();
                }
                text = Text::c(block.add(entry.offset.into()).cast::<Pointer>().read().0);
                limit = limit.min(precision as u32);
                wide = entry.flags.contains(StringFlags::WIDE);
            }
        }
        if text.start.is_null() {
            text.len = 0;
        } else if wide {
            // SAFETY: `new`'s promise: a wide string ends at a NUL or at its precision.
            text.len = unsafe { wide_len(text.start.cast(), limit) };
        } else if text.len == Text::TO_NUL {
            // SAFETY: `new`'s promise: a string ends at a NUL or at its precision.
            text.len = unsafe { string_len(text.start, limit) };
        }
        text
    }

    #[inline(always)]
    fn next_word(&mut self) -> u32 {
        if self.rest.len > 0 {
            // SAFETY: `string` found this many bytes there.
            let word = unsafe { read_word(self.rest.start, self.rest.len) };
            self.rest.start = self.rest.start.wrapping_add(4);
            self.rest.len = self.rest.len.saturating_sub(4);
            return word;
        }
        self.next += 1;
        match self.next - 1 {
            0 => self.request.op as u32,
            1 => crate::stream::handle(self.request.target),
            2 => self.request.number,
            // Another thread has shortened a string since it was counted.
            next if next - REQUEST_WORDS >= self.strings() => 0,
            next => {
                self.rest = self.string(next - REQUEST_WORDS);
                if self.rest.start.is_null() {
                    NULL_STRING
                } else {
                    self.rest.len
                }
            }
        }
    }
}

/// A pointer in a block, where amdgcn aligns it to 4 bytes only.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Pointer(*const core::ffi::c_char);

/// The bytes of as many wide characters as can take part in `limit` bytes of UTF-8.
///
/// # Safety
/// `start` has that many characters, or fewer and a NUL.
#[inline(always)]
unsafe fn wide_len(start: *const u32, limit: u32) -> u32 {
    let (mut characters, mut bytes) = (0, 0);
    while bytes < limit {
        // SAFETY: the caller's promise.
        let character = unsafe { start.add(characters as usize).read() };
        if character == 0 {
            break;
        }
        bytes += 1
            + u32::from(character > 0x7f)
            + u32::from(character > 0x7ff)
            + u32::from(character > 0xffff);
        characters += 1;
    }
    4 * characters
}

impl Source for Message {
    const WORDS: Option<u32> = None;

    #[inline(always)]
    fn count(&self) -> u32 {
        let (mut words, mut index) = (REQUEST_WORDS, 0);
        while index < self.strings() && words <= MAX_LANE_WORDS {
            words += 1 + self.string(index).len.div_ceil(4);
            index += 1;
        }
        words
    }

    #[inline(always)]
    unsafe fn write(&mut self, _first: u32, count: u32, to: *mut u32) {
        for index in 0..count {
            // SAFETY: the caller has room for `count` words.
            unsafe { to.add(index as usize).write(self.next_word()) };
        }
    }
}
