//! The traits of the values that travel as they are, and the macros that implement them.

use core::fmt::{self, Debug, Formatter};

use wavelibc_wire::value::Tag;

use super::encoder::{Encoder, Scalar, bounded};
use crate::payload::Words;

/// A type that [`println!`](crate::println!) and its kin send as it is, for the host to print with
/// `{:?}`. Any other type is formatted on the device, which costs much more.
///
/// It is implemented for numbers, strings, pointers, `core`'s other value types, and collections
/// of those; `docs/reference/rust-macros.md` has the list. Derive it for your own structs and enums; it
/// cannot be implemented by hand.
///
/// ```
/// #[derive(wavelibc::Format)]
/// struct Hit {
///     distance: f32,
///     triangle: Option<u32>,
/// }
///
/// wavelibc::println!("{:?}", Hit { distance: 0.5, triangle: None });
/// ```
#[diagnostic::on_unimplemented(
    message = "wavelibc cannot send `{Self}` as it is",
    label = "does not implement `wavelibc::Format`",
    note = "add `#[derive(wavelibc::Format)]` to the type",
    note = "if only a later line gives a printed variable its type, write the type where it is declared"
)]
pub trait Format: Encode {
    /// What `Debug` would do, for a host that knows no Rust formats. The type need not have `Debug`.
    #[doc(hidden)]
    fn show_as_debug(&self, f: &mut Formatter) -> fmt::Result;
}

/// Gives a [`Format`] its `Debug`.
pub struct Shown<'a, T: ?Sized>(pub &'a T);

impl<T: Format + ?Sized> Debug for Shown<'_, T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.show_as_debug(f)
    }
}

/// The tagged encoding of a value.
pub trait Encode {
    /// The size of the encoding in bytes, if it is the same for every value.
    const SIZE: Option<u32>;

    /// False if no value [needs formatting](Self::needs_formatting). A derived type cannot ask its
    /// fields, since for a recursive one the constant would depend on itself.
    const MAY_NEED_FORMATTING: bool = false;

    /// Whether a part of it must be formatted on the device.
    #[inline(always)]
    fn needs_formatting(&self) -> bool {
        false
    }

    /// Appends a tag and the value.
    fn encode<W: Words>(&self, out: &mut Encoder<'_, W>);

    /// Appends a list of such values.
    #[inline(always)]
    fn encode_slice<W: Words>(slice: &[Self], out: &mut Encoder<'_, W>)
    where
        Self: Sized,
    {
        // A long record is encoded once per piece; stepping over whole chunks keeps that cheap.
        const CHUNK: usize = 64;
        let slice = bounded(slice);
        out.tag(Tag::List);
        (slice.len() as u32).put(out);
        out.align();
        for chunk in slice.chunks(CHUNK) {
            if Self::SIZE
                .is_some_and(|size| out.skip(size.div_ceil(4).wrapping_mul(chunk.len() as u32)))
            {
                continue;
            }
            for element in chunk {
                element.encode(out);
                out.align();
            }
        }
    }
}

/// Implements [`Encode`] for types that hold no value of the user's.
macro_rules! leaves {
    ($([$($generics:tt)*] $type:ty, $size:expr, |$value:pat_param, $out:ident| $encode:expr;)*) => {$(
        impl<$($generics)*> $crate::args::Encode for $type {
            const SIZE: Option<u32> = $size;

            #[inline(always)]
            fn encode<W: $crate::payload::Words>(&self, $out: &mut $crate::args::Encoder<'_, W>) {
                let $value = self;
                $encode
            }
        }
    )*};
}

/// Implements [`Encode`] for types that are sent as a value of another type.
macro_rules! proxies {
    ($([$($generics:tt)*] $type:ty => $proxy:ty, |$value:pat_param| $convert:expr;)*) => {$(
        impl<$($generics)*> $crate::args::Encode for $type {
            const SIZE: Option<u32> = <$proxy as $crate::args::Encode>::SIZE;
            const MAY_NEED_FORMATTING: bool = <$proxy as $crate::args::Encode>::MAY_NEED_FORMATTING;

            #[inline(always)]
            fn needs_formatting(&self) -> bool {
                let $value = self;
                <$proxy as $crate::args::Encode>::needs_formatting(&$convert)
            }

            #[inline(always)]
            fn encode<W: $crate::payload::Words>(&self, out: &mut $crate::args::Encoder<'_, W>) {
                let $value = self;
                <$proxy as $crate::args::Encode>::encode(&$convert, out)
            }
        }
    )*};
}

/// Implements [`Format`] by the `Debug` of the value, or of what the expression makes of it.
macro_rules! shown {
    ($([$($generics:tt)*] $type:ty $(, |$value:pat_param| $debug:expr)?;)*) => {$(
        impl<$($generics)*> $crate::Format for $type {
            #[inline]
            fn show_as_debug(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                let shown = self;
                $(let $value = shown; let shown = &$debug;)?
                core::fmt::Debug::fmt(shown, f)
            }
        }
    )*};
}

/// Implements both traits for types that have `Debug` and are sent as a value of another type.
macro_rules! sent_as {
    ($([$($generics:tt)*] $type:ty => $proxy:ty, |$value:pat_param| $convert:expr;)*) => {$(
        $crate::args::format::proxies! { [$($generics)*] $type => $proxy, |$value| $convert; }
        $crate::args::format::shown! { [$($generics)*] $type; }
    )*};
}

/// Implements both traits for types that print as what they dereference to.
macro_rules! transparent {
    ($([$($generics:tt)*] $type:ty => $target:ty;)*) => {$(
        $crate::args::format::proxies! { [$($generics)*] $type => $target, |value| **value; }
        $crate::args::format::shown! {
            [$($generics)*] $type, |value| $crate::args::format::Shown::<$target>(value);
        }
    )*};
}

pub(super) use {leaves, proxies, sent_as, shown, transparent};
