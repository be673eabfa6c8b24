//! The transport of the `llvm-rpc` feature: calls go to the libc server in LLVM's offload runtime.
//!
//! [`wavelibc_wire::llvm_rpc::RELEASE`] names the release that it speaks to.

mod arguments;
mod files;
mod port;
mod print;
mod translate;

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::{FAILED, Op};
use wavelibc_wire::ring::writer::Lanes;

pub use self::arguments::Encoding;
pub use self::files::using;
use self::port::{Opcode, Port};
pub use self::print::print;
use crate::arch::{self, Wave};
use crate::c::string_len;
use crate::request::{Ending, Request, Text};
use crate::{Stream, stderr, stdout};

#[cfg(not(target_arch = "amdgpu"))]
compile_error!("wavelibc's `llvm-rpc` feature supports only amdgcn");

/// A longer string is not looked at further; no call may print that much.
const MAX_SCAN: u32 = i32::MAX as u32;

/// Makes one call and returns the host's answer, or [`FAILED`].
///
/// # Safety
/// The request's pointers are as its operation needs them. For output, a stream that looks like a
/// file is one that the host has open.
#[inline(always)]
pub unsafe fn call(request: Request) -> i64 {
    let Request {
        op,
        target,
        number,
        text,
        extra,
    } = request;
    let all_streams = op == Op::Flush && number == 1;
    // SAFETY: the caller's promise.
    unsafe {
        match op {
            Op::Print | Op::Write | Op::Open if text.start.is_null() => FAILED,
            Op::Print => print(target, bytes(text), extra, Encoding::Varargs).into(),
            Op::Write => write(target, bytes(text), number == 1),
            Op::Open => open(text, extra),
            Op::Flush if all_streams => control(Opcode::Flush, 0),
            // The host program still needs its own standard streams.
            Op::Close if !is_file(target) => on_stream(Opcode::Flush, target),
            Op::Flush => on_stream(Opcode::Flush, target),
            Op::Close => files::close(target),
            Op::Error => on_stream(Opcode::Error, target),
            Op::ClearError => on_stream(Opcode::ClearError, target),
            _ => {
                crate::fprintf!(
                    stderr(),
                    "wavelibc: LLVM's server has no snprintf or sprintf\n"
                );
                FAILED
            }
        }
    }
}

/// # Safety
/// `text` is not null, and is readable for as long as the result is used.
#[inline(always)]
unsafe fn bytes<'a>(text: Text) -> &'a [u8] {
    // SAFETY: the caller's promise.
    unsafe {
        let len = if text.len == Text::TO_NUL {
            string_len(text.start, MAX_SCAN)
        } else {
            text.len
        };
        core::slice::from_raw_parts(text.start, len as usize)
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
unsafe fn open(path: Text, mode: *const u8) -> i64 {
    if mode.is_null() {
        return FAILED;
    }
    // SAFETY: the caller's promise.
    let (path, mode) = unsafe { (bytes(path), bytes(Text::c(mode.cast()))) };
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
pub fn end(ending: Ending) -> ! {
    static ENDING: AtomicBool = AtomicBool::new(false);
    if !port::is_served() {
        arch::trap();
    }
    if Wave::arrived().is_leader() && !ENDING.swap(true, Relaxed) {
        report(&ending);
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
fn report(ending: &Ending) {
    let (block, thread) = (arch::block_id(), arch::thread_id());
    let Ending {
        op,
        number: line,
        column,
        texts: [file, text, function],
    } = *ending;
    match op {
        Op::Panic => crate::fprintf!(
            stderr(),
            "wavelibc: block %v3hlu thread %v3hlu panicked at %s:%u:%u%s%s\n",
            block,
            thread,
            file,
            line,
            column,
            if text.is_empty() { "" } else { ": " },
            text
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
        Op::Abort => crate::fprintf!(
            stderr(),
            "wavelibc: block %v3hlu thread %v3hlu called abort\n",
            block,
            thread
        ),
        _ => {}
    }
}
