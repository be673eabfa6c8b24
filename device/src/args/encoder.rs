//! Packs values into words.

use core::marker::PhantomData;

use postcard::ser_flavors::Flavor;
use serde::ser::{Serialize, SerializeTuple, Serializer};
use wavelibc_wire::value::Tag;

use super::exports::Site;
use crate::payload::Words;

/// Longer strings and slices are cut here, where they already print more than a call may.
pub(super) const MAX_LEN: usize = 1 << 31;

/// Turns a run of bytes into words, holding back up to three bytes in a register.
pub struct Encoder<'a, W> {
    /// Raw for the same reason as in [`Borrowed`](super::parts::Borrowed).
    words: *mut W,
    borrow: PhantomData<&'a mut W>,
    pending: u32,
    pending_len: u32,
    /// The CPU has no section to find descriptors in, so they are gathered as they are used.
    #[cfg(not(gpu))]
    pub(super) shapes: std::vec::Vec<&'static [u8]>,
}

impl<'a, W: Words> Encoder<'a, W> {
    #[inline(always)]
    pub(crate) fn new(words: &'a mut W) -> Self {
        Self {
            words,
            borrow: PhantomData,
            pending: 0,
            pending_len: 0,
            #[cfg(not(gpu))]
            shapes: std::vec::Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn words(&mut self) -> &mut W {
        // SAFETY: the pointer came from a `&'a mut W`, and `self` is borrowed mutably.
        unsafe { &mut *self.words }
    }

    /// Appends the `len` bytes of `bits`, 1 to 4.
    #[inline(always)]
    fn put(&mut self, bits: u32, len: u32) {
        let joined = u64::from(self.pending) | u64::from(bits) << (8 * self.pending_len);
        if len == 4 || self.pending_len + len >= 4 {
            self.words().word(joined as u32);
            self.pending = (joined >> 32) as u32;
        } else {
            self.pending = joined as u32;
        }
        self.pending_len = (self.pending_len + len) % 4;
    }

    /// Appends postcard's encoding of the low `len` bytes of `bits`.
    #[inline(always)]
    fn serialize(&mut self, bits: u64, len: u32) {
        let bits = postcard::serialize_with_flavor(&FixedWidth { bits, len }, Register::default())
            .unwrap_or(0);
        self.put(bits as u32, len.min(4));
        if len > 4 {
            self.put((bits >> 32) as u32, len - 4);
        }
    }

    #[inline(always)]
    pub(super) fn tag(&mut self, tag: Tag) {
        self.put(tag as u32, 1);
    }

    /// Pads with zeros to a whole word.
    #[inline(always)]
    pub(crate) fn align(&mut self) {
        if self.pending_len > 0 {
            let word = self.pending;
            self.words().word(word);
        }
        (self.pending, self.pending_len) = (0, 0);
    }

    /// Appends `bytes` from the next word on.
    #[inline(always)]
    pub(super) fn run(&mut self, bytes: &[u8]) {
        self.align();
        self.words().bytes(bytes);
    }

    /// Appends a piece of a [`Tag::Text`].
    #[inline(always)]
    pub(super) fn text(&mut self, text: &str) {
        let (words, rest) = text.as_bytes().as_chunks();
        for &word in words {
            self.put(u32::from_le_bytes(word), 4);
        }
        for &byte in rest {
            self.put(byte.into(), 1);
        }
    }

    /// As [`Words::skip`], after [`Self::align`].
    #[inline(always)]
    pub(super) fn skip(&mut self, words: u32) -> bool {
        self.words().skip(words)
    }

    /// Starts a struct or variant.
    #[inline(always)]
    pub fn shape(&mut self, shape: Site) {
        #[cfg(not(gpu))]
        let shape = {
            self.shapes.push(shape.descriptor);
            shape.id
        };
        self.shape_with_id(shape);
    }

    #[inline(always)]
    pub(super) fn shape_with_id(&mut self, id: u64) {
        self.tag(Tag::Shape);
        self.put(id as u32, 4);
        self.put((id >> 32) as u32, 1);
    }

    /// Ends a value of this size. After one whose size varies, padding makes offsets constant again.
    #[inline(always)]
    pub fn end(&mut self, size: Option<u32>) {
        if size.is_none() {
            self.align();
        }
    }
}

/// A little-endian integer, as `postcard::fixint` encodes it. A varint would need run-time offsets.
///
/// `fixint` itself goes through a byte array. LLVM 22 makes that a vector, and for gfx11 then loses
/// 16-bit values that are the same in all lanes.
struct FixedWidth {
    bits: u64,
    len: u32,
}

impl Serialize for FixedWidth {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = serializer.serialize_tuple(self.len as usize)?;
        for byte in 0..self.len {
            bytes.serialize_element(&(self.bits.wrapping_shr(8 * byte) as u8))?;
        }
        bytes.end()
    }
}

/// postcard's output, in a register: a byte array would be moved to scratch or LDS.
#[derive(Default)]
struct Register {
    bits: u64,
    shift: u32,
}

impl Flavor for Register {
    type Output = u64;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.bits |= u64::from(byte).wrapping_shl(self.shift);
        self.shift = self.shift.wrapping_add(8);
        Ok(())
    }

    #[inline(always)]
    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.bits)
    }
}

/// A number, `bool` or `char`.
///
/// # Safety
/// A value has no padding, and its bytes in memory are its encoding.
pub unsafe trait Scalar: Copy {
    /// Appends the value.
    fn put<W: Words>(self, out: &mut Encoder<'_, W>);
}

macro_rules! scalars {
    ($($scalar:ty),* => |$value:ident, $out:ident| $put:expr) => {$(
        // SAFETY: a primitive has no padding, and GPUs and their hosts are little-endian.
        unsafe impl Scalar for $scalar {
            #[inline(always)]
            fn put<W: Words>(self, $out: &mut Encoder<'_, W>) {
                let $value = self;
                $put
            }
        }
    )*};
}

scalars!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, bool, char => |value, out| {
    out.serialize(value as u64, size_of::<Self>() as u32)
});
scalars!(f32, f64 => |value, out| value.to_bits().put(out));
#[cfg(gpu)]
scalars!(f16 => |value, out| value.to_bits().put(out));
scalars!(u128, i128 => |value, out| {
    (value as u64).put(out);
    ((value >> 64) as u64).put(out);
});

/// The first [`MAX_LEN`] elements.
#[inline(always)]
pub(super) fn bounded<T>(slice: &[T]) -> &[T] {
    slice.get(..MAX_LEN).unwrap_or(slice)
}

#[inline(always)]
pub(super) fn as_bytes<T: Scalar>(slice: &[T]) -> &[u8] {
    // SAFETY: a `Scalar` has no padding, so every byte of the slice is initialised.
    unsafe { core::slice::from_raw_parts(slice.as_ptr().cast(), size_of_val(slice)) }
}
