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
use crate::errno::report;
use crate::request::{Answer, Input, Output, Request};
use crate::stream;

/// # Safety
/// The request's pointers are as its operation needs them.
#[inline(always)]
pub unsafe fn call(mut request: Request) -> Answer {
    // SAFETY: the caller's promise, and the first input of these operations is the format.
    unsafe {
        if !request.op.has_varargs() {
            return with_plan(request, Plan::EMPTY);
        }
        let format = request.inputs[0].start;
        #[cfg(feature = "buffered-printf")]
        if !host_answers() && !format.is_null() {
            let mut entries = plan::local::Entries::new();
            let text = request.inputs[0].bytes(u32::MAX);
            if let Some(plan) = plan::local::plan(text, &mut entries) {
                request.inputs[0] = Input::counted(format, text.len());
                return with_plan(request, plan);
            }
        }
        let (answer, len) = plan_of(format);
        if answer == FAILED {
            return Answer::failed(len);
        }
        request.inputs[0].len = len;
        with_plan(request, Plan::from_answer(answer))
    }
}

/// # Safety
/// As for [`call`]. If the request has a format, that has been measured, and `plan` is its plan.
#[inline(always)]
unsafe fn with_plan(request: Request, plan: Plan) -> Answer {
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
            Op::Print => Answer::of(print(stream, one, other.start, plan).into()),
            _ => any(op, stream, first, second, third, one, other, output, plan),
        }
    }
}

#[inline(always)]
fn host_answers() -> bool {
    client::attachment().mailboxes != 0
}

// The copies of `converse` call nothing and take the request field by field, so they need no stack.
// On amdgcn rustc ignores `inline(never)`; the other two attributes keep them out of line.

/// The host's answer for a format, which is asked for if it is new, and the format's length. Or else
/// [`FAILED`] and an error number.
#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn plan_of(format: *const u8) -> (i64, u32) {
    let (mut hash, mut len, mut known) = (0, 0, FAILED);
    if !format.is_null() {
        // SAFETY: the format is a C string.
        (hash, len) = unsafe { plan::hash(format) };
        known = plan::recall(hash);
    }
    if known != FAILED {
        return (known, len);
    }
    let request = Request::new(Op::Plan).input(0, Input { start: format, len });
    // SAFETY: the format has that length.
    let Answer { value, error, .. } = unsafe { converse(request, Plan::EMPTY) };
    if value == FAILED {
        return (FAILED, error);
    }
    plan::remember(hash, value);
    (value, len)
}

/// `printf`'s own copy, which has fewer values to keep in registers.
#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn print(stream: u32, format: Input, block: *const u8, plan: Plan) -> i32 {
    let request = Request::on(stream::from_handle(stream), Op::Print);
    let request = request.input(0, format).input(1, Input::counted(block, 0));
    // SAFETY: as for `with_plan`.
    unsafe { converse(request, plan) }.value as i32
}

/// What the builder calls in place of a `printf` or `fprintf` with a literal format, whose result is
/// used. It has made the plan itself, and inlines this.
///
/// # Safety
/// `format` has `len` bytes. `block` has `words` words as it needs them, and `strings` has `count`
/// entries, which describe the block's strings.
#[cfg(not(all(target_arch = "nvptx64", feature = "cuda-vprintf")))]
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_planned_print(
    format: *const u8,
    len: u32,
    stream: crate::Stream,
    block: *const u8,
    words: u32,
    strings: *const wavelibc_wire::plan::PlanEntry,
    count: u32,
) -> i32 {
    let (stream, format) = (stream::handle(stream), Input { start: format, len });
    let plan = Plan::new(4 * words, strings, count as u16);
    // The operation, the stream, the block's length and the lane's own.
    let stride = 4 + format.words() + words;
    let is_short = count == 0 && super::record::is_one_piece(stride * crate::arch::wave_size());
    // SAFETY: the caller's promise.
    unsafe {
        match is_short {
            true => short_print(stream, format, block, 4 * words),
            false => print(stream, format, block, plan),
        }
    }
}

