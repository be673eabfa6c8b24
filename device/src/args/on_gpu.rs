//! Hands a macro call to the transport.

use wavelibc_wire::site::DOUBLES;

use super::Format;
use super::encoder::Encoder;
use super::fields::Fields;
use crate::payload::{Payload, Words};
use crate::{Stream, stderr, stdout, transport};

/// The id of a descriptor.
pub type Site = u64;

struct Untagged<T>(T);

impl<T: Fields> Payload for Untagged<T> {
    const WORDS: Option<u32> = T::WORDS[T::DOUBLES as usize];

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut W) {
        self.0.encode(T::DOUBLES, &mut Encoder::new(out));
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
pub fn print_c<T: Fields>(site: Site, stream: Stream, fields: T) {
    transport::print(
        if T::DOUBLES { site | DOUBLES } else { site },
        stream,
        &Untagged(fields),
    );
}

/// Completes `print!`.
#[inline(always)]
pub fn print_out(site: Site, values: impl Format) {
    transport::print(site, stdout(), &Tagged(values));
}

/// Completes `eprint!`.
#[inline(always)]
pub fn print_err(site: Site, values: impl Format) {
    transport::print(site, stderr(), &Tagged(values));
}

/// Completes a failed assertion.
#[inline(always)]
pub fn fail_with(site: Site, values: impl Format) -> ! {
    transport::fail(site, &Tagged(values))
}
