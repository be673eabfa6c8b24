//! Reads arguments out of a `va_list`'s block or a macro's payload.

use wavelibc_wire::c_format::{ArgType, Conversion, Element};
use wavelibc_wire::value::{NULL_STRING, UNICODE_CHAR, Utf8, widen_half};

use crate::Error;

pub(super) struct Arguments<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) offsets: &'a [usize],
    pub(super) encoding: Encoding<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Encoding<'a> {
    Varargs { strings: &'a [Option<&'a [u8]>] },
    Macro { types: &'a [ArgType], doubles: bool },
}

/// Where one number lies in each payload of a format.
#[derive(Clone, Copy)]
pub(super) struct Place {
    offset: usize,
    is_single: bool,
}

impl Place {
    #[inline(always)]
    fn read<const N: usize>(self, payload: &[u8]) -> Option<[u8; N]> {
        payload.get(self.offset..)?.first_chunk().copied()
    }

    #[inline(always)]
    pub(super) fn int(self, payload: &[u8]) -> Option<u32> {
        self.read(payload).map(u32::from_le_bytes)
    }

    #[inline(always)]
    pub(super) fn long(self, payload: &[u8]) -> Option<u64> {
        self.read(payload).map(u64::from_le_bytes)
    }

    #[inline(always)]
    pub(super) fn float(self, payload: &[u8]) -> Option<f64> {
        match self.is_single {
            true => self.int(payload).map(|bits| f32::from_bits(bits).into()),
            false => self.long(payload).map(f64::from_bits),
        }
    }
}

/// One element of a vector.
pub(super) enum Lane {
    Integer(u64),
    Single(f32),
    Double(f64),
}

/// Where each argument starts in a macro's payload; `None` if a string's length is not there.
#[inline]
pub(super) fn offsets(
    types: &[ArgType],
    doubles: bool,
    payload: &[u8],
) -> impl Iterator<Item = Option<usize>> {
    let mut end = 0;
    types.iter().map(move |&arg_type| {
        let start = end;
        end += match arg_type {
            ArgType::Int | ArgType::Char | ArgType::WideChar => 4,
            ArgType::Double if !doubles => 4,
            ArgType::Long | ArgType::Pointer | ArgType::Double => 8,
            ArgType::Vector(element, lanes) => {
                (element.size() * usize::from(lanes)).next_multiple_of(4)
            }
            ArgType::String | ArgType::WideString => {
                4 + inline_string(payload, start)?
                    .map_or(0, <[u8]>::len)
                    .next_multiple_of(4)
            }
        };
        Some(start)
    })
}

/// The outer `None` is a payload that ends too early, the inner one a null string.
#[inline]
pub(super) fn inline_string(payload: &[u8], start: usize) -> Option<Option<&[u8]>> {
    let (len, rest) = payload.get(start..)?.split_first_chunk()?;
    match u32::from_le_bytes(*len) {
        NULL_STRING => Some(None),
        len => rest.get(..len as usize).map(Some),
    }
}

impl<'a> Arguments<'a> {
    #[inline(always)]
    pub(super) fn place(&self, index: u16) -> Place {
        Place {
            offset: self.offsets[usize::from(index)],
            is_single: self.floats_are_single(),
        }
    }

    fn read<const N: usize>(&self, index: u16, skip: usize) -> Result<[u8; N], Error> {
        let rest = self.bytes.get(skip..).unwrap_or_default();
        self.place(index).read(rest).ok_or(Error::TRUNCATED)
    }

    #[inline(always)]
    pub(super) fn int(&self, index: u16) -> Result<u32, Error> {
        self.place(index).int(self.bytes).ok_or(Error::TRUNCATED)
    }

    #[inline(always)]
    pub(super) fn long(&self, index: u16) -> Result<u64, Error> {
        self.place(index).long(self.bytes).ok_or(Error::TRUNCATED)
    }

    #[inline(always)]
    pub(super) fn floats_are_single(&self) -> bool {
        matches!(self.encoding, Encoding::Macro { doubles: false, .. })
    }

    #[inline(always)]
    pub(super) fn float(&self, index: u16) -> Result<f64, Error> {
        self.place(index).float(self.bytes).ok_or(Error::TRUNCATED)
    }

    pub(super) fn character(&self, conversion: &Conversion) -> Result<Utf8, Error> {
        let word = self.int(conversion.argument)?;
        Ok(match self.encoding {
            _ if conversion.arg_type == ArgType::WideChar => wide(word)?,
            Encoding::Macro { types, .. }
                if types[usize::from(conversion.argument)] == ArgType::Char
                    && word & UNICODE_CHAR != 0 =>
            {
                wide(word & !UNICODE_CHAR)?
            }
            _ => Utf8::byte(word as u8),
        })
    }

    /// The string of argument `index`, which the `ordinal`th string conversion prints.
    #[inline]
    pub(super) fn string(&self, index: u16, ordinal: usize) -> Result<Option<&'a [u8]>, Error> {
        match self.encoding {
            Encoding::Varargs { strings } => strings.get(ordinal).copied(),
            Encoding::Macro { .. } => inline_string(self.bytes, self.offsets[usize::from(index)]),
        }
        .ok_or(Error::TRUNCATED)
    }

    pub(super) fn lane(&self, index: u16, element: Element, lane: u8) -> Result<Lane, Error> {
        let skip = element.size() * usize::from(lane);
        Ok(match element {
            Element::Char => Lane::Integer(u8::from_le_bytes(self.read(index, skip)?).into()),
            Element::Short => Lane::Integer(u16::from_le_bytes(self.read(index, skip)?).into()),
            Element::Int => Lane::Integer(u32::from_le_bytes(self.read(index, skip)?).into()),
            Element::Long => Lane::Integer(u64::from_le_bytes(self.read(index, skip)?)),
            Element::Half => Lane::Single(widen_half(u16::from_le_bytes(self.read(index, skip)?))),
            Element::Float => Lane::Single(f32::from_le_bytes(self.read(index, skip)?)),
            Element::Double => Lane::Double(f64::from_le_bytes(self.read(index, skip)?)),
        })
    }
}

#[inline]
pub(super) fn wide(code: u32) -> Result<Utf8, Error> {
    Utf8::new(code).ok_or(Error::WideCharacter(code))
}
