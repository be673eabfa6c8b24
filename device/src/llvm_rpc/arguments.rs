//! Finds a call's arguments by their numbers, with no table.

use core::slice;

use wavelibc_wire::c_format::{ArgType, Conversion, Count, Piece, Pieces};
use wavelibc_wire::value::NULL_STRING;
use wavelibc_wire::varargs::size_in_block;

use super::MAX_SCAN;
use crate::request::string_len;

/// How a block holds its arguments, each of which starts at a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// As a `va_list` does.
    Varargs,
    /// As a macro's payload does, with floats as `f64`, and with an address in place of the
    /// characters of each string.
    Macro,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub format: &'a [u8],
    pub encoding: Encoding,
    block: *const u8,
    /// An argument's number and its offset. Unless arguments are numbered, it is always the next.
    cursor: (u16, u32),
}

/// Where an argument of a known type lies.
#[derive(Clone, Copy)]
pub struct Place(*const u8);

impl<'a> Call<'a> {
    /// # Safety
    /// For `'a`, `block` holds the arguments that `format` names, in this encoding.
    #[inline(always)]
    pub unsafe fn new(format: &'a [u8], block: *const u8, encoding: Encoding) -> Self {
        Self {
            format,
            encoding,
            block,
            cursor: (0, 0),
        }
    }

    fn size(&self, arg_type: ArgType) -> u32 {
        match (self.encoding, arg_type) {
            (Encoding::Macro, ArgType::String | ArgType::WideString) => 12,
            (Encoding::Macro, ArgType::Vector(element, 3)) => 3 * element.size() as u32,
            _ => size_in_block(arg_type),
        }
        .next_multiple_of(4)
    }

    /// The type of the first use of argument `index` other than as `ignored`.
    #[cold]
    #[optimize(size)]
    pub fn first_use(&self, index: u16, ignored: Option<ArgType>) -> Option<ArgType> {
        let mut pieces = Pieces::new(self.format);
        loop {
            let Piece::Conversion(Conversion {
                width,
                precision,
                argument,
                arg_type,
                ..
            }) = next_piece(&mut pieces)??
            else {
                continue;
            };
            if [width, precision].contains(&Count::Argument(index)) {
                return Some(ArgType::Int);
            } else if argument == index && Some(arg_type) != ignored {
                return Some(arg_type);
            }
        }
    }

    /// `None` if the format leaves out an earlier argument.
    #[cold]
    #[optimize(size)]
    pub fn locate(&mut self, index: u16, arg_type: ArgType) -> Option<Place> {
        let (mut at, mut offset) = if index < self.cursor.0 {
            (0, 0)
        } else {
            self.cursor
        };
        while at < index {
            offset += self.size(self.first_use(at, None)?);
            at += 1;
        }
        self.cursor = (index + 1, offset + self.size(arg_type));
        Some(Place(self.block.wrapping_add(offset as usize)))
    }

    /// The bytes of the string at `place`, but no more than `limit`; `None` for a null string.
    ///
    /// # Safety
    /// The argument is a string.
    pub unsafe fn string(&self, place: Place, limit: u32) -> Option<&'a [u8]> {
        // SAFETY: the caller's promise and `new`'s.
        unsafe {
            let (start, len) = self.characters(place)?;
            let len = len.map_or_else(
                || string_len(start, limit.min(MAX_SCAN)),
                |len| len.min(limit),
            );
            Some(slice::from_raw_parts(start, len as usize))
        }
    }

    /// The start of a string and, unless it ends at a NUL, its length in bytes.
    ///
    /// # Safety
    /// The argument is a string or a wide string.
    pub unsafe fn characters(&self, place: Place) -> Option<(*const u8, Option<u32>)> {
        // SAFETY: the caller's promise and `new`'s.
        unsafe {
            if self.encoding == Encoding::Macro {
                let len: u32 = place.read(0);
                (len != NULL_STRING).then(|| (place.read(4), Some(len)))
            } else {
                let start: *const u8 = place.read(0);
                (!start.is_null()).then_some((start, None))
            }
        }
    }
}

impl Place {
    /// # Safety
    /// The argument has a `T` at `offset`.
    #[inline(always)]
    pub unsafe fn read<T>(self, offset: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.add(offset).cast::<T>().read_unaligned() }
    }
}

/// The kernel's one copy of the parser. The inner `None` is a bad format.
#[cold]
#[inline(never)]
#[optimize(size)]
pub fn next_piece<'a>(pieces: &mut Pieces<'a>) -> Option<Option<Piece<'a>>> {
    pieces.next().map(Result::ok)
}
