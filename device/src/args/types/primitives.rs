//! Numbers, strings and pointers.

use core::ffi::CStr;
use core::ptr::NonNull;

use wavelibc_wire::value::Tag;

use crate::args::encoder::{Scalar, as_bytes, bounded};
use crate::args::format::{leaves, sent_as, shown, transparent};
use crate::args::{Encode, Encoder};
use crate::payload::Words;

macro_rules! scalars {
    ($($scalar:ty: $tag:expr),*) => {$(
        impl Encode for $scalar {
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

        shown! { [] $scalar; }
    )*};
}

scalars!(u8: Tag::U8, u16: Tag::U16, u32: Tag::U32, u64: Tag::U64, u128: Tag::U128);
scalars!(i8: Tag::I8, i16: Tag::I16, i32: Tag::I32, i64: Tag::I64, i128: Tag::I128);
scalars!(f32: Tag::F32, f64: Tag::F64, bool: Tag::Bool, char: Tag::Char);
#[cfg(gpu)]
scalars!(f16: Tag::F16);
#[cfg(target_pointer_width = "64")]
scalars!(usize: Tag::U64, isize: Tag::I64);
#[cfg(target_pointer_width = "32")]
scalars!(usize: Tag::U32, isize: Tag::I32);

/// A type that a printable pointer points to.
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

#[inline(always)]
fn string<W: Words>(tag: Tag, bytes: &[u8], out: &mut Encoder<'_, W>) {
    let bytes = bounded(bytes);
    out.tag(tag);
    (bytes.len() as u32).put(out);
    out.run(bytes);
}

leaves! {
    [] str, None, |text, out| string(Tag::Str, text.as_bytes(), out);
    [] CStr, None, |text, out| string(Tag::CStr, text.to_bytes_with_nul(), out);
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
}

shown! {
    [] str;
    [] CStr;
    [T: Pointee + ?Sized] *const T;
}

sent_as! {
    [T: Pointee + ?Sized] *mut T => *const T, |pointer| pointer.cast_const();
    [T: Pointee + ?Sized] NonNull<T> => *const T, |pointer| pointer.as_ptr().cast_const();
}

transparent! {
    [const N: usize, L: heapless::LenType] heapless::String<N, L> => str;
}
