//! Collects one call's text, in bounded memory however long it is.

use std::mem;

use crate::Error;

/// Where text goes.
pub trait Out {
    /// The buffer to append to. What it already holds is left alone.
    fn buffer(&mut self) -> &mut Vec<u8>;

    /// Takes text out of the buffer. It is called about every 64 KiB of one call's text, and only
    /// once the call is known to succeed.
    fn spill(&mut self);
}

/// Keeps all of the text.
impl Out for Vec<u8> {
    fn buffer(&mut self) -> &mut Vec<u8> {
        self
    }

    fn spill(&mut self) {}
}

const PIECE: usize = 64 << 10;
const MAX_LEN: usize = i32::MAX as usize;

/// Text that fits one piece is written in one pass. Longer text is only measured by that pass, and
/// streamed by a second, so a call that fails prints nothing.
pub(crate) struct Writer<'a> {
    /// For appending a bounded number of bytes, between calls of [`Self::checkpoint`].
    pub(crate) buffer: Vec<u8>,
    out: &'a mut dyn Out,
    /// Where this call's text starts in `buffer`.
    start: usize,
    /// The bytes that were counted and not kept.
    measured: usize,
    streaming: bool,
}

impl Writer<'_> {
    /// Appends what `render` writes to `out`, and returns its length.
    #[inline]
    pub(crate) fn run(
        out: &mut dyn Out,
        render: impl Fn(&mut Writer) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let buffer = mem::take(out.buffer());
        let start = buffer.len();
        let mut writer = Writer {
            buffer,
            out,
            start,
            measured: 0,
            streaming: false,
        };
        let mut result = render(&mut writer);
        let len = writer.measured + writer.buffer.len() - start;
        if result.is_err() || writer.measured > 0 {
            result = result.and_then(|()| writer.stream(len, &render));
            if result.is_err() {
                writer.buffer.truncate(start);
            }
        }
        *writer.out.buffer() = writer.buffer;
        result.map(|()| len)
    }

    #[cold]
    fn stream(
        &mut self,
        len: usize,
        render: &dyn Fn(&mut Writer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if len > MAX_LEN {
            return Err(Error::TooLong);
        }
        self.buffer.truncate(self.start);
        self.measured = 0;
        self.streaming = true;
        render(self)
    }

    /// Keeps the buffer bounded. Called after each value.
    #[inline]
    pub(crate) fn checkpoint(&mut self) -> Result<(), Error> {
        if self.buffer.len() - self.start > PIECE {
            self.make_room();
        }
        if self.measured > MAX_LEN {
            Err(Error::TooLong)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn make_room(&mut self) {
        if self.streaming {
            mem::swap(&mut self.buffer, self.out.buffer());
            self.out.spill();
            mem::swap(&mut self.buffer, self.out.buffer());
            self.start = self.buffer.len();
        } else {
            self.measured += self.buffer.len() - self.start;
            self.buffer.truncate(self.start);
        }
    }

    #[inline]
    fn fits(&self, len: usize) -> bool {
        self.measured == 0 && self.buffer.len() - self.start + len <= PIECE
    }

    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        if self.fits(bytes.len()) {
            self.buffer.extend_from_slice(bytes);
        } else {
            self.repeat(bytes, 1);
        }
    }

    #[inline]
    pub(crate) fn fill(&mut self, byte: u8, count: usize) {
        if count == 0 {
        } else if self.fits(count) {
            self.buffer.resize(self.buffer.len() + count, byte);
        } else {
            const RUN: usize = 1024;
            let run = [byte; RUN];
            self.repeat(&run, count / RUN);
            self.repeat(&run[..count % RUN], 1);
        }
    }

    pub(crate) fn repeat(&mut self, bytes: &[u8], count: usize) {
        if !self.streaming && !self.fits(bytes.len() * count) {
            self.measured += bytes.len() * count;
            return;
        }
        for piece in (0..count).flat_map(|_| bytes.chunks(PIECE)) {
            if !self.fits(piece.len()) {
                self.make_room();
            }
            self.buffer.extend_from_slice(piece);
        }
    }
}

/// The text of a format between two of its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Literal {
    /// A copy of the start of `bytes`: moving a fixed size and cutting back beats calling `memcpy`.
    head: [u8; 16],
    bytes: Vec<u8>,
}

impl Literal {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        let len = self.bytes.len().min(self.head.len());
        self.head[..len].copy_from_slice(&self.bytes[..len]);
    }

    #[inline(always)]
    pub(crate) fn write(&self, writer: &mut Writer) {
        if self.bytes.len() <= self.head.len() {
            let end = writer.buffer.len() + self.bytes.len();
            writer.buffer.extend_from_slice(&self.head);
            writer.buffer.truncate(end);
        } else {
            writer.bytes(&self.bytes);
        }
    }
}
