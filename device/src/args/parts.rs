//! The parts from which the encodings of types and of whole calls are put together.

use core::marker::PhantomData;

use wavelibc_wire::value::{END_OF_TEXT, Tag};

use super::encoder::Scalar;
use super::format::{leaves, proxies};
use super::{Encode, Encoder, Nothing, Pair, total};
use crate::payload::Words;

/// The size of the tag and id that start a struct or variant.
pub const SHAPE_SIZE: Option<u32> = Some(6);

/// A `&'a T` that is kept as a raw pointer.
///
/// Loading a reference makes LLVM assume that it is not null. On amdgcn that comparison can outlive
/// inlining, and then keeps the value that it points to in scratch or LDS.
pub struct Borrowed<'a, T: ?Sized>(*const T, PhantomData<&'a T>);

impl<'a, T: ?Sized> Borrowed<'a, T> {
    #[inline(always)]
    pub(super) fn new(value: &'a T) -> Self {
        Self(value, PhantomData)
    }

    #[inline(always)]
    pub(super) fn get(&self) -> &'a T {
        // SAFETY: the pointer came from a `&'a T`.
        unsafe { &*self.0 }
    }
}

/// A tag that has nothing but values after it.
#[allow(dead_code, reason = "only the types behind features need it")]
pub struct Tagged<T>(pub Tag, pub T);

/// A tag, the number of the values, and they.
pub struct Counted<T>(pub Tag, pub u8, pub T);

/// The id of a known shape, and its fields.
pub struct Known<T>(pub u64, pub T);

/// One of two forms, as a variant is.
pub enum Either<A, B> {
    Left(A),
    Right(B),
}

/// Text that is printed as it is. Its length is `N`.
pub struct Literal<const N: usize>(pub &'static [u8; N]);

/// The same, of any length.
pub struct Verbatim(pub &'static str);

/// One of [`KNOWN_SHAPES`](wavelibc_wire::value::KNOWN_SHAPES), with its fields.
macro_rules! known {
    ($text:literal) => {
        known!($text, $crate::args::Nothing)
    };
    ($text:literal, $fields:expr) => {
        $crate::args::parts::Known(const { wavelibc_wire::value::known_shape($text) }, $fields)
    };
}

/// Implements [`Encode`] for a part that puts `size` bytes before its values.
macro_rules! headed {
    ($($part:ident, $size:expr, $values:tt, |$value:ident, $out:ident| $head:expr;)*) => {$(
        impl<T: Encode> Encode for $part<T> {
            const SIZE: Option<u32> = total(&[$size, T::SIZE]);
            const MAY_NEED_FORMATTING: bool = T::MAY_NEED_FORMATTING;

            #[inline(always)]
            fn needs_formatting(&self) -> bool {
                self.$values.needs_formatting()
            }

            #[inline(always)]
            fn encode<W: Words>(&self, $out: &mut Encoder<'_, W>) {
                let $value = self;
                $head;
                self.$values.encode($out);
            }
        }
    )*};
}

pub(super) use known;

headed! {
    Tagged, Some(1), 1, |part, out| out.tag(part.0);
    Known, SHAPE_SIZE, 1, |part, out| out.shape_with_id(part.0);
    Counted, Some(2), 2, |part, out| {
        out.tag(part.0);
        part.1.put(out);
    };
}

leaves! {
    [] Nothing, Some(0), |_, _out| ();
    [const N: usize] Literal<N>, Some(N as u32 + 2), |text, out| {
        out.tag(Tag::Text);
        for byte in text.0 {
            byte.put(out);
        }
        END_OF_TEXT.put(out);
    };
    [] Verbatim, None, |text, out| {
        out.tag(Tag::Text);
        out.text(text.0);
        END_OF_TEXT.put(out);
        out.align();
    };
}

proxies! {
    [T: Encode + ?Sized] Borrowed<'_, T> => T, |value| *value.get();
}

impl<A: Encode, B: Encode> Encode for Pair<A, B> {
    const SIZE: Option<u32> = total(&[A::SIZE, B::SIZE]);
    const MAY_NEED_FORMATTING: bool = A::MAY_NEED_FORMATTING || B::MAY_NEED_FORMATTING;

    #[inline(always)]
    fn needs_formatting(&self) -> bool {
        self.0.needs_formatting() || self.1.needs_formatting()
    }

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut Encoder<'_, W>) {
        self.0.encode(out);
        self.1.encode(out);
    }
}

impl<A: Encode, B: Encode> Encode for Either<A, B> {
    const SIZE: Option<u32> = None;
    const MAY_NEED_FORMATTING: bool = A::MAY_NEED_FORMATTING || B::MAY_NEED_FORMATTING;

    #[inline(always)]
    fn needs_formatting(&self) -> bool {
        match self {
            Self::Left(left) => left.needs_formatting(),
            Self::Right(right) => right.needs_formatting(),
        }
    }

    /// Padding in each arm makes offsets constant again.
    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut Encoder<'_, W>) {
        match self {
            Self::Left(left) => {
                left.encode(out);
                out.align();
            }
            Self::Right(right) => {
                right.encode(out);
                out.align();
            }
        }
    }
}
