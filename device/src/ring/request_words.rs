//! One lane's request as words.

use wavelibc_wire::call::NULL_INPUT;
use wavelibc_wire::record::MAX_LANE_WORDS;

use super::inputs::Inputs;
use super::plan::Plan;
use super::record::Record;
use super::words::{MAX_SCAN, Room, Source, Window, append};
use crate::payload::Words;
use crate::request::{Input, Request, string_len};

pub struct RequestWords {
    request: Request,
    inputs: Inputs,
}

impl Input {
    /// The same with its length, which is 0 for a null pointer.
    ///
    /// # Safety
    /// If it has no length yet, it is a C string or null.
    #[inline(always)]
    pub unsafe fn measured(self) -> Self {
        let len = match self.len {
            _ if self.start.is_null() => 0,
            // SAFETY: the caller's promise.
            Self::TO_NUL => unsafe { string_len(self.start, MAX_SCAN) },
            len => len,
        };
        Self { len, ..self }
    }

    /// What stands before its bytes.
    #[inline(always)]
    pub fn length_word(self) -> u32 {
        if self.start.is_null() {
            NULL_INPUT
        } else {
            self.len
        }
    }

    /// Of one that has been measured, with the word for its length.
    #[inline(always)]
    pub fn words(self) -> u32 {
        self.len.wrapping_add(7) / 4
    }
}

impl RequestWords {
    /// # Safety
    /// The request's pointers are as its operation and `plan` need them, and its inputs have been
    /// measured. An operation with no `va_list` has the empty plan.
    #[inline(always)]
    pub unsafe fn new(mut request: Request, plan: Plan) -> Self {
        let block = &mut request.inputs[1];
        if request.op.has_varargs() {
            block.len = plan.block_len();
        }
        Self {
            // SAFETY: the caller's promise.
            inputs: unsafe { Inputs::new(request.inputs, plan) },
            request,
        }
    }

    /// The fast path for a print with no strings.
    ///
    /// # Safety
    /// The wave's requests make a record of one piece.
    #[inline(always)]
    pub unsafe fn print_in_one_piece(&self, record: &Record) -> Option<u64> {
        let Request {
            op,
            stream,
            inputs: [format, block],
            ..
        } = self.request;
        let words = self.scalars() + format.words() + block.words();
        record.send_uneven(
            words,
            record.wave.prefix_sum(words + 1),
            // SAFETY: there is room for these words, and the inputs have been measured.
            #[inline(always)]
            |to| unsafe {
                to.cast::<[u32; 2]>()
                    .write([op.code(), crate::stream::handle(stream)]);
                append(append(to.add(2), Some(format)), Some(block));
            },
        )
    }

    /// The words before the inputs.
    #[inline(always)]
    fn scalars(&self) -> u32 {
        let op = self.request.op;
        1 + u32::from(op.has_output()) + u32::from(op.has_stream()) + op.numbers()
    }
}

impl Source for RequestWords {
    const WORDS: Option<u32> = None;

    #[inline(always)]
    fn count(&self) -> u32 {
        let Request { op, inputs, .. } = self.request;
        let first = if op.inputs() > 0 {
            inputs[0].words()
        } else {
            0
        };
        let second = if op.inputs() > 1 {
            inputs[1].words()
        } else {
            0
        };
        // Without its inputs it still tells the host which stream has lost a call.
        match self.inputs.add_strings(self.scalars() + first + second) {
            words @ ..=MAX_LANE_WORDS => words,
            _ => self.scalars(),
        }
    }

    #[inline(always)]
    unsafe fn write(&mut self, first: u32, count: u32, to: *mut u32) {
        let Request { op, numbers, .. } = self.request;
        // SAFETY: the caller has room for `count` words.
        let mut head = unsafe { Window::new(first, count, to) };
        let mut word_if = |wanted: bool, word: u32| {
            if wanted {
                head.word(word);
            }
        };
        word_if(true, op.code());
        word_if(op.has_output(), self.request.output.room);
        word_if(op.has_stream(), crate::stream::handle(self.request.stream));
        word_if(op.numbers() > 0, numbers[0]);
        word_if(op.numbers() > 1, numbers[1]);
        word_if(op.numbers() > 2, numbers[2]);
        word_if(op.inputs() > 0, self.request.inputs[0].length_word());
        let taken = (self.scalars() + u32::from(op.inputs() > 0)).saturating_sub(first);
        if taken < count {
            // SAFETY: this is the rest of the caller's room.
            let mut room = unsafe { Room::new(to.add(taken as usize), count - taken) };
            self.inputs.write(&mut room);
        }
    }
}
