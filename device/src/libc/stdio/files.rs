//! Whole files, and places in them.

use core::ffi::{c_char, c_int, c_long};
use core::ptr::{null_mut, without_provenance_mut};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::Op;
use wavelibc_wire::time::REAL;

use super::write::control;
use super::{EOF, memory};
use crate::Stream;
use crate::libc::host::{on_path, unsupported};
use crate::libc::writer::Writer;
use crate::libc::{ENOSYS, SEEK_SET, fpos_t, off_t};
use crate::per_thread::per_thread;
use crate::read_ahead::{self, send_settled};
use crate::request::{Answer, Input, Request};

// `_IOLBF` and `_IONBF`.
const LINES: c_int = 1;
const UNBUFFERED: c_int = 2;

fn stream_of(answer: Answer) -> Stream {
    without_provenance_mut(answer.value.max(0) as usize)
}

/// Opens a file under a folder that the host allows. Returns null if that fails.
///
/// # Safety
/// `path` and `mode` are C strings.
pub unsafe extern "C" fn fopen(path: *const c_char, mode: *const c_char) -> Stream {
    let request = Request::new(Op::Open)
        .input(0, Input::c(path))
        .input(1, Input::c(mode));
    // SAFETY: the caller's promise.
    stream_of(unsafe { request.send() })
}

/// Flushes and closes `stream`. Returns 0 or [`EOF`].
pub extern "C" fn fclose(stream: Stream) -> c_int {
    read_ahead::give_back(stream);
    memory::forget(stream) | control(Op::Close, stream, 0)
}

/// Moves in a stream. Returns 0 or -1.
pub extern "C" fn fseek(stream: Stream, offset: c_long, whence: c_int) -> c_int {
    let request = Request::on(stream, Op::Seek).number(1, whence as u32);
    if !stream.is_null() && memory::copy_back(stream) != 0 {
        return -1;
    }
    // SAFETY: `offset` outlives the call.
    let status = unsafe { send_settled(request.input(0, Input::of(&offset))) }.value as c_int;
    memory::note_move(stream);
    status
}

/// The same as `fseek`.
/// Declared if `POSIX >= 2001 || XOPEN >= 500`.
pub extern "C" fn fseeko(stream: Stream, offset: off_t, whence: c_int) -> c_int {
    fseek(stream, offset, whence)
}

/// The same as `ftell`.
/// Declared if `POSIX >= 2001 || XOPEN >= 500`.
pub extern "C" fn ftello(stream: Stream) -> off_t {
    ftell(stream)
}

/// The place in a stream, or -1.
pub extern "C" fn ftell(stream: Stream) -> c_long {
    // SAFETY: the request has no pointer.
    unsafe { send_settled(Request::on(stream, Op::Tell)) }.value
}

/// Moves to the start, and forgets that the stream has failed.
pub extern "C" fn rewind(stream: Stream) {
    fseek(stream, 0, SEEK_SET);
    // SAFETY: the request has no pointer.
    unsafe { Request::on(stream, Op::ClearError).send() };
}

/// Stores the place in a stream. Returns 0 or -1.
pub unsafe extern "C" fn fgetpos(stream: Stream, place: *mut fpos_t) -> c_int {
    let position @ 0.. = ftell(stream) else {
        return -1;
    };
    // SAFETY: the caller passes room for it.
    unsafe { *place = position };
    0
}

/// Moves to a place from `fgetpos`. Returns 0 or -1.
pub unsafe extern "C" fn fsetpos(stream: Stream, place: *const fpos_t) -> c_int {
    // SAFETY: the caller passes a place.
    fseek(stream, unsafe { *place }, SEEK_SET)
}

/// Closes a stream's file and opens another in its place, or with a null path the same. Returns the stream, or null.
pub unsafe extern "C" fn freopen(
    path: *const c_char,
    mode: *const c_char,
    stream: Stream,
) -> Stream {
    memory::forget(stream);
    let request = Request::on(stream, Op::Reopen).input(0, Input::c(path));
    // SAFETY: the caller passes C strings.
    stream_of(unsafe { send_settled(request.input(1, Input::c(mode))) })
}

/// A new file for reading and writing, which is in no folder and ends with its stream. Null if that fails.
pub extern "C" fn tmpfile() -> Stream {
    // SAFETY: the request has no pointer.
    stream_of(unsafe { Request::new(Op::OpenTemporary).send() })
}

/// A relative path that no call has given before, in `to` or else in a place of this thread's own. Null if that fails.
pub unsafe extern "C" fn tmpnam(to: *mut c_char) -> *mut c_char {
    const L_TMPNAM: usize = 40;
    static COUNT: AtomicU32 = AtomicU32::new(0);
    // SAFETY: the request has no pointer.
    let now @ 0.. = unsafe { Request::new(Op::Clock).number(0, REAL).send() }.value else {
        return null_mut();
    };
    let name = if to.is_null() {
        per_thread!([u8; L_TMPNAM] = [0; _])
    } else {
        to.cast()
    };
    // SAFETY: the caller passes null or that much room.
    let mut out = Writer::new(unsafe { &mut *name });
    out.text(b"tmp");
    for part in [now >> 31, now, COUNT.fetch_add(1, Relaxed).into()] {
        out.byte(b'-');
        out.number(part as i32 & i32::MAX, 1, 0);
    }
    out.byte(0);
    name.cast()
}

/// Deletes a file or an empty folder. Returns 0 or -1.
pub unsafe extern "C" fn remove(path: *const c_char) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { on_path(Op::Remove, 0, path) }
}

/// Moves a file. Returns 0 or -1.
pub unsafe extern "C" fn rename(old: *const c_char, new: *const c_char) -> c_int {
    let request = Request::new(Op::Rename).input(0, Input::c(old));
    // SAFETY: the caller passes C strings.
    unsafe { request.input(1, Input::c(new)).send() }.value as c_int
}

/// Returns 0 for a mode that exists, and changes nothing: the host does the buffering.
pub extern "C" fn setvbuf(
    stream: Stream,
    _buffer: *mut c_char,
    mode: c_int,
    _size: usize,
) -> c_int {
    match mode {
        LINES | UNBUFFERED if memory::has(stream) => unsupported(
            "setvbuf has failed: a stream in memory is written only by fflush, fseek and fclose",
            ENOSYS,
            EOF,
        ),
        0..=UNBUFFERED => 0,
        _ => EOF,
    }
}

/// As `setvbuf`.
pub extern "C" fn setbuf(stream: Stream, buffer: *mut c_char) {
    setvbuf(
        stream,
        buffer,
        if buffer.is_null() { UNBUFFERED } else { 0 },
        0,
    );
}
