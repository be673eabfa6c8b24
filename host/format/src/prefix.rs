//! Appending a few bytes.

/// Appends the first `len` of `bytes`. Moving a fixed size and cutting back beats calling `memcpy`.
#[inline(always)]
pub(crate) fn push_prefix<const N: usize>(buffer: &mut Vec<u8>, bytes: &[u8; N], len: usize) {
    let end = buffer.len() + len;
    buffer.extend_from_slice(bytes);
    buffer.truncate(end);
}
