//! The transport of the `llvm-rpc` feature: calls go to the libc server in LLVM's offload runtime.
//!
//! LLVM calls the protocol unstable. This speaks to release 22, or with the feature `llvm-rpc-23` to 23.

mod arguments;
mod block;
#[cfg(feature = "llvm-rpc-23")]
mod doorbell;
mod files;
mod port;
mod print;
mod rust_call;
mod translate;

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64};

use wavelibc_wire::call::{FAILED, Op, errno};
use wavelibc_wire::panic::Reason;
use wavelibc_wire::ring::writer::Lanes;

use self::arguments::Encoding;
use self::files::using;
use self::port::{Opcode, Port};
use self::print::print;
use crate::arch::{self, Wave};
use crate::errno::report;
use crate::payload::Payload;
use crate::request::{Answer, Ending, Input, Request};
use crate::transport::Transport;
use crate::{Stream, stderr, stdout};

#[cfg(not(target_arch = "amdgpu"))]
compile_error!("wavelibc's `llvm-rpc` feature supports only amdgcn");

/// A longer string is not looked at further; no call may print that much.
const MAX_SCAN: u32 = i32::MAX as u32;

/// Talks to the libc server in LLVM's offload runtime.
pub struct LlvmRpc;

impl Transport for LlvmRpc {
    type Format = &'static [u8];

    const WIDENS_FLOATS: bool = true;

    #[inline(always)]
    fn print(format: Self::Format, stream: Stream, arguments: &impl Payload) {
        block::with_block(arguments, |block| {
            // SAFETY: the macro has checked the arguments against the format, and their strings are
            // borrowed.
            let call = || unsafe { print(stream, format, block, Encoding::Macro) }.into();
            using(stream, call);
        });
    }

    #[inline(always)]
    unsafe fn call(request: Request) -> Answer {
        let Request {
            op,
            stream,
            numbers: [number, ..],
            inputs: [text, other],
            ..
        } = request;
        // SAFETY: the caller's promise.
        let value = unsafe {
            match op {
                Op::Print | Op::Write | Op::Open if text.start.is_null() => FAILED,
                Op::Print => {
                    print(stream, text.bytes(MAX_SCAN), other.start, Encoding::Varargs).into()
                }
                Op::Write => write(stream, text.bytes(MAX_SCAN), number == 1),
                Op::Open => open(text, other),
                Op::Flush if number == 1 => control(Opcode::Flush, 0),
                // The host program still needs its own standard streams.
                Op::Close if !is_file(stream) => on_stream(Opcode::Flush, stream),
                Op::Flush => on_stream(Opcode::Flush, stream),
                Op::Close => files::close(stream),
                Op::Error => on_stream(Opcode::Error, stream),
                Op::ClearError => on_stream(Opcode::ClearError, stream),
                _ => {
                    refuse(op.code(), op.caller());
                    report(errno::ENOSYS);
                    return Answer::failed(errno::ENOSYS);
                }
            }
        };
        // The server sends no error number.
        match value {
            FAILED => {
                report(errno::EIO);
                Answer::failed(errno::EIO)
            }
            value => Answer::of(value),
        }
    }

    #[inline(always)]
    fn tell(op: Op, number: u64) {
        let (block, thread) = (arch::block_id(), arch::thread_id());
        match op {
            Op::HeapFull => crate::fprintf!(
                stderr(),
                "wavelibc: the heap has no room for %lu bytes: under LLVM's server it has 16 MiB\n",
                number
            ),
            _ => crate::fprintf!(
                stderr(),
                "wavelibc: block %v3hlu thread %v3hlu freed %#lx, which is no block in use\n",
                block,
                thread,
                number
            ),
        }
    }

    #[inline(always)]
    fn using(stream: Stream, call: impl FnOnce() -> i64) -> i64 {
        using(stream, call)
    }

    #[inline(always)]
    fn end(ending: Ending) -> ! {
        end(ending)
    }
}

/// Says once for each operation that the server lacks it.
#[cold]
#[optimize(size)]
fn refuse(code: u32, caller: &str) {
    static REFUSED: AtomicU64 = AtomicU64::new(0);
    let bit = 1 << (code % u64::BITS);
    if REFUSED.fetch_or(bit, Relaxed) & bit == 0 {
        crate::fprintf!(
            stderr(),
            "wavelibc: LLVM's server cannot serve %s\n",
            caller
        );
    }
}

/// Whether `stream` can be a pointer from the host's `fopen`, which is aligned and not in the first page.
#[inline(always)]
fn is_file(stream: Stream) -> bool {
    stream.addr() >= 4096 && stream.addr().is_multiple_of(8)
}

/// The one of `[for stdout, for stderr, for a file]` that `stream` needs.
#[inline(always)]
fn select<T>(stream: Stream, [out, error, file]: [T; 3]) -> Option<T> {
    if stream == stdout() {
        Some(out)
    } else if stream == stderr() {
        Some(error)
    } else {
        is_file(stream).then_some(file)
    }
}

