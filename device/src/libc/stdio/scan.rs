//! The `scanf` family. The host scans, and says what to store where.

use core::ffi::{VaList, c_char, c_int};
use core::mem::MaybeUninit;

use wavelibc_wire::call::Op;
use wavelibc_wire::input::{Scanned, Store};

use super::{EOF, block};
use crate::errno::report;
use crate::libc::string::strnlen;
use crate::read_ahead::send_settled;
use crate::request::{Answer, Input, Request};
use crate::stream::{Stream, stdin};

/// As much as comes with one round trip.
const ROOM: usize = 224;

/// How much of its text `sscanf` sends at first. A program may call it for each word of a long one.
const FIRST_TEXT: usize = 512;

/// The output of a scan: what has arrived, and then what the host keeps.
struct Stores {
    buffer: MaybeUninit<[u8; ROOM]>,
    at: usize,
    len: usize,
    /// The host's number for the rest, or 0.
    rest: u32,
}

impl Stores {
    fn new() -> Self {
        Self {
            buffer: MaybeUninit::uninit(),
            at: 0,
            len: 0,
            rest: 0,
        }
    }

    /// Copies the next `len` bytes, or says that there are not so many.
    ///
    /// # Safety
    /// `to` has room for them.
    unsafe fn take(&mut self, mut to: *mut u8, mut len: usize) -> bool {
        let buffer = self.buffer.as_mut_ptr().cast::<u8>();
        while len > 0 {
            if self.at < self.len {
                // SAFETY: the host has written the buffer up to `self.len`; the caller's promise.
                unsafe { to.write(buffer.add(self.at).read()) };
                (self.at, to, len) = (self.at + 1, to.wrapping_add(1), len - 1);
                continue;
            }
            if self.rest == 0 {
                return false;
            }
            let is_long = len >= ROOM;
            let (place, room) = if is_long { (to, len) } else { (buffer, ROOM) };
            let request = Request::new(Op::ScanRest).number(0, self.rest);
            // SAFETY: the place has that room.
            let answer = unsafe { request.output(place, room).send() };
            match answer.len as usize {
                got if is_long => (to, len) = (to.wrapping_add(got), len - got),
                got => (self.at, self.len) = (0, got),
            }
            if answer.value <= 0 {
                self.rest = 0;
            }
        }
        true
    }

    fn number<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        // SAFETY: the array has that room.
        unsafe { self.take(bytes.as_mut_ptr(), N) }.then_some(bytes)
    }

    /// Makes the stores of the scan that gave `answer`, and returns its result.
    ///
    /// # Safety
    /// `arguments` are the pointers that its format names, each with room for its value.
    unsafe fn finish(&mut self, answer: Answer, arguments: *const u8) -> c_int {
        if answer.error != 0 {
            return EOF;
        }
        let Scanned {
            result,
            error,
            rest,
        } = Scanned::from_answer(answer.value);
        (self.len, self.rest) = (answer.len as usize, rest);
        while let Some(bits) = self.number() {
            let store = Store::from_bits(u16::from_le_bytes(bits));
            let len = match store.len {
                Store::LONG => self.number().map_or(0, u32::from_le_bytes) as usize,
                len => len.into(),
            };
            // SAFETY: the caller's promise. amdgcn aligns the pointers to 4 bytes only.
            let is_whole = unsafe {
                let to = arguments
                    .cast::<*mut u8>()
                    .add(store.argument.into())
                    .read_unaligned();
                self.take(to, len)
            };
            if !is_whole {
                return EOF;
            }
        }
        if error != 0 {
            report(error.into());
        }
        result.into()
    }
}

/// Reads values from standard input. Returns how many it stored, or `EOF`.
pub unsafe extern "C" fn scanf(format: *const c_char, arguments: ...) -> c_int {
    // SAFETY: the caller passes a format with its pointers.
    unsafe { vscanf(format, arguments) }
}

/// As `scanf`, from a stream.
pub unsafe extern "C" fn fscanf(stream: Stream, format: *const c_char, arguments: ...) -> c_int {
    // SAFETY: the caller passes a format with its pointers.
    unsafe { vfscanf(stream, format, arguments) }
}

/// As `scanf`, from a string.
pub unsafe extern "C" fn sscanf(
    text: *const c_char,
    format: *const c_char,
    arguments: ...
) -> c_int {
    // SAFETY: the caller passes a C string, and a format with its pointers.
    unsafe { vsscanf(text, format, arguments) }
}

/// `scanf` with a `va_list`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn vscanf(format: *const c_char, arguments: VaList) -> c_int {
    // SAFETY: the caller passes a format with its pointers.
    unsafe { vfscanf(stdin(), format, arguments) }
}

/// `fscanf` with a `va_list`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn vfscanf(
    stream: Stream,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    // SAFETY: the caller passes a format with its pointers.
    unsafe { scan_stream(Op::Scan, stream, format, arguments) }
}

/// # Safety
/// As for [`vfscanf`].
#[inline(always)]
pub(crate) unsafe fn scan_stream(
    op: Op,
    stream: Stream,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    let mut stores = Stores::new();
    let request = Request::on(stream, op).input(0, Input::c(format));
    // SAFETY: the caller passes a format with its pointers, and the buffer has that room.
    unsafe {
        let answer = send_settled(request.output(stores.buffer.as_mut_ptr(), ROOM));
        stores.finish(answer, block(arguments))
    }
}

/// `sscanf` with a `va_list`.
/// Declared if `C >= 1999`.
pub unsafe extern "C" fn vsscanf(
    text: *const c_char,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    // SAFETY: the caller passes a C string, and a format with its pointers.
    unsafe { scan_text(Op::ScanText, FIRST_TEXT, text, format, arguments) }
}

/// Sends no more than `limit` bytes of the text at first.
///
/// # Safety
/// As for [`vsscanf`].
#[inline(always)]
pub(crate) unsafe fn scan_text(
    op: Op,
    mut limit: usize,
    text: *const c_char,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    let mut stores = Stores::new();
    let request = Request::new(op).input(0, Input::c(format));
    // SAFETY: the caller passes a C string, and a format with its pointers. The buffer has that room.
    unsafe {
        loop {
            let len = strnlen(text, limit);
            let request = request
                .number(0, (len == limit).into())
                .input(1, Input::counted(text, len));
            let answer = request.output(stores.buffer.as_mut_ptr(), ROOM).send();
            if Scanned::from_answer(answer.value).result != Scanned::NEEDS_MORE {
                return stores.finish(answer, block(arguments));
            }
            limit *= 16;
        }
    }
}
