//! The untagged encoding of `printf!`'s arguments.

use wavelibc_wire::value::NULL_STRING;

use super::encoder::{Encoder, MAX_LEN, Scalar, as_bytes};
use super::{Nothing, Pair, total};
use crate::payload::Words;

/// Arguments in their wire types.
pub trait Fields {
    /// Their size in words, with floats as `f32` and as `f64`.
    const WORDS: [Option<u32>; 2];
    /// Whether one of them is an `f64`, so that all floats travel as such.
    const DOUBLES: bool = false;

    /// Appends them.
    fn encode<W: Words>(&self, doubles: bool, out: &mut Encoder<'_, W>);
}

impl Fields for Nothing {
    const WORDS: [Option<u32>; 2] = [Some(0); 2];

    #[inline(always)]
    fn encode<W: Words>(&self, _: bool, _: &mut Encoder<'_, W>) {}
}

impl<A: Fields, B: Fields> Fields for Pair<A, B> {
    const WORDS: [Option<u32>; 2] = [
        total(&[A::WORDS[0], B::WORDS[0]]),
        total(&[A::WORDS[1], B::WORDS[1]]),
    ];
    const DOUBLES: bool = A::DOUBLES || B::DOUBLES;

    #[inline(always)]
    fn encode<W: Words>(&self, doubles: bool, out: &mut Encoder<'_, W>) {
        self.0.encode(doubles, out);
        self.1.encode(doubles, out);
    }
}

macro_rules! plain_fields {
    ($($scalar:ty: $doubles:literal),*) => {$(
        impl Fields for $scalar {
            const WORDS: [Option<u32>; 2] = [Some(size_of::<Self>() as u32 / 4); 2];
            const DOUBLES: bool = $doubles;

            #[inline(always)]
            fn encode<W: Words>(&self, _: bool, out: &mut Encoder<'_, W>) {
                self.put(out);
            }
        }
    )*};
}

plain_fields!(u32: false, u64: false, f64: true);

impl Fields for f32 {
    const WORDS: [Option<u32>; 2] = [Some(1), Some(2)];

    #[inline(always)]
    fn encode<W: Words>(&self, doubles: bool, out: &mut Encoder<'_, W>) {
        if doubles {
            f64::from(*self).put(out)
        } else {
            self.put(out)
        }
    }
}

impl<T: Scalar, const N: usize> Fields for [T; N] {
    const WORDS: [Option<u32>; 2] = [Some(size_of::<Self>().div_ceil(4) as u32); 2];

    #[inline(always)]
    fn encode<W: Words>(&self, _: bool, out: &mut Encoder<'_, W>) {
        for element in self {
            element.put(out);
        }
        out.align();
    }
}

/// A string of `T`, or a null one.
#[derive(Clone, Copy)]
pub struct Text<'a, T>(pub(super) Option<&'a [T]>);

impl<T> Text<'_, T> {
    /// Drops what a precision of this many bytes cannot print. A negative one is above any length.
    #[inline(always)]
    pub fn clip(self, precision: u32) -> Self {
        Self(
            self.0
                .map(|text| text.get(..precision as usize).unwrap_or(text)),
        )
    }
}

impl<T: Scalar> Fields for Text<'_, T> {
    const WORDS: [Option<u32>; 2] = [None; 2];

    #[inline(always)]
    fn encode<W: Words>(&self, _: bool, out: &mut Encoder<'_, W>) {
        let bytes = as_bytes(self.0.unwrap_or_default());
        let bytes = bytes.get(..MAX_LEN).unwrap_or(bytes);
        self.0.map_or(NULL_STRING, |_| bytes.len() as u32).put(out);
        out.run(bytes);
    }
}
