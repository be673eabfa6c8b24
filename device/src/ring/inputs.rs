//! A request's inputs: its own, and then the strings that a C format's arguments point to.

use wavelibc_wire::plan::StringFlags;
use wavelibc_wire::record::MAX_LANE_WORDS;

use super::plan::Plan;
use super::words::{MAX_SCAN, Room};
use crate::request::{Input, string_len};

/// It keeps its place between pieces, since finding the length of a long string again for each
/// piece would take quadratic time.
pub struct Inputs {
    /// The second input, which is the block that points to any strings.
    second: Input,
    plan: Plan,
    /// What comes next: 0 for the second input, and from 1 on the strings.
    next: u32,
    /// What is left of the current one.
    rest: Input,
}

/// A pointer in a block, where amdgcn aligns it to 4 bytes only.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Pointer(*const u8);

impl Inputs {
    /// All that follows the first input's length.
    ///
    /// # Safety
    /// Both have been measured. `plan` describes the second, whose strings end at a NUL or at their
    /// precision.
    #[inline(always)]
    pub unsafe fn new([first, second]: [Input; 2], plan: Plan) -> Self {
        Self {
            second,
            plan,
            next: 0,
            rest: first,
        }
    }

    /// The block without its length, and then the strings.
    ///
    /// # Safety
    /// As for [`Self::new`].
    #[inline(always)]
    pub unsafe fn of_block(start: *const u8, plan: Plan) -> Self {
        let len = plan.block_len();
        Self {
            second: Input { start, len },
            plan,
            next: 1,
            rest: Input { start, len },
        }
    }

    /// One of the block's strings, measured, if it has that many.
    #[inline(always)]
    pub fn string_at(&self, index: u32) -> Option<Input> {
        if index < self.plan.count() {
            Some(self.string(index))
        } else {
            None
        }
    }

    #[inline(always)]
    fn string(&self, index: u32) -> Input {
        let block = self.second.start;
        // SAFETY: `new`'s promise, and the plan has this entry.
        unsafe {
            let entry = self.plan.strings.add(index as usize).read();
            let Pointer(start) = block.add(entry.offset.into()).cast::<Pointer>().read();
            let mut limit = entry.limit as u32;
            if entry.flags.contains(StringFlags::INDIRECT) {
                limit = block.add(limit as usize).cast::<u32>().read();
            }
            // A negative precision is above every limit.
            let limit = if start.is_null() {
                0
            } else {
                limit.min(MAX_SCAN)
            };
            let len = match entry.flags.contains(StringFlags::WIDE) {
                true => wide_len(start.cast(), limit),
                false => string_len(start, limit),
            };
            Input { start, len }
        }
    }

    /// Adds the strings' words to `words`, until those are too many.
    #[inline(always)]
    pub fn add_strings(&self, mut words: u32) -> u32 {
        if self.plan.count() == 0 {
            return words;
        }
        let mut index = 0;
        loop {
            words += self.string(index).words();
            index += 1;
            if (index == self.plan.count()) | (words > MAX_LANE_WORDS) {
                return words;
            }
        }
    }

    /// Fills `room` with the next words.
    #[inline(always)]
    pub fn write(&mut self, room: &mut Room) {
        loop {
            // SAFETY: each input has been measured.
            unsafe { room.fill_from(&mut self.rest) };
            if !room.is_full() {
                self.rest = self.second;
                match self.next.checked_sub(1) {
                    Some(index) if index < self.plan.count() => self.rest = self.string(index),
                    // Another thread has shortened a string since it was counted.
                    Some(_) => self.rest.len = 0,
                    None => {}
                }
                self.next += 1;
                room.push(self.rest.length_word());
            }
            if room.is_full() {
                return;
            }
        }
    }
}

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
