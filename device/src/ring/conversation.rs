//! A C call: the requests that it takes, and their answers.

use wavelibc_wire::call::{FAILED, NO_MAILBOX, Op, SLOT_TEXT_BYTES};
use wavelibc_wire::record::{REQUEST_SITE, key};
use wavelibc_wire::ring::writer;

use super::message::Message;
use super::plan::{self, Plan};
use super::record::Record;
use super::{client, mailbox};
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
    unsafe {
        match op {
            Op::Print => print(crate::stream::handle(target), text.start, extra),
            _ => any(op, target, number, text.start, text.len, extra),
        }
    }
}

// The two copies of `converse` call nothing and take the request field by field, so they need no
// stack. On amdgcn rustc ignores `inline(never)`; `cold` keeps them out of line.

/// `printf`'s own copy, which has fewer values to keep in registers.
#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn print(stream: u32, format: *const u8, extra: *const u8) -> i64 {
    let request = Request::new(Op::Print, crate::stream::from_handle(stream));
    // SAFETY: as for `call`.
    unsafe {
        converse(Request {
            text: Text::c(format.cast()),
            extra,
            ..request
        })
    }
}

#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn any(
    op: Op,
    target: Stream,
    number: u32,
    start: *const u8,
    len: u32,
    extra: *const u8,
) -> i64 {
    // SAFETY: as for `call`.
    unsafe {
        converse(Request {
            op,
            target,
            number,
            text: Text { start, len },
            extra,
        })
    }
}

#[inline(always)]
unsafe fn converse(request: Request) -> i64 {
    let Request {
        op,
        text: Text { start: format, .. },
        ..
    } = request;
    let wave = Wave::arrived();
    let answers = wave.uniform(client::attachment().mailboxes) != 0;

    let mut planning = matches!(op, Op::Print | Op::Format);
    let mut plan = Plan::EMPTY;
    if planning && answers && !format.is_null() {
        // SAFETY: the format is a C string.
        let answer = plan::recall(unsafe { plan::hash(format) });
        if answer != FAILED {
            (planning, plan) = (false, Plan::from_answer(answer));
        }
    }
    #[cfg(feature = "buffered-printf")]
    let mut entries = plan::local::Entries::new();
    #[cfg(feature = "buffered-printf")]
    if planning && !answers && !format.is_null() {
        // SAFETY: the format is a C string.
        let format = unsafe {
            core::slice::from_raw_parts(format, crate::c::string_len(format, u32::MAX) as usize)
        };
        if let Some(local) = plan::local::plan(format, &mut entries) {
            (planning, plan) = (false, local);
        }
    }

    let mailbox = if answers {
        mailbox::claim(wave)
    } else {
        NO_MAILBOX
    };
    let mut result = FAILED as i32;
    // How much of `snprintf`'s text has arrived.
    let mut fetched = 0;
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
        let step = match op {
            _ if planning => Request {
                op: Op::Plan,
                ..request
            },
            Op::Format if fetched > 0 => Request {
                op: Op::Fetch,
                number: fetched,
                ..request
            },
            _ => request,
        };
        let record = Record::new(group, key(REQUEST_SITE, mailbox));
        // SAFETY: the caller's promise, and the plan is that of the format.
        let sent = record.send(unsafe { Message::new(step, plan) });
        result = FAILED as i32;
        let Some(end) = sent else { continue };
        if !answers {
            if matches!(step.op, Op::Print | Op::Write | Op::Flush) {
                result = 0;
            }
            continue;
        }
        if !writer::await_answer(group, &record.ring, end) {
            continue;
        }
        let slot = mailbox::slot(mailbox);
        // SAFETY: the wave holds the mailbox, and has acquired the host's answer.
        let answer = unsafe { slot.read() };
        if planning && answer != FAILED {
            // SAFETY: the host has planned the format, so it is a C string.
            plan::remember(unsafe { plan::hash(format) }, answer);
            (planning, plan, talking) = (false, Plan::from_answer(answer), true);
            continue;
        }
        result = answer as i32;
        if op == Op::Format && answer != FAILED {
            let wanted = request.number.min(answer as u32);
            let count = wanted.saturating_sub(fetched).min(SLOT_TEXT_BYTES);
            let to = request.target.cast::<u8>().wrapping_add(fetched as usize);
            // SAFETY: the slot holds this much text, and the buffer has room for `number` bytes.
            unsafe { copy_bytes(slot.add(1).cast(), to, count) };
            fetched += count;
            talking = fetched < wanted;
        }
    }
    if answers {
        mailbox::release(wave, mailbox);
    }
    result.into()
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
