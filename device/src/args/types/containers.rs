//! References, arrays, slices, tuples, `Option` and `Result`.

use core::fmt::{self, Formatter};

use wavelibc_wire::value::Tag;

use crate::args::encoder::Scalar;
use crate::args::format::{Shown, shown, transparent};
use crate::args::{Encode, Encoder, Format, Nothing, total};
use crate::payload::Words;

/// Implements [`Encode`] from the types inside, a size, a test and a body.
macro_rules! containers {
    ($([$($member:ident),* $(; $($more:tt)*)?] $type:ty, $size:expr,
        |$value:ident| $needs_formatting:expr, |$out:ident| $encode:expr;)*) => {$(
        impl<$($member: Encode,)* $($($more)*)?> Encode for $type {
            const SIZE: Option<u32> = $size;
            const MAY_NEED_FORMATTING: bool = false $(|| $member::MAY_NEED_FORMATTING)*;

            #[inline(always)]
            fn needs_formatting(&self) -> bool {
                let $value = self;
                Self::MAY_NEED_FORMATTING && $needs_formatting
            }

            #[inline(always)]
            fn encode<W: Words>(&self, $out: &mut Encoder<'_, W>) {
                let $value = self;
                $encode
            }
        }
    )*};
}

/// Longer arrays are sent as slices, from memory.
const MAX_ARRAY_IN_REGISTERS: usize = 16;

const fn array_size(element: Option<u32>, len: usize) -> Option<u32> {
    match element {
        Some(size) if len <= MAX_ARRAY_IN_REGISTERS => Some(5 + size * len as u32),
        _ => None,
    }
}

#[inline(always)]
fn variant<W: Words>(tag: Tag, value: &impl Encode, out: &mut Encoder<'_, W>) {
    out.tag(tag);
    value.encode(out);
    out.align();
}

containers! {
    [T] [T], None, |slice| slice.iter().any(T::needs_formatting), |out| T::encode_slice(slice, out);
    [T; const N: usize] [T; N], array_size(T::SIZE, N), |array| array.as_slice().needs_formatting(), |out| {
        if Self::SIZE.is_none() {
            return T::encode_slice(array, out);
        }
        out.tag(Tag::List);
        (N as u32).put(out);
        for element in array {
            element.encode(out);
        }
    };
    [T] Option<T>, None, |option| option.as_ref().is_some_and(T::needs_formatting), |out| match option {
        Some(value) => variant(Tag::Some, value, out),
        None => variant(Tag::None, &Nothing, out),
    };
    [T, E] Result<T, E>, None,
    |result| result.as_ref().map_or_else(E::needs_formatting, T::needs_formatting), |out| match result {
        Ok(value) => variant(Tag::Ok, value, out),
        Err(error) => variant(Tag::Err, error, out),
    };
}

impl<T: Format> Format for [T] {
    fn show_as_debug(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Shown)).finish()
    }
}

shown! {
    [T: Format, const N: usize] [T; N], |array| Shown(array.as_slice());
    [T: Format] Option<T>, |option| option.as_ref().map(Shown);
    [T: Format, E: Format] Result<T, E>, |result| result.as_ref().map(Shown).map_err(Shown);
}

transparent! {
    [T: Format + ?Sized] &T => T;
    [T: Format + ?Sized] &mut T => T;
    [T: Format, const N: usize, L: heapless::LenType] heapless::Vec<T, N, L> => [T];
}

macro_rules! tuples {
    ($($len:literal: ($($index:tt $member:ident),*))*) => {$(
        containers! {
            [$($member),*] ($($member,)*), total(&[Some(2), $($member::SIZE),*]),
            |_tuple| false $(|| _tuple.$index.needs_formatting())*, |out| {
                out.tag(Tag::Tuple);
                u8::put($len, out);
                $(_tuple.$index.encode(out);)*
            };
        }
        shown! { [$($member: Format),*] ($($member,)*), |_tuple| ($(Shown(&_tuple.$index),)*); }
    )*};
}

tuples! {
    0: ()
    1: (0 A)
    2: (0 A, 1 B)
    3: (0 A, 1 B, 2 C)
    4: (0 A, 1 B, 2 C, 3 D)
    5: (0 A, 1 B, 2 C, 3 D, 4 E)
    6: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    7: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    8: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
    9: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I)
    10: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J)
    11: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K)
    12: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K, 11 L)
}
