//! What the C functions and a kernel's end ask of a transport.

// The transport that sends nothing reads no field.
#![cfg_attr(feature = "no-print", allow(dead_code))]

use core::ptr::{null, null_mut};

use wavelibc_wire::call::Op;

use crate::Stream;

/// Bytes for the host.
#[derive(Clone, Copy)]
pub struct Text {
    pub start: *const u8,
    /// The length, or [`Text::TO_NUL`].
    pub len: u32,
}

impl Text {
    /// Stands for the length of a string that ends at its NUL.
    pub const TO_NUL: u32 = u32::MAX;
    pub const NULL: Self = Self::c(null());

    /// A C string, or a null pointer.
    #[inline(always)]
    pub const fn c(start: *const core::ffi::c_char) -> Self {
        Self {
            start: start.cast(),
            len: Self::TO_NUL,
        }
    }

    /// `len` bytes. A length too large for the field stays too large for a call.
    #[inline(always)]
    pub fn counted(start: *const u8, len: usize) -> Self {
        Self {
            start,
            len: len.min(i32::MAX as usize) as u32,
        }
    }
}

/// One lane's call of a C function. [`Op`] says what each operation does with the fields.
#[derive(Clone, Copy)]
pub struct Request {
    pub op: Op,
    /// The stream, or for [`Op::Format`] the buffer, which has room for `number` bytes and a NUL.
    pub target: Stream,
    pub number: u32,
    pub text: Text,
    /// The `va_list`'s block, or for [`Op::Open`] the mode.
    pub extra: *const u8,
}

impl Request {
    #[inline(always)]
    pub const fn new(op: Op, target: Stream) -> Self {
        Self {
            op,
            target,
            number: 0,
            text: Text::NULL,
            extra: null(),
        }
    }

    #[inline(always)]
    pub const fn without_stream(op: Op) -> Self {
        Self::new(op, null_mut())
    }
}

/// Why a thread ends the kernel.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    /// [`Op::Panic`], [`Op::Assert`], [`Op::Abort`] or [`Op::Exit`].
    pub op: Op,
    /// The line, or the exit status.
    pub number: u32,
    pub column: u32,
    /// The strings that `op` takes. The rest are empty.
    pub texts: [&'a [u8]; 3],
}

impl Ending<'_> {
    /// The most bytes of each text that are reported, so that a report always has room.
    pub const MAX_TEXT: usize = 1024;
}
