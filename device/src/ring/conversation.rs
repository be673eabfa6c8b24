//! A C call: the requests that it takes, and their answers.

use wavelibc_wire::call::{FAILED, NO_MAILBOX, Op, SLOT_TEXT_BYTES};
use wavelibc_wire::record::{MAX_LANE_WORDS, REQUEST_SITE, key};
use wavelibc_wire::ring::writer;

use super::client::{self, Ring};
use super::message::Message;
use super::plan::{self, Plan};
use super::{mailbox, record};
use crate::Stream;
use crate::arch::Wave;
use crate::request::{Request, Text};

/// Makes one call and returns the host's answer, or [`FAILED`].
///
/// # Safety
/// The request's pointers are as its operation needs them.
#[inline(always)]
pub unsafe fn call(request: Request) -> i64 {
    let Request {
        op,
        target,
        number,
        text,
        extra,
    } = request;
    // SAFETY: the caller's promise.
    unsafe { converse(op, target, number, text.start, text.len, extra) }
}

/// One copy serves every C function. It calls nothing, and takes the request field by field, so
/// that it needs no stack and few registers. On amdgcn rustc ignores `inline(never)`; `cold` works.
#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn converse(
    op: Op,
    target: Stream,
    number: u32,
    start: *const u8,
    len: u32,
    extra: *const u8,
) -> i64 {
    let mut request = Request {
        op,
        target,
        number,
        text: Text { start, len },
        extra,
    };
    let wave = Wave::arrived();
    let ring = Ring::main();
    let answers = client::attachment().mailboxes != 0;

    // `request.op` is the step that the lane is at, and `op` what it wants in the end.
    let mut plan = Plan::EMPTY;
    #[cfg(feature = "buffered-printf")]
    let mut entries = plan::local::Entries::new();
    if matches!(op, Op::Print | Op::Format) {
        request.op = Op::Plan;
        if answers && !start.is_null() {
            // SAFETY: the format is a C string.
            let answer = plan::recall(unsafe { plan::hash(start) });
            if answer != FAILED {
                (request.op, plan) = (op, Plan::from_answer(answer));
            }
        }
        #[cfg(feature = "buffered-printf")]
        if !answers && !start.is_null() {
            // SAFETY: the format is a C string.
            let format = unsafe { core::ffi::CStr::from_ptr(start.cast()) };
            if let Some(local) = plan::local::plan(format.to_bytes(), &mut entries) {
                (request.op, plan) = (op, local);
            }
        }
    }

    let mailbox = if answers {
        mailbox::claim(wave)
    } else {
        NO_MAILBOX
    };
    let mut result = FAILED;
    let mut talking = true;
    // The lanes may be at different steps, but they leave the loop together.
    loop {
        let group = Wave(wave.ballot(talking));
        if group.0 == 0 {
            break;
        }
        if !talking {
            continue;
        }
        talking = false;
        // SAFETY: the caller's promise, and the plan is that of the format.
        let message = unsafe { Message::new(request, plan) };
        let sent = record::send(
            group,
            &ring,
            key(REQUEST_SITE, mailbox),
            message,
            MAX_LANE_WORDS,
        );
        if !answers {
            if sent.is_some() && matches!(request.op, Op::Print | Op::Write | Op::Flush) {
                result = 0;
            }
            continue;
        }
        if !sent.is_some_and(
            #[inline(always)]
            |end| writer::await_answer(group, &ring, end),
        ) {
            result = FAILED;
            continue;
        }
        let slot = mailbox::slot(mailbox);
        // SAFETY: the wave holds the mailbox, and has acquired the host's answer.
        let answer = unsafe { slot.read() };
        if request.op == Op::Plan && answer != FAILED {
            // SAFETY: the host has planned the format, so it is a C string.
            plan::remember(unsafe { plan::hash(start) }, answer);
            (request.op, plan, talking) = (op, Plan::from_answer(answer), true);
            continue;
        }
        result = answer;
        if op == Op::Format && answer != FAILED {
            let done = if request.op == Op::Fetch {
                request.number
            } else {
                0
            };
            let wanted = number.min(answer as u32);
            let count = wanted.saturating_sub(done).min(SLOT_TEXT_BYTES);
            // SAFETY: the slot holds this much text, and the buffer has room for `number` bytes.
            unsafe {
                copy_bytes(
                    slot.add(1).cast(),
                    target.cast::<u8>().wrapping_add(done as usize),
                    count,
                )
            };
            (request.op, request.number) = (Op::Fetch, done + count);
            talking = request.number < wanted;
        }
    }
    if answers {
        mailbox::release(wave, mailbox);
    }
    result
}

/// Reads a word at a time, since each read may cross the bus.
///
/// # Safety
/// `from` has `count` bytes rounded up to a word, and `to` has room for `count`.
#[inline(always)]
unsafe fn copy_bytes(from: *const u32, to: *mut u8, count: u32) {
    let (mut index, mut word) = (0, 0);
    while index < count {
        // SAFETY: the caller's promise.
        unsafe {
            if index.is_multiple_of(4) {
                word = from.add(index as usize / 4).read();
            }
            to.add(index as usize).write(word as u8);
        }
        word >>= 8;
        index += 1;
    }
}
