//! A Rust-style call. LLVM's server knows no Rust formats, so the device makes all the text.
//!
//! The user's formatting code may print or panic, so it runs while no port is held.

use core::fmt::{self, Arguments, Write};
use core::panic::Location;

use wavelibc_wire::call::Op;

use super::files::using;
use crate::Stream;
use crate::args::exports::Call;
use crate::args::formatting;
use crate::request::Ending;

/// The most text that is written at once.
const ROOM: usize = Ending::MAX_TEXT;

impl Call for Arguments<'_> {
    #[cold]
    #[optimize(size)]
    fn print(self, stream: Stream) {
        let mut buffer = Buffer::of(self, Some(stream));
        buffer.send(stream, buffer.text.len());
    }

    #[cold]
    fn fail(self) -> ! {
        let (place, message) = (Location::caller(), Buffer::of(self, None));
        super::end(Ending {
            number: place.line(),
            column: place.column(),
            texts: [place.file().as_bytes(), &message.text, &[]],
            ..Ending::new(Op::Panic)
        })
    }
}

struct Buffer {
    text: heapless::Vec<u8, ROOM>,
    /// Without one, only the start of the text is kept.
    stream: Option<Stream>,
}

impl Buffer {
    #[inline(always)]
    fn of(arguments: Arguments, stream: Option<Stream>) -> Self {
        let mut buffer = Self {
            text: heapless::Vec::new(),
            stream,
        };
        if buffer.write_fmt(arguments).is_err() && (stream.is_some() || !buffer.text.is_full()) {
            formatting::failed();
        }
        buffer
    }

    /// Writes the first `len` bytes, and keeps the rest.
    #[cold]
    #[optimize(size)]
    fn send(&mut self, stream: Stream, len: usize) {
        let (start, rest) = self.text.split_at(len);
        let rest = rest.len();
        if len > 0 {
            using(stream, || super::write(stream, start, false));
        }
        self.text.copy_within(len.., 0);
        self.text.truncate(rest);
    }
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            if self.text.is_full() {
                // Other threads' text may come next, so the cut is at a line's end if there is one.
                let line_end = self.text.iter().rposition(|&byte| byte == b'\n');
                self.send(
                    self.stream.ok_or(fmt::Error)?,
                    line_end.map_or(ROOM, |end| end + 1),
                );
            }
            self.text.push(byte).map_err(|_| fmt::Error)?;
        }
        Ok(())
    }
}
