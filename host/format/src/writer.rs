//! Collects one call's text, in bounded memory however long it is.

use std::mem;

use crate::Error;
use crate::prefix::push_prefix;

/// Where text goes.
pub trait Out {
    /// The buffer to append to. What it already holds is left alone.
    fn buffer(&mut self) -> &mut Vec<u8>;

    /// Takes text out of the buffer. It is called about every 64 KiB of one call's text, and only
    /// once the call is known to succeed.
    fn spill(&mut self);

    /// Whether a call may be so long that it spills. If not, such a call fails as too long.
    fn takes_long_calls(&self) -> bool {
        true
    }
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
    pub(crate) buffer: &'a mut Vec<u8>,
    /// In the second pass, the owner of `buffer`.
    streaming: Option<&'a mut dyn Out>,
    /// Where this call's text starts in `buffer`.
    start: usize,
    /// The bytes that were counted and not kept.
    measured: usize,
}

impl Writer<'_> {
    /// Appends what `render` writes to `out`, and returns its length.
    #[inline(always)]
    pub(crate) fn run(
        out: &mut dyn Out,
        render: impl Fn(&mut Writer) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let buffer = out.buffer();
        let start = buffer.len();
        let mut writer = Writer {
            buffer,
            streaming: None,
            start,
            measured: 0,
        };
        let result = render(&mut writer);
        let len = writer.measured + writer.buffer.len() - start;
        if result.is_ok() && writer.measured == 0 {
            return Ok(len);
        }
        writer.buffer.truncate(start);
        result?;
        Self::stream(out, len, &render)
    }

    #[cold]
    fn stream(
        out: &mut dyn Out,
        len: usize,
        render: &dyn Fn(&mut Writer) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        if len > MAX_LEN || !out.takes_long_calls() {
            return Err(Error::TooLong);
        }
        let mut buffer = mem::take(out.buffer());
        let start = buffer.len();
        let result = render(&mut Writer {
            buffer: &mut buffer,
            streaming: Some(out),
            start,
            measured: 0,
        });
        *out.buffer() = buffer;
        result.map(|()| len)
    }

    /// Keeps the buffer bounded. Called after each value that may be long.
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
        if let Some(out) = &mut self.streaming {
            mem::swap(self.buffer, out.buffer());
            out.spill();
            mem::swap(self.buffer, out.buffer());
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

    #[inline(always)]
    pub(crate) fn fill(&mut self, byte: u8, count: usize) {
        match count {
            0 => {}
            1..=16 => push_prefix(self.buffer, &[byte; 16], count),
            _ => self.long_fill(byte, count),
        }
    }

    fn long_fill(&mut self, byte: u8, count: usize) {
        const RUN: usize = 1024;
        if self.fits(count) {
            return self.buffer.resize(self.buffer.len() + count, byte);
        }
        let run = [byte; RUN];
        self.repeat(&run, count / RUN);
        self.repeat(&run[..count % RUN], 1);
    }

    pub(crate) fn repeat(&mut self, bytes: &[u8], count: usize) {
        if self.streaming.is_none() && !self.fits(bytes.len() * count) {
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
