//! The tagged encoding of Rust values.

use core::marker::PhantomData;
use core::ptr::NonNull;

use wavelibc_wire::value::Tag;

use super::encoder::{Encoder, Scalar, as_bytes, bounded};
use super::{Nothing, Pair, total};
use crate::payload::Words;

/// A type that [`println!`](crate::println!) and its kin can print with `{:?}`.
///
/// It is implemented for integers, floats, `bool`, `char`, `str`, references, pointers, arrays,
/// slices, tuples of up to 12, `Option`, `Result`, and heapless's `String` and `Vec`. Derive it for
/// your own structs and enums; it cannot be implemented by hand.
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
    message = "wavelibc cannot print `{Self}`",
    label = "does not implement `wavelibc::Format`",
    note = "add `#[derive(wavelibc::Format)]` to the type, or print its fields"
)]
pub trait Format {
    /// The size of the encoding in bytes, if it is the same for every value.
    #[doc(hidden)]
    const SIZE: Option<u32>;

    /// Appends a tag and the value.
    #[doc(hidden)]
    fn encode<W: Words>(&self, out: &mut Encoder<'_, W>);

    /// Appends a list of such values.
    #[doc(hidden)]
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

/// Implements [`Format`] from a size and a body.
macro_rules! formats {
    ($([$($generics:tt)*] $type:ty, $size:expr, |$value:pat_param, $out:ident| $encode:expr;)*) => {$(
        impl<$($generics)*> Format for $type {
            const SIZE: Option<u32> = $size;

            #[inline(always)]
            fn encode<W: Words>(&self, $out: &mut Encoder<'_, W>) {
                let $value = self;
                $encode
            }
        }
    )*};
}

macro_rules! scalars {
    ($($scalar:ty: $tag:expr),*) => {$(
        impl Format for $scalar {
            const SIZE: Option<u32> = Some(1 + size_of::<Self>() as u32);

            #[inline(always)]
            fn encode<W: Words>(&self, out: &mut Encoder<'_, W>) {
                out.tag($tag);
                self.put(out);
            }

            #[inline(always)]
            fn encode_slice<W: Words>(slice: &[Self], out: &mut Encoder<'_, W>) {
                let slice = bounded(slice);
                out.tag(Tag::Scalars);
                out.tag($tag);
                (slice.len() as u32).put(out);
                out.run(as_bytes(slice));
            }
        }
    )*};
}

scalars!(u8: Tag::U8, u16: Tag::U16, u32: Tag::U32, u64: Tag::U64, u128: Tag::U128);
scalars!(i8: Tag::I8, i16: Tag::I16, i32: Tag::I32, i64: Tag::I64, i128: Tag::I128);
scalars!(f32: Tag::F32, f64: Tag::F64, bool: Tag::Bool, char: Tag::Char);
#[cfg(target_pointer_width = "64")]
scalars!(usize: Tag::U64, isize: Tag::I64);
#[cfg(target_pointer_width = "32")]
scalars!(usize: Tag::U32, isize: Tag::I32);

/// A type that a printable pointer points to.
#[diagnostic::on_unimplemented(
    message = "wavelibc cannot print a pointer to `{Self}`",
    note = "cast it to a thin pointer first, as with `.cast::<()>()`"
)]
pub trait Pointee {
    /// Whether the pointer has a length beside its address.
    const HAS_LEN: bool;

    /// That length.
    fn len(pointer: *const Self) -> usize;
}

impl<T> Pointee for T {
    const HAS_LEN: bool = false;

    #[inline(always)]
    fn len(_: *const Self) -> usize {
        0
    }
}

impl<T> Pointee for [T] {
    const HAS_LEN: bool = true;

    #[inline(always)]
    fn len(pointer: *const Self) -> usize {
        pointer.len()
    }
}

impl Pointee for str {
    const HAS_LEN: bool = true;

    #[inline(always)]
    fn len(pointer: *const Self) -> usize {
        (pointer as *const [u8]).len()
    }
}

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
    fn get(&self) -> &'a T {
        // SAFETY: the pointer came from a `&'a T`.
        unsafe { &*self.0 }
    }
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
fn variant<W: Words>(tag: Tag, value: &impl Format, out: &mut Encoder<'_, W>) {
    out.tag(tag);
    value.encode(out);
    out.align();
}

formats! {
    [] Nothing, Some(0), |_, _out| ();
    [A: Format, B: Format] Pair<A, B>, total(&[A::SIZE, B::SIZE]), |Pair(first, second), out| {
        first.encode(out);
        second.encode(out);
    };
    [T: Format + ?Sized] Borrowed<'_, T>, T::SIZE, |value, out| value.get().encode(out);
    [T: Format + ?Sized] &T, T::SIZE, |value, out| T::encode(value, out);
    [T: Format + ?Sized] &mut T, T::SIZE, |value, out| T::encode(value, out);
    [] str, None, |text, out| {
        let bytes = bounded(text.as_bytes());
        out.tag(Tag::Str);
        (bytes.len() as u32).put(out);
        out.run(bytes);
    };
    [T: Format] [T], None, |slice, out| T::encode_slice(slice, out);
    [T: Format, const N: usize] [T; N], array_size(T::SIZE, N), |array, out| {
        if Self::SIZE.is_none() {
            return T::encode_slice(array, out);
        }
        out.tag(Tag::List);
        (N as u32).put(out);
        for element in array {
            element.encode(out);
        }
    };
    [T: Format] Option<T>, None, |option, out| match option {
        Some(value) => variant(Tag::Some, value, out),
        None => variant(Tag::None, &Nothing, out),
    };
    [T: Format, E: Format] Result<T, E>, None, |result, out| match result {
        Ok(value) => variant(Tag::Ok, value, out),
        Err(error) => variant(Tag::Err, error, out),
    };
    [T: Pointee + ?Sized] *const T, Some(if T::HAS_LEN { 19 } else { 9 }), |&pointer, out| {
        if T::HAS_LEN {
            out.tag(Tag::SlicePointer);
        }
        out.tag(Tag::Pointer);
        (pointer.addr() as u64).put(out);
        if T::HAS_LEN {
            (T::len(pointer) as u64).encode(out);
        }
    };
    [T: Pointee + ?Sized] *mut T, <*const T>::SIZE, |pointer, out| pointer.cast_const().encode(out);
    [T: Pointee + ?Sized] NonNull<T>, <*const T>::SIZE, |pointer, out| pointer.as_ptr().encode(out);
    [const N: usize, L: heapless::LenType] heapless::String<N, L>, None, |text, out| text.as_str().encode(out);
    [T: Format, const N: usize, L: heapless::LenType] heapless::Vec<T, N, L>, None, |list, out| {
        T::encode_slice(list, out);
    };
}

macro_rules! tuples {
    ($($len:literal: ($($index:tt $member:ident),*))*) => {$(
        formats! {
            [$($member: Format),*] ($($member,)*), total(&[Some(2), $($member::SIZE),*]), |_tuple, out| {
                out.tag(Tag::Tuple);
                u8::put($len, out);
                $(_tuple.$index.encode(out);)*
            };
        }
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
