//! What a host call and a kernel's end ask of a transport.

// The transport that sends nothing reads no field.
#![cfg_attr(feature = "no-print", allow(dead_code))]

use core::ffi::c_char;
use core::ptr::{null, null_mut};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::{FAILED, MAX_NUMBERS, Op};
use wavelibc_wire::panic::Reason;
use wavelibc_wire::record::MAX_LANE_WORDS;

use crate::Stream;

/// Bytes for the host.
#[derive(Clone, Copy)]
pub struct Input {
    pub start: *const u8,
    /// The length, or [`Input::TO_NUL`].
    pub len: u32,
}

impl Input {
    /// Stands for the length of a string that ends at its NUL.
    pub const TO_NUL: u32 = u32::MAX;
    pub const NULL: Self = Self::c(null());

    /// A C string, or a null pointer.
    #[inline(always)]
    pub const fn c(start: *const c_char) -> Self {
        Self {
            start: start.cast(),
            len: Self::TO_NUL,
        }
    }

    /// `len` bytes. A length too large for the field stays too large for a call.
    #[inline(always)]
    pub fn counted<T>(start: *const T, len: usize) -> Self {
        Self {
            start: start.cast(),
            len: len.min(i32::MAX as usize) as u32,
        }
    }

    /// The bytes of a value.
    #[inline(always)]
    pub fn of<T>(value: &T) -> Self {
        Self::counted(value, size_of::<T>())
    }

    /// Of a C string, no more than `limit` bytes.
    ///
    /// # Safety
    /// It is not null, and is readable for as long as the result is used.
    #[inline(always)]
    pub unsafe fn bytes<'a>(self, limit: u32) -> &'a [u8] {
        // SAFETY: the caller's promise.
        unsafe {
            let len = match self.len {
                Self::TO_NUL => string_len(self.start, limit),
                len => len,
            };
            core::slice::from_raw_parts(self.start, len as usize)
        }
    }
}

/// Reads bytes up to a NUL, but no more than `limit` of them.
///
/// # Safety
/// `start` points to `limit` readable bytes, or to fewer and a NUL.
#[inline(always)]
pub unsafe fn string_len(start: *const u8, limit: u32) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { wavelibc_intrinsics::bytes::position(start, [0; 2], Some(limit as usize)) as u32 }
}

/// Sends `len` bytes, or else a C string, in parts that one call can carry. `send` gives a `Write`'s
/// answer. The error is the number of bytes that have arrived.
///
/// # Safety
/// They are readable, or `start` is null.
#[inline(always)]
pub unsafe fn in_parts(
    start: *const u8,
    len: Option<usize>,
    send: impl Fn(Input) -> i64,
) -> Result<(), usize> {
    // The rest of a request has fewer words than this leaves.
    const PART: u32 = 4 * (MAX_LANE_WORDS - 8);
    let mut done = 0;
    loop {
        let next = start.wrapping_add(done);
        let part = match len {
            _ if start.is_null() => 0,
            Some(len) => (len - done).min(PART as usize) as u32,
            // SAFETY: the caller's promise, and no NUL came before.
            None => unsafe { string_len(next, PART) },
        };
        if let failure @ ..0 = send(Input::counted(next, part as usize)) {
            return Err(done + (FAILED - failure) as usize);
        }
        done += part as usize;
        if part < PART {
            return Ok(());
        }
    }
}

/// The number for an upload, which no other one in progress has. It is not 0.
#[inline(always)]
pub fn new_upload() -> u32 {
    static UPLOADS: AtomicU32 = AtomicU32::new(0);
    loop {
        if let number @ 1.. = UPLOADS.fetch_add(1, Relaxed) {
            return number;
        }
    }
}

/// Where the bytes of a reply go.
#[derive(Clone, Copy)]
pub struct Output {
    pub start: *mut u8,
    pub room: u32,
}

/// One lane's host call. The operation's row says which fields count.
#[derive(Clone, Copy)]
pub struct Request {
    pub op: Op,
    pub stream: Stream,
    pub numbers: [u32; MAX_NUMBERS],
    pub inputs: [Input; 2],
    pub output: Output,
}

impl Request {
    #[inline(always)]
    pub const fn new(op: Op) -> Self {
        Self {
            op,
            stream: null_mut(),
            numbers: [0; MAX_NUMBERS],
            inputs: [Input::NULL; 2],
            output: Output {
                start: null_mut(),
                room: 0,
            },
        }
    }

    #[inline(always)]
    pub const fn on(stream: Stream, op: Op) -> Self {
        Self {
            stream,
            ..Self::new(op)
        }
    }

    #[inline(always)]
    pub const fn number(mut self, index: usize, number: u32) -> Self {
        self.numbers[index] = number;
        self
    }

    /// Two numbers, from `index` on: the halves of one.
    #[inline(always)]
    pub const fn halves(self, index: usize, number: u64) -> Self {
        (self.number(index, number as u32)).number(index + 1, (number >> 32) as u32)
    }

    #[inline(always)]
    pub const fn input(mut self, index: usize, input: Input) -> Self {
        self.inputs[index] = input;
        self
    }

    /// A C format, and the block of its `va_list`.
    #[inline(always)]
    pub fn varargs(self, format: *const c_char, block: *const u8) -> Self {
        (self.input(0, Input::c(format))).input(1, Input::counted(block, 0))
    }

    /// No more than `i32::MAX` bytes of the room are used.
    #[inline(always)]
    pub fn output<T>(self, start: *mut T, room: usize) -> Self {
        let (start, room) = (start.cast(), room.min(i32::MAX as usize) as u32);
        Self {
            output: Output { start, room },
            ..self
        }
    }
}

/// What a host call gave. If there is an error, `errno` has it too.
#[derive(Clone, Copy)]
pub struct Answer {
    pub value: i64,
    /// An error number, or 0.
    pub error: u32,
    /// The bytes that were written to the output.
    pub len: u32,
}

impl Answer {
    #[inline(always)]
    pub const fn of(value: i64) -> Self {
        Self {
            value,
            error: 0,
            len: 0,
        }
    }

    #[inline(always)]
    pub const fn failed(error: u32) -> Self {
        Self {
            error,
            ..Self::of(FAILED)
        }
    }
}

/// Why a thread ends the kernel.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    /// [`Op::Panic`], [`Op::Assert`], [`Op::Abort`], [`Op::Exit`], [`Op::StackOverflow`] or [`Op::Fail`].
    pub op: Op,
    /// The line, the exit status, or the stack's size.
    pub number: u32,
    pub column: u32,
    /// The strings that `op` takes. The rest are empty.
    pub texts: [&'a [u8]; 3],
    /// Of a panic, with its numbers. It takes the place of the last text.
    pub reason: Option<(Reason, [u64; 2])>,
}

impl Ending<'_> {
    /// The most bytes of each text that are reported, so that a report always has room.
    pub const MAX_TEXT: usize = wavelibc_wire::call::MAX_ENDING_TEXT;

    #[inline(always)]
    pub const fn new(op: Op) -> Self {
        Self {
            op,
            number: 0,
            column: 0,
            texts: [&[]; 3],
            reason: None,
        }
    }
}
