//! Streams.

use core::ptr::without_provenance_mut;

use wavelibc_wire::record::stream;

/// C's `FILE`. Nothing lies behind a pointer to it.
#[repr(C)]
pub struct FILE {
    _opaque: [u8; 0],
}

/// A stream: a handle that the host checks on every use, in the shape of C's `FILE *`.
pub type Stream = *mut FILE;

/// Standard input.
#[inline(always)]
pub const fn stdin() -> Stream {
    from_handle(stream::STDIN)
}

/// Standard output.
#[inline(always)]
pub const fn stdout() -> Stream {
    from_handle(stream::STDOUT)
}

/// Standard error.
#[inline(always)]
pub const fn stderr() -> Stream {
    from_handle(stream::STDERR)
}

#[inline(always)]
pub(crate) const fn from_handle(handle: u32) -> Stream {
    without_provenance_mut(handle as usize)
}

/// Cutting a made-up pointer down to 24 bits could turn it into a real handle.
#[cfg(all(gpu, not(llvm_rpc), not(feature = "no-print")))]
#[inline(always)]
pub(crate) fn handle(stream: Stream) -> u32 {
    if stream.addr() < stream::FAILURE as usize {
        stream.addr() as u32
    } else {
        stream::INVALID
    }
}
