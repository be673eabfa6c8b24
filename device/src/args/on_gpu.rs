//! Hands a macro call to the transport.

use super::Format;
use super::encoder::Encoder;
use super::fields::Fields;
use crate::payload::{Payload, Words};
use crate::transport::{Chosen, Transport};
use crate::{Stream, stderr, stdout};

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

struct Tagged<T>(T);

impl<T: Format> Payload for Tagged<T> {
    const WORDS: Option<u32> = match T::SIZE {
        Some(bytes) => Some(bytes.div_ceil(4)),
        None => None,
    };

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut W) {
        let mut encoder = Encoder::new(out);
        self.0.encode(&mut encoder);
        encoder.align();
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

/// Completes `print!`.
#[inline(always)]
pub fn print_out(format: FormatName, values: impl Format) {
    Chosen::print(format, stdout(), &Tagged(values));
}

/// Completes `eprint!`.
#[inline(always)]
pub fn print_err(format: FormatName, values: impl Format) {
    Chosen::print(format, stderr(), &Tagged(values));
}

/// Completes a failed assertion.
#[inline(always)]
pub fn fail_with(format: FormatName, values: impl Format) -> ! {
    Chosen::fail(format, &Tagged(values))
}
