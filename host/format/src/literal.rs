//! The fixed parts of a format.

use crate::cell::{PART, Pen};
use crate::prefix::push_prefix;
use crate::writer::Writer;

/// The text of a format between two of its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Literal {
    /// A copy of the start of `bytes`, for [`push_prefix`].
    head: [u8; PART],
    /// The same, moved to the end.
    head_at_end: [u8; PART],
    bytes: Vec<u8>,
}

impl Literal {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        let len = self.bytes.len().min(self.head.len());
        self.head[..len].copy_from_slice(&self.bytes[..len]);
        self.head_at_end[PART - len..].copy_from_slice(&self.bytes[..len]);
    }

    #[inline(always)]
    pub(crate) fn is_short(&self) -> bool {
        self.bytes.len() <= PART
    }

    /// It must be short.
    #[inline(always)]
    pub(crate) fn put_before(&self, pen: &mut Pen) {
        pen.put_before(self.head_at_end, self.bytes.len());
    }

    /// It must be short.
    #[inline(always)]
    pub(crate) fn write_short(&self, buffer: &mut Vec<u8>) {
        push_prefix(buffer, &self.head, self.bytes.len());
    }

    #[inline(always)]
    pub(crate) fn write(&self, writer: &mut Writer) {
        if self.is_short() {
            self.write_short(writer.buffer);
        } else {
            writer.bytes(&self.bytes);
        }
    }
}
