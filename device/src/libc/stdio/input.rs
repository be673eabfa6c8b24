//! Reading bytes and lines.

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::EINVAL;
use wavelibc_wire::input::MAX_READ;

use super::EOF;
use crate::errno::fail;
use crate::libc::realloc;
use crate::libc::types::ssize_t;
use crate::read_ahead::{next_byte, send_settled};
use crate::request::Request;
use crate::stream::{Stream, stdin};

/// The next byte, or `EOF`.
pub extern "C" fn fgetc(stream: Stream) -> c_int {
    next_byte(stream)
}

/// The same as `fgetc`.
pub extern "C" fn getc(stream: Stream) -> c_int {
    fgetc(stream)
}

/// `fgetc` of standard input.
pub extern "C" fn getchar() -> c_int {
    fgetc(stdin())
}

/// Puts a byte back. Returns it, or `EOF`.
pub extern "C" fn ungetc(character: c_int, stream: Stream) -> c_int {
    if character == EOF {
        return EOF;
    }
    let request = Request::on(stream, Op::Unread).number(1, (character as u8).into());
    // SAFETY: the request has no pointer.
    unsafe { send_settled(request) }.value as c_int
}

/// Reads up to `count` items of `size` bytes. Returns how many whole ones there were.
pub unsafe extern "C" fn fread(
    items: *mut c_void,
    size: usize,
    count: usize,
    stream: Stream,
) -> usize {
    let (wanted, mut done) = (size.saturating_mul(count), 0);
    while done < wanted {
        let room = (wanted - done).min(MAX_READ);
        let request = Request::on(stream, Op::Read).output(items.wrapping_byte_add(done), room);
        // SAFETY: the caller passes room for the items.
        let len = unsafe { send_settled(request) }.len as usize;
        done += len;
        if len < room {
            break;
        }
    }
    done.checked_div(size).unwrap_or(0)
}

/// Reads a line, or as much of it as fits before a NUL. Returns `to`, or null.
pub unsafe extern "C" fn fgets(to: *mut c_char, room: c_int, stream: Stream) -> *mut c_char {
    let Ok(room) = usize::try_from(room.saturating_sub(1)) else {
        return null_mut();
    };
    let request = Request::on(stream, Op::ReadLine).number(1, b'\n'.into());
    // SAFETY: the caller passes a byte more than `room`.
    unsafe {
        let len = match room {
            0 => 0,
            _ => send_settled(request.output(to, room)).len as usize,
        };
        if len == 0 && room > 0 {
            return null_mut();
        }
        *to.add(len) = 0;
    }
    to
}

/// Reads up to and with a delimiter, into a block of the heap that grows. Returns the length, or -1.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn getdelim(
    line: *mut *mut c_char,
    room: *mut usize,
    delimiter: c_int,
    stream: Stream,
) -> ssize_t {
    const FIRST_ROOM: usize = 120;
    // SAFETY: the caller passes null or the places of a block and of its size.
    let (Some(line), Some(room)) = (unsafe { (line.as_mut(), room.as_mut()) }) else {
        return fail(EINVAL, -1);
    };
    let request = Request::on(stream, Op::ReadLine)
        .number(1, (delimiter as u8).into())
        .number(2, 1);
    let mut needed = if line.is_null() || *room == 0 {
        FIRST_ROOM
    } else {
        *room
    };
    loop {
        if line.is_null() || needed > *room {
            // SAFETY: the block is null or the heap's, and the caller's pointer is replaced.
            let block = unsafe { realloc(line.cast(), needed) };
            if block.is_null() {
                return -1;
            }
            (*line, *room) = (block.cast(), needed);
        }
        // SAFETY: the block has `room` bytes.
        let answer = unsafe { send_settled(request.output(*line, *room - 1)) };
        match answer.value {
            ..=0 => return -1,
            // The line is still in the stream.
            len if answer.len == 0 => needed = (len as usize + 1).max(2 * *room),
            len => {
                // SAFETY: the line took no more than `room - 1` bytes.
                unsafe { *line.add(answer.len as usize) = 0 };
                return len as ssize_t;
            }
        }
    }
}

/// `getdelim` up to a newline.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn getline(
    line: *mut *mut c_char,
    room: *mut usize,
    stream: Stream,
) -> ssize_t {
    // SAFETY: the rules are the same.
    unsafe { getdelim(line, room, b'\n'.into(), stream) }
}

/// Not 0 if a read has met the end, or if nothing can be read at all.
pub extern "C" fn feof(stream: Stream) -> c_int {
    // SAFETY: the request has no pointer.
    (unsafe { Request::on(stream, Op::Ended).send() }.value != 0).into()
}