#[cold]
#[inline(never)]
#[optimize(size)]
fn write(stream: Stream, text: &[u8], newline: bool) -> i64 {
    let out = if newline {
        Opcode::WriteLine
    } else {
        Opcode::WriteOut
    };
    let Some(opcode) = select(stream, [out, Opcode::WriteError, Opcode::WriteFile]) else {
        return FAILED;
    };
    let written = Port::converse(
        opcode,
        0,
        #[inline(always)]
        |port| {
            if port.opcode() == Opcode::WriteFile {
                port.send_word(stream.addr() as u64);
            }
            port.send_run(|window| window.put(text));
            port.answer(0)
        },
    );
    written
        .filter(|&len| len == text.len() as u64 + u64::from(newline))
        .map_or(FAILED, |len| len as i64)
}

/// # Safety
/// `path` is a C string, and so is `mode` unless it is null.
#[inline(always)]
unsafe fn open(path: Input, mode: Input) -> i64 {
    if mode.start.is_null() {
        return FAILED;
    }
    // SAFETY: the caller's promise.
    let (path, mode) = unsafe { (path.bytes(MAX_SCAN), mode.bytes(MAX_SCAN)) };
    // The mode travels in one word, with its NUL.
    if mode.len() >= 8 {
        return FAILED;
    }
    let file = Port::converse(
        Opcode::Open,
        0,
        #[inline(always)]
        |port| {
            port.send_run(|window| {
                window.put(path);
                window.put(b"\0");
            });
            port.send_word(
                mode.iter()
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            );
            port.answer(0)
        },
    );
    file.filter(|&file| file != 0).map_or(FAILED, files::add)
}

#[inline(always)]
fn on_stream(opcode: Opcode, stream: Stream) -> i64 {
    // The server finds its own standard streams by the two low bits.
    let word = select(stream, [2, 3, stream.addr() as u64]);
    word.map_or(FAILED, |word| using(stream, || control(opcode, word)))
}

/// Sends one word and returns the `int` that comes back.
#[cold]
#[inline(never)]
fn control(opcode: Opcode, word: u64) -> i64 {
    let answer = Port::converse(
        opcode,
        0,
        #[inline(always)]
        |port| {
            if matches!(port.opcode(), Opcode::Exit | Opcode::Abort) {
                // The server acknowledges these before it reads the status.
                port.send_word(0);
            }
            port.send_word(word);
            port.answer(0)
        },
    );
    answer.map_or(FAILED, |answer| (answer as i32).into())
}

/// Reports why the kernel ends, then has the server end the host's process.
#[cold]
fn end(ending: Ending) -> ! {
    static ENDING: AtomicBool = AtomicBool::new(false);
    if !port::is_served() {
        arch::trap();
    }
    if Wave::arrived().is_leader() && !ENDING.swap(true, Relaxed) {
        report_ending(&ending);
        // Neither of the server's ways to end flushes the host's streams.
        control(Opcode::Flush, 0);
        control(
            if ending.op == Op::Exit {
                Opcode::Exit
            } else {
                Opcode::Abort
            },
            ending.number.into(),
        );
    }
    // A trap could end the process before the first thread's report is out.
    loop {
        arch::nap();
    }
}

#[inline(always)]
fn report_ending(ending: &Ending) {
    let (block, thread) = (arch::block_id(), arch::thread_id());
    let Ending {
        op,
        number: line,
        column,
        texts: [file, text, function],
        reason,
    } = *ending;
    let (reason, numbers) = reason.unwrap_or((Reason::Literal, [0; 2]));
    let [before, between, after] = reason.words();
    // With a precision of 0, a zero prints nothing.
    let (digits, [first, second]) = match reason.has_numbers() {
        true => (1, numbers),
        false => (0, [0; 2]),
    };
    match op {
        Op::Panic => crate::fprintf!(
            stderr(),
            "wavelibc: block %v3hlu thread %v3hlu panicked at %s:%u:%u%s%s%s%.*lu%s%.*lu%s\n",
            block,
            thread,
            file,
            line,
            column,
            if text.is_empty() && before.is_empty() {
                ""
            } else {
                ": "
            },
            text,
            before,
            digits,
            first,
            between,
            digits,
            second,
            after
        ),
        Op::Assert => crate::fprintf!(
            stderr(),
            "wavelibc: block %v3hlu thread %v3hlu aborted at %s:%u in %s: assertion `%s` failed\n",
            block,
            thread,
            file,
            line,
            function,
            text
        ),
        Op::StackOverflow => crate::fprintf!(
            stderr(),
            "wavelibc: block %v3hlu thread %v3hlu had a stack overflow: its %u bytes are too few (see LIBOMPTARGET_STACK_SIZE)\n",
            block,
            thread,
            line
        ),
        Op::Fail => crate::fprintf!(
            stderr(),
            "wavelibc: block %v3hlu thread %v3hlu %s%s%s%s\n",
            block,
            thread,
            file,
            text,
            if function.is_empty() { "" } else { ": " },
            function
        ),
        Op::Abort => crate::fprintf!(
            stderr(),
            "wavelibc: block %v3hlu thread %v3hlu called abort\n",
            block,
            thread
        ),
        _ => {}
    }
}
