//! Values that the device formats itself, with `core::fmt`.
//!
//! Their code is the user's: it may print, panic or change something. So it runs once, and only
//! where [`Words::MAY_FORMAT`] holds.

use core::fmt::{self, Debug, Formatter, Write};
use core::marker::PhantomData;

use wavelibc_wire::record::MAX_LANE_WORDS;
use wavelibc_wire::value::{END_OF_TEXT, Tag};

use super::encoder::Scalar;
use super::parts::Borrowed;
use super::{Encode, Encoder, Format};
use crate::payload::Words;

/// Formats a value with the options of one placeholder. Stable Rust can give options to a
/// `Formatter` only through a literal format, so the macro writes a closure for each.
pub trait Options: Fn(&mut dyn Write, &dyn Debug) -> fmt::Result {}

impl<F: Fn(&mut dyn Write, &dyn Debug) -> fmt::Result> Options for F {}

/// Gives such a closure its signature.
#[inline(always)]
pub fn options<F: Fn(&mut dyn Write, &dyn Debug) -> fmt::Result>(options: F) -> F {
    options
}

/// Those of a placeholder that has none.
#[inline]
pub fn no_options(out: &mut dyn Write, value: &dyn Debug) -> fmt::Result {
    write!(out, "{value:?}")
}

/// A value, and the method of the trait that its placeholder asks for.
pub struct Formatted<'a, T: ?Sized>(pub &'a T, pub fn(&T, &mut Formatter) -> fmt::Result);

impl<T: ?Sized> Debug for Formatted<'_, T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.1(self.0, f)
    }
}

impl<T: ?Sized> Encode for Formatted<'_, T> {
    const SIZE: Option<u32> = None;
    const MAY_NEED_FORMATTING: bool = true;

    #[inline(always)]
    fn needs_formatting(&self) -> bool {
        true
    }

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut Encoder<'_, W>) {
        out.align();
        out.words().format(self);
    }
}

/// A placeholder's value, and its options.
pub struct Placed<V, O>(pub V, pub O);

impl<V: Encode, O: Options> Encode for Placed<V, O> {
    const SIZE: Option<u32> = V::SIZE;
    const MAY_NEED_FORMATTING: bool = V::MAY_NEED_FORMATTING;

    #[inline(always)]
    fn needs_formatting(&self) -> bool {
        self.0.needs_formatting()
    }

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut Encoder<'_, W>) {
        if const { !W::MAY_FORMAT || !V::MAY_NEED_FORMATTING } {
            return self.0.encode(out);
        }
        out.align();
        let mut words = WithOptions(out.words(), &self.1);
        let mut inner = Encoder::new(&mut words);
        self.0.encode(&mut inner);
        inner.align();
        #[cfg(not(gpu))]
        {
            let shapes = inner.shapes;
            out.shapes.extend(shapes);
        }
    }
}

struct WithOptions<'a, W, O>(&'a mut W, &'a O);

impl<W: Words, O: Options> Words for WithOptions<'_, W, O> {
    #[inline(always)]
    fn word(&mut self, word: u32) {
        self.0.word(word);
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.0.bytes(bytes);
    }

    #[inline(always)]
    fn skip(&mut self, words: u32) -> bool {
        self.0.skip(words)
    }

    #[inline(always)]
    fn format(&mut self, value: &dyn Debug) {
        format(self.0, self.1, value);
    }
}

/// Appends a [`Tag::Text`].
#[cold]
#[cfg_attr(gpu, optimize(size))]
fn format<W: Words>(words: &mut W, options: &dyn Options, value: &dyn Debug) {
    let mut text = Text {
        out: Encoder::new(words),
        len: 0,
    };
    text.out.tag(Tag::Text);
    if options(&mut text, value).is_err() && text.len <= MAX_TEXT {
        failed();
    }
    END_OF_TEXT.put(&mut text.out);
    text.out.align();
}

/// As `std` does.
#[cold]
pub fn failed() -> ! {
    panic!("a formatting trait implementation returned an error when the underlying stream did not")
}

/// More than this is too long for a call, so an endless text can stop there.
const MAX_TEXT: usize = if cfg!(gpu) {
    4 * MAX_LANE_WORDS as usize
} else {
    i32::MAX as usize
};

struct Text<'a, W> {
    out: Encoder<'a, W>,
    len: usize,
}

impl<W: Words> Write for Text<'_, W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.len > MAX_TEXT {
            return Err(fmt::Error);
        }
        self.len += text.len();
        self.out.text(text);
        Ok(())
    }
}

impl<T: Format + ?Sized> Debug for Borrowed<'_, T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.get().show_as_debug(f)
    }
}

/// A field of a derived type. As with an argument, Rust takes the inherent
/// items if it can, and else those of [`DebugField`].
pub struct Field<T: ?Sized>(PhantomData<T>);

impl<T: Format + ?Sized> Field<T> {
    /// The size of its encoding.
    pub const SIZE: Option<u32> = T::SIZE;

    /// What to send.
    #[inline(always)]
    pub fn sent(field: &T) -> Borrowed<'_, T> {
        Borrowed::new(field)
    }
}

/// The items of [`Field`] for a type that has only `Debug`.
pub trait DebugField<T: ?Sized> {
    /// The size of its encoding.
    const SIZE: Option<u32> = None;

    /// What to send.
    #[inline(always)]
    fn sent(field: &T) -> Formatted<'_, T>
    where
        T: Debug,
    {
        Formatted(field, T::fmt)
    }
}

impl<T: ?Sized> DebugField<T> for Field<T> {}