/// # Safety
/// As for [`print`], with no strings. A full wave of such calls makes a record of one piece.
#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn short_print(stream: u32, format: Input, block: *const u8, block_len: u32) -> i32 {
    let request = Request::on(stream::from_handle(stream), Op::Print);
    let request = request.input(0, format).input(1, Input::counted(block, 0));
    let plan = Plan::new(block_len, core::ptr::null(), 0);
    // SAFETY: the caller's promise.
    unsafe {
        converse_by(
            request,
            plan,
            #[inline(always)]
            |record, words| words.print_in_one_piece(record),
        )
    }
    .value as i32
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
    plan: Plan,
) -> Answer {
    // SAFETY: as for `with_plan`, and an input that the operation lacks is null.
    unsafe {
        let request = Request {
            op,
            stream: stream::from_handle(stream),
            numbers: [first, second, third],
            inputs: [one.measured(), other.measured()],
            output,
        };
        converse(request, plan)
    }
}

/// Makes the call, and fetches the rest of a long reply. The inputs have been measured.
#[inline(always)]
unsafe fn converse(request: Request, plan: Plan) -> Answer {
    // SAFETY: the caller's promise.
    unsafe {
        converse_by(
            request,
            plan,
            #[inline(always)]
            |record, words| record.send(words),
        )
    }
}

/// The same, where `send` sends each step's record.
#[inline(always)]
unsafe fn converse_by(
    request: Request,
    plan: Plan,
    send: impl Fn(&Record, RequestWords) -> Option<u64>,
) -> Answer {
    let (op, wave) = (request.op, Wave::arrived());
    // The compiler may merge calls, so the lanes can have different operations.
    let waits = host_answers() && wave.ballot(op.waits()) != 0;
    let mailbox = match waits {
        true => Mailboxes::claim(wave, wave.ballot(op.blocks()) != 0),
        false => NO_MAILBOX,
    };
    let mut result = Answer::failed(errno::ENOTCONN);
    // How much of the reply has arrived.
    let mut fetched = 0;
    let (mut group, mut talking) = (wave, true);
    // The lanes may need different numbers of steps, but they leave the loop together.
    loop {
        if talking {
            let (mut step, mut plan) = (request, plan);
            if op.has_output() && fetched > 0 {
                (step.op, step.numbers[0], plan) = (Op::Fetch, fetched, Plan::EMPTY);
            }
            let record = Record::new(group, key(REQUEST_SITE, mailbox));
            // SAFETY: the caller's promise.
            let sent = send(&record, unsafe { RequestWords::new(step, plan) });
            talking = false;
            result = match sent {
                Some(_) if !waits && step.op.needs_answer() => Answer::failed(errno::ENOSYS),
                Some(_) if !waits => Answer::of(0),
                Some(end) if mailbox::await_answer(group, &Mailboxes, mailbox, end) => {
                    // SAFETY: the wave holds the mailbox, and has acquired the host's answer.
                    unsafe { read(mailbox, request, &mut fetched, &mut talking) }
                }
                _ => Answer::failed(errno::ENOTCONN),
            };
        }
        // Where no operation has output, this leaves no loop.
        group = Wave(wave.ballot(op.has_output() && talking));
        if group.0 == 0 {
            break;
        }
    }
    if waits {
        mailbox::release(wave, &Mailboxes, mailbox);
    }
    report(result.error);
    result
}

/// Takes this lane's answer, adds the part that it brings to the `fetched` bytes of the output, and
/// sets `more` if another is to come.
///
/// # Safety
/// The wave holds the mailbox, and has acquired the host's answer.
#[inline(always)]
unsafe fn read(mailbox: u32, request: Request, fetched: &mut u32, more: &mut bool) -> Answer {
    let answer = Mailboxes::answer(mailbox);
    // SAFETY: the caller's promise, and the host keeps a part until the lane's next request.
    unsafe {
        let (value, error) = ((*answer).value, (*answer).error);
        if request.op.has_output() && error == 0 {
            let wanted = (*answer).reply_len.min(request.output.room);
            let count = (*answer).part_len.min(wanted.saturating_sub(*fetched));
            let to = request.output.start.add(*fetched as usize);
            copy(Mailboxes::at((*answer).part_offset), to, count);
            *fetched += count;
            *more = count > 0 && *fetched < wanted;
        }
        Answer {
            value,
            error,
            len: *fetched,
        }
    }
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
