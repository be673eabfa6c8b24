//! Hands a macro call to the transport.

use super::encoder::Encoder;
use super::fields::Fields;
use crate::Stream;
use crate::payload::{Payload, Words};
use crate::transport::{Chosen, Transport};

/// The id of a descriptor.
pub type Site = u64;

type FormatName = <Chosen as Transport>::Format;

struct Untagged<T>(T);

impl<T: Fields> Untagged<T> {
    const DOUBLES: bool = T::DOUBLES || Chosen::WIDENS_FLOATS;
}

impl<T: Fields> Payload for Untagged<T> {
    const WORDS: Option<u32> = T::WORDS[Self::DOUBLES as usize];

    #[inline(always)]
    fn has_doubles(&self) -> bool {
        Self::DOUBLES
    }

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut W) {
        self.0.encode(Self::DOUBLES, &mut Encoder::new(out));
    }
}

/// Completes `printf!` and `fprintf!`.
#[inline(always)]
pub fn print_c(format: FormatName, stream: Stream, fields: impl Fields) {
    Chosen::print(format, stream, &Untagged(fields));
}

/// Sends any payload, for tests of the transport.
#[inline(always)]
pub fn print(format: FormatName, stream: Stream, payload: &impl Payload) {
    Chosen::print(format, stream, payload);
}

/// A Rust-style call, in the form that the transport takes.
pub trait Call {
    /// Sends it.
    fn print(self, stream: Stream);

    /// Reports it as a failed assertion, and ends the kernel.
    #[cfg_attr(llvm_rpc, track_caller)]
    fn fail(self) -> !;
}

/// Completes a Rust-style call.
#[inline(always)]
pub fn print_to(stream: Stream, call: impl Call) {
    call.print(stream);
}

/// Completes a failed assertion.
#[inline(always)]
#[cfg_attr(llvm_rpc, track_caller)]
pub fn fail_with(call: impl Call) -> ! {
    call.fail()
}
