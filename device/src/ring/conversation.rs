//! A host call: the requests that it takes, and their answers.

use wavelibc_wire::call::{FAILED, Op, errno};
use wavelibc_wire::mailbox::{self, NO_MAILBOX, PART_ALIGNMENT};
use wavelibc_wire::record::{REQUEST_SITE, key};

use super::client;
use super::mailbox::Mailboxes;
use super::plan::{self, Plan};
use super::record::Record;
use super::request_words::RequestWords;
use crate::arch::Wave;
use crate::request::{Answer, Input, Output, Request};
use crate::{hooks, stream};

/// # Safety
/// The request's pointers are as its operation needs them.
#[inline(always)]
pub unsafe fn call(request: Request) -> Answer {
    let Request {
        op,
        numbers: [first, second, third],
        inputs: [one, other],
        output,
        ..
    } = request;
    let stream = stream::handle(request.stream);
    // SAFETY: the caller's promise.
    unsafe {
        match op {
            Op::Print => Answer::of(print(stream, one.start, other.start)),
            _ => any(op, stream, first, second, third, one, other, output),
        }
    }
}

// The two copies of `converse` call nothing and take the request field by field, so they need no
// stack. On amdgcn rustc ignores `inline(never)`; the other two attributes keep them out of line.

/// `printf`'s own copy, which has fewer values to keep in registers.
#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn print(stream: u32, format: *const u8, block: *const u8) -> i64 {
    let request = Request::new(Op::Print).stream(stream::from_handle(stream));
    // SAFETY: as for `call`.
    let answer = unsafe { converse(request.varargs(format.cast(), block)) };
    hooks::error(answer.error);
    (answer.value as i32).into()
}

#[cold]
#[inline(never)]
#[optimize(size)]
#[allow(
    clippy::too_many_arguments,
    reason = "a structure would go by the stack"
)]
unsafe fn any(
    op: Op,
    stream: u32,
    first: u32,
    second: u32,
    third: u32,
    one: Input,
    other: Input,
    output: Output,
) -> Answer {
    // SAFETY: as for `call`.
    let answer = unsafe {
        converse(Request {
            op,
            stream: stream::from_handle(stream),
            numbers: [first, second, third],
            inputs: [one, other],
            output,
        })
    };
    hooks::error(answer.error);
    answer
}

/// Asks for the format's plan if it is new, makes the call, and fetches the rest of a long reply.
#[inline(always)]
unsafe fn converse(request: Request) -> Answer {
    let (op, format) = (request.op, request.inputs[0].start);
    let wave = Wave::arrived();
    let host_answers = wave.uniform(client::attachment().mailboxes) != 0;

    let mut planning = op.has_varargs();
    let mut plan = Plan::EMPTY;
    if planning && host_answers && !format.is_null() {
        // SAFETY: the format is a C string.
        let answer = plan::recall(unsafe { plan::hash(format) });
        if answer != FAILED {
            (planning, plan) = (false, Plan::from_answer(answer));
        }
    }
    #[cfg(feature = "buffered-printf")]
    let mut entries = plan::local::Entries::new();
    #[cfg(feature = "buffered-printf")]
    if planning && !host_answers && !format.is_null() {
        // SAFETY: the format is a C string.
        let format = unsafe { request.inputs[0].bytes(u32::MAX) };
        if let Some(local) = plan::local::plan(format, &mut entries) {
            (planning, plan) = (false, local);
        }
    }

    // The compiler may merge calls, so the lanes can have different operations.
    let waits = host_answers && wave.ballot(op.waits()) != 0;
    let mailbox = match waits {
        true => Mailboxes::claim(wave, wave.ballot(op.blocks()) != 0),
        false => NO_MAILBOX,
    };
    let mut result = Answer::failed(errno::ENOTCONN);
    // How much of the reply has arrived.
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
        let mut step = request;
        if planning {
            step.op = Op::Plan;
        } else if op.has_output() && fetched > 0 {
            (step.op, step.numbers[0]) = (Op::Fetch, fetched);
        }
        let record = Record::new(group, key(REQUEST_SITE, mailbox));
        // SAFETY: the caller's promise, and the plan is that of the format.
        let sent = record.send(unsafe { RequestWords::new(step, plan) });
        result = Answer::failed(errno::ENOTCONN);
        let Some(end) = sent else { continue };
        if !waits {
            result = match step.op.needs_answer() {
                true => Answer::failed(errno::ENOSYS),
                false => Answer::of(0),
            };
            continue;
        }
        if !mailbox::await_answer(group, &Mailboxes, mailbox, end) {
            continue;
        }
        let answer = Mailboxes::answer(mailbox);
        // SAFETY: the wave holds the mailbox, and has acquired the host's answer.
        let (value, error) = unsafe { ((*answer).value, (*answer).error) };
        if planning && value != FAILED {
            // SAFETY: the host has planned the format, so it is a C string.
            plan::remember(unsafe { plan::hash(format) }, value);
            (planning, plan, talking) = (false, Plan::from_answer(value), true);
            continue;
        }
        if op.has_output() && error == 0 {
            // SAFETY: as above, and the host keeps a part until the lane's next request.
            unsafe {
                let wanted = (*answer).reply_len.min(request.output.room);
                let count = (*answer).part_len.min(wanted.saturating_sub(fetched));
                let to = request.output.start.add(fetched as usize);
                copy(Mailboxes::at((*answer).part_offset), to, count);
                fetched += count;
                talking = count > 0 && fetched < wanted;
            }
        }
        result = Answer {
            value,
            error,
            len: fetched,
        };
    }
    if waits {
        mailbox::release(wave, &Mailboxes, mailbox);
    }
    result
}

/// Reads 16 bytes at a time, since each read may cross the bus.
///
/// # Safety
/// `from` is a part of a reply with `count` bytes, and `to` has room for them.
#[inline(always)]
unsafe fn copy(mut from: *const u128, mut to: *mut u8, mut count: u32) {
    // SAFETY: the caller's promise, and a part may be read up to the next multiple of 16.
    unsafe {
        while count >= PART_ALIGNMENT {
            to.cast::<u128>().write_unaligned(from.read());
            (from, to, count) = (from.add(1), to.add(16), count - PART_ALIGNMENT);
        }
        let mut last = if count > 0 { from.read() } else { 0 };
        while count > 0 {
            to.write(last as u8);
            (last, to, count) = (last >> 8, to.add(1), count - 1);
        }
    }
}
