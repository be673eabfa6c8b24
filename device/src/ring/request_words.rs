//! One lane's request as words. It keeps its place between pieces, since finding the length of a
//! long string again for each piece would take quadratic time.

use core::ptr::null;

use wavelibc_wire::call::NULL_INPUT;
use wavelibc_wire::plan::StringFlags;
use wavelibc_wire::record::MAX_LANE_WORDS;

use super::plan::Plan;
use super::words::{Source, read_word};
use crate::request::{Input, Request, string_len};

/// Longer than a lane's words may be, so there is no use in looking further for a NUL.
const MAX_SCAN: u32 = 4 * MAX_LANE_WORDS;

pub struct RequestWords {
    request: Request,
    plan: Plan,
    /// The next of the request's scalars and inputs.
    next: u32,
    /// What is left of the current input.
    rest: Input,
}

impl RequestWords {
    /// # Safety
    /// The request's pointers are as its operation and `plan` need them.
    #[inline(always)]
    pub unsafe fn new(request: Request, plan: Plan) -> Self {
        Self {
            request,
            plan,
            next: 0,
            rest: Input {
                start: null(),
                len: 0,
            },
        }
    }

    /// The words before the inputs.
    #[inline(always)]
    fn scalars(&self) -> u32 {
        let op = self.request.op;
        1 + u32::from(op.has_output()) + u32::from(op.has_stream()) + op.numbers()
    }

    /// The one with this index.
    #[inline(always)]
    fn scalar(&self, index: u32) -> u32 {
        let Request { op, numbers, .. } = self.request;
        let stream_at = 1 + u32::from(op.has_output());
        match index.checked_sub(stream_at + u32::from(op.has_stream())) {
            _ if index == 0 => op.code(),
            _ if index < stream_at => self.request.output.room,
            None => crate::stream::handle(self.request.stream),
            // An index would put the array on the stack.
            Some(0) => numbers[0],
            Some(1) => numbers[1],
            Some(_) => numbers[2],
        }
    }

    #[inline(always)]
    fn inputs(&self) -> u32 {
        let op = self.request.op;
        op.inputs()
            + if op.has_varargs() {
                self.plan.count()
            } else {
                0
            }
    }

    /// An input and its length in bytes. A null pointer has none.
    #[inline(always)]
    fn input(&self, index: u32) -> Input {
        let [first, second] = self.request.inputs;
        let block = second.start;
        let (mut text, mut limit, mut wide) = (first, MAX_SCAN, false);
        if index == 1 {
            text = second;
            if self.request.op.has_varargs() {
                text.len = self.plan.block_len();
            }
        } else if index > 1 {
            // SAFETY: `new`'s promise: the plan has this entry, and describes the block.
            unsafe {
                let entry = self.plan.strings.add(index as usize - 2).read();
                let mut precision = entry.limit;
                if entry.flags.contains(StringFlags::INDIRECT) {
                    precision = block.add(entry.limit as u32 as usize).cast::<i32>().read();
                }
                text = Input::c(block.add(entry.offset.into()).cast::<Pointer>().read().0);
                limit = limit.min(precision as u32);
                wide = entry.flags.contains(StringFlags::WIDE);
            }
        }
        if text.start.is_null() {
            text.len = 0;
        } else if wide {
            // SAFETY: `new`'s promise: a wide string ends at a NUL or at its precision.
            text.len = unsafe { wide_len(text.start.cast(), limit) };
        } else if text.len == Input::TO_NUL {
            // SAFETY: `new`'s promise: a string ends at a NUL or at its precision.
            text.len = unsafe { string_len(text.start, limit) };
        }
        text
    }

    #[inline(always)]
    fn next_word(&mut self) -> u32 {
        if self.rest.len > 0 {
            // SAFETY: `input` found this many bytes there.
            let word = unsafe { read_word(self.rest.start, self.rest.len) };
            self.rest.start = self.rest.start.wrapping_add(4);
            self.rest.len = self.rest.len.saturating_sub(4);
            return word;
        }
        self.next += 1;
        match (self.next - 1).checked_sub(self.scalars()) {
            None => self.scalar(self.next - 1),
            // Another thread has shortened a string since it was counted.
            Some(index) if index >= self.inputs() => 0,
            Some(index) => {
                self.rest = self.input(index);
                if self.rest.start.is_null() {
                    NULL_INPUT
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

impl Source for RequestWords {
    const WORDS: Option<u32> = None;

    #[inline(always)]
    fn count(&self) -> u32 {
        let (mut words, mut index) = (self.scalars(), 0);
        while index < self.inputs() && words <= MAX_LANE_WORDS {
            words += 1 + self.input(index).len.div_ceil(4);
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
