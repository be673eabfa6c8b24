//! Wide characters on streams, as UTF-8. A stream takes them and bytes in any order.

use core::ffi::c_int;
use core::iter;
use core::ptr::null_mut;

use wavelibc_wire::call::errno::EILSEQ;
use wavelibc_wire::wide::WIDTH;

use super::{WEOF, characters};
use crate::errno::fail;
use crate::libc::buffer::Buffer;
use crate::libc::utf8::{self, Failure};
use crate::libc::wctype::ask;
use crate::libc::{EOF, Stream, fgetc, fwrite, stdin, stdout, ungetc, wchar_t, wint_t};

/// The same characters as a C string. Its length counts the NUL.
pub(super) fn narrowed(text: impl Iterator<Item = wchar_t>) -> Option<Buffer<u8>> {
    let mut bytes = Buffer::new();
    for character in text.chain([0]) {
        bytes.extend(utf8::encode(character).or_else(|| fail(EILSEQ, None))?)?;
    }
    Some(bytes)
}

/// Writes them with one call.
pub(super) fn put(text: impl Iterator<Item = wchar_t>, stream: Stream) -> Option<()> {
    let bytes = narrowed(text)?;
    // SAFETY: the list has these bytes.
    (unsafe { fwrite(bytes.start().cast(), 1, bytes.len() - 1, stream) } == bytes.len() - 1)
        .then_some(())
}

/// Writes a character. Returns it, or `WEOF`.
pub extern "C" fn fputwc(character: wchar_t, stream: Stream) -> wint_t {
    put(iter::once(character), stream).map_or(WEOF, |()| character as wint_t)
}

/// The same as `fputwc`.
pub extern "C" fn putwc(character: wchar_t, stream: Stream) -> wint_t {
    fputwc(character, stream)
}

/// `fputwc` to standard output.
pub extern "C" fn putwchar(character: wchar_t) -> wint_t {
    fputwc(character, stdout())
}

/// Writes a wide string. Returns 1, or `EOF`.
pub unsafe extern "C" fn fputws(text: *const wchar_t, stream: Stream) -> c_int {
    // SAFETY: the caller passes a wide string.
    put(unsafe { characters(text) }, stream).map_or(EOF, |()| 1)
}

fn get(stream: Stream) -> Result<wchar_t, Failure> {
    let bytes = iter::from_fn(|| u8::try_from(fgetc(stream)).ok());
    utf8::decode(bytes).map_err(|failure| {
        fail(
            if failure == Failure::Invalid {
                EILSEQ
            } else {
                0
            },
            failure,
        )
    })
}

/// The next character, or `WEOF`.
pub extern "C" fn fgetwc(stream: Stream) -> wint_t {
    get(stream).map_or(WEOF, |character| character as wint_t)
}

/// The same as `fgetwc`.
pub extern "C" fn getwc(stream: Stream) -> wint_t {
    fgetwc(stream)
}

/// `fgetwc` of standard input.
pub extern "C" fn getwchar() -> wint_t {
    fgetwc(stdin())
}

/// Puts a character back. Returns it, or `WEOF`.
pub extern "C" fn ungetwc(character: wint_t, stream: Stream) -> wint_t {
    let bytes = utf8::encode(character as wchar_t);
    let is_back =
        bytes.is_some_and(|bytes| bytes.rev().all(|byte| ungetc(byte.into(), stream) != EOF));
    if is_back { character } else { WEOF }
}

/// As `fgets`.
pub unsafe extern "C" fn fgetws(to: *mut wchar_t, room: c_int, stream: Stream) -> *mut wchar_t {
    let Ok(room) = usize::try_from(room.saturating_sub(1)) else {
        return null_mut();
    };
    let (mut len, mut last) = (0, 0);
    while len < room && last != b'\n'.into() {
        match get(stream) {
            Ok(character) => last = character,
            Err(Failure::Incomplete) if len > 0 => break,
            Err(_) => return null_mut(),
        }
        // SAFETY: the caller passes a character more than `room`.
        unsafe { *to.add(len) = last };
        len += 1;
    }
    // SAFETY: the same.
    unsafe { *to.add(len) = 0 };
    to
}

/// Returns the sign of `orientation`, since every stream has both.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub extern "C" fn fwide(_stream: Stream, orientation: c_int) -> c_int {
    orientation.signum()
}

/// The columns that a character takes on a terminal, or -1.
/// Declared if `XOPEN`.
pub extern "C" fn wcwidth(character: wchar_t) -> c_int {
    match character {
        0 => 0,
        0x20..0x7f => 1,
        ..0x80 => -1,
        _ => ask(character as wint_t, WIDTH).map_or(-1, |answer| answer as c_int - 1),
    }
}
