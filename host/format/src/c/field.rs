//! Width, sign and padding, which all conversions share.

use std::hint::select_unpredictable;

use wavelibc_wire::c_format::Flags;

use crate::prefix::push_prefix;
use crate::writer::Writer;

/// A conversion's options, with every `*` replaced by its argument.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub(super) flags: Flags,
    pub(super) letter: u8,
    pub(super) width: usize,
    pub(super) precision: Option<usize>,
}

impl Field {
    #[inline(always)]
    pub(super) fn has(&self, flag: Flags) -> bool {
        self.flags.contains(flag)
    }

    #[inline(always)]
    pub(super) fn sign(&self, negative: bool) -> Option<u8> {
        let positive = match self.has(Flags::PLUS) {
            true => Some(b'+'),
            false => self.has(Flags::SPACE).then_some(b' '),
        };
        select_unpredictable(negative, Some(b'-'), positive)
    }

    /// Writes what precedes a body of `len` bytes, and returns how many spaces must follow it.
    #[inline(always)]
    pub(super) fn open(
        &self,
        writer: &mut Writer,
        sign: Option<u8>,
        prefix: &[u8],
        len: usize,
        zeros: bool,
    ) -> usize {
        let padding = self
            .width
            .saturating_sub(usize::from(sign.is_some()) + prefix.len() + len);
        let (before, between, after) = if self.has(Flags::LEFT) {
            (0, 0, padding)
        } else if zeros && self.has(Flags::ZERO) {
            (0, padding, 0)
        } else {
            (padding, 0, 0)
        };
        writer.fill(b' ', before);
        push_prefix(writer.buffer, &[sign.unwrap_or(0)], sign.is_some().into());
        for &byte in prefix {
            writer.buffer.push(byte);
        }
        writer.fill(b'0', between);
        after
    }

    /// Writes `bytes`, padded with spaces.
    #[inline]
    pub(super) fn text(&self, writer: &mut Writer, sign: Option<u8>, bytes: &[u8]) {
        let after = self.open(writer, sign, b"", bytes.len(), false);
        writer.bytes(bytes);
        writer.fill(b' ', after);
    }
}
