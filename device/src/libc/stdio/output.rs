//! The functions that write and need the heap or `errno`.

use core::ffi::{VaList, c_char, c_int};

use wavelibc_wire::call::Op;

use super::block;
use crate::libc::errno::{self, __errno_location};
use crate::libc::text::Text;
use crate::libc::writer::Writer;
use crate::libc::{free, malloc};
use crate::request::{Input, Request};
use crate::stderr;

/// Formats into a new block of the heap. Returns the length, or -1.
/// Declared if `GNU`.
pub unsafe extern "C" fn asprintf(
    place: *mut *mut c_char,
    format: *const c_char,
    arguments: ...
) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { vasprintf(place, format, arguments) }
}

/// `asprintf` with a `va_list`.
/// Declared if `GNU`.
pub unsafe extern "C" fn vasprintf(
    place: *mut *mut c_char,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    let request = Request::new(Op::Format).varargs(format, block(arguments));
    // SAFETY: the caller passes a format with its arguments, and a place for the pointer. The block has
    // room for the text and its NUL.
    unsafe {
        let Ok(len) = usize::try_from(request.send().value) else {
            return -1;
        };
        let text = malloc(len + 1).cast::<c_char>();
        if text.is_null() {
            return -1;
        }
        let answer = request.output(text, len).send();
        if answer.error != 0 {
            free(text.cast());
            return -1;
        }
        *text.add(answer.len as usize) = 0;
        *place = text;
        answer.len as c_int
    }
}

/// Writes the prefix, if there is one, and the text of `errno` to standard error.
pub unsafe extern "C" fn perror(prefix: *const c_char) {
    const ROOM: usize = 256;
    let (mut spare, mut buffer) = ([0; _], [0; ROOM]);
    let prefix = if prefix.is_null() {
        c"".as_ptr()
    } else {
        prefix
    };
    // SAFETY: the caller passes null or a C string, and `errno` is this thread's.
    let mut line = unsafe {
        let separator = if *prefix == 0 { c"" } else { c": " };
        let cause = errno::text(*__errno_location(), &mut spare);
        [prefix, separator.as_ptr(), cause, c"\n".as_ptr()]
            .into_iter()
            .flat_map(|text| Text::new(text))
            .peekable()
    };
    while line.peek().is_some() {
        let mut out = Writer::new(&mut buffer);
        line.by_ref().take(ROOM).for_each(|byte| out.byte(byte));
        let len = ROOM - out.room();
        let request = Request::on(stderr(), Op::Write);
        // SAFETY: the buffer has these bytes.
        unsafe {
            request
                .input(0, Input::counted(buffer.as_ptr(), len))
                .send()
        };
    }
}
