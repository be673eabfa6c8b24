//! The grammar of C formats. The macros, the host and the device all parse with it.
//!
//! Nothing here allocates or panics, so a kernel can link it.

mod parse;
mod signature;

use core::fmt;

pub use parse::Pieces;
pub use signature::{ArgType, Element, Signature};

/// The most arguments, and the most conversions, that one format may have.
pub const MAX_ARGUMENTS: usize = 512;

bitflags::bitflags! {
    /// The flag characters of a conversion.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// `-`
        const LEFT = 1;
        /// `+`
        const PLUS = 1 << 1;
        /// A space.
        const SPACE = 1 << 2;
        /// `#`
        const ALTERNATE = 1 << 3;
        /// `0`
        const ZERO = 1 << 4;
        /// `'`, which changes nothing in the C.UTF-8 locale.
        const GROUP = 1 << 5;
    }
}

/// A width or a precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// Not given.
    None,
    /// Written in the format; at most `INT_MAX`.
    Fixed(u32),
    /// Taken from the `int` argument with this index, counted from 0.
    Argument(u16),
}

/// One `%` conversion, with its arguments numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    /// The flag characters.
    pub flags: Flags,
    /// The least number of bytes to write.
    pub width: Count,
    /// The number after the dot.
    pub precision: Count,
    /// The conversion character; `%C` and `%S` appear as `c` and `s`.
    pub letter: u8,
    /// How many low bytes of an integer are printed: 1, 2, 4 or 8.
    pub integer_bytes: u8,
    /// The index of the printed argument, counted from 0.
    pub argument: u16,
    /// The type of that argument.
    pub arg_type: ArgType,
    /// Where the `%` is in the format.
    pub start: usize,
    /// One past the conversion character.
    pub end: usize,
}

/// A part of a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Bytes to copy. `%%` appears as one `%`.
    Text(&'a [u8]),
    /// An argument to print.
    Conversion(Conversion),
}

/// Why a format is refused, and which of its bytes are at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatError {
    /// What is wrong.
    pub problem: Problem,
    /// The first byte at fault.
    pub start: usize,
    /// One past the last byte at fault; within the format.
    pub end: usize,
}

/// The ways in which a format can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The format ends inside a conversion.
    Unfinished,
    /// No such conversion character.
    UnknownConversion,
    /// `%n`.
    WriteBack,
    /// Something stands between the two signs of `%%`.
    DecoratedPercent,
    /// The length does not go with the conversion character.
    Length,
    /// A width or precision above `INT_MAX`.
    NumberTooLarge,
    /// `vN` with an N that OpenCL does not have.
    VectorSize,
    /// A vector conversion that OpenCL leaves undefined.
    VectorType,
    /// `%0$d`.
    PositionZero,
    /// Numbered and unnumbered arguments in one format.
    MixedPositions,
    /// No conversion uses the argument with this index, though a later one is used.
    UnusedPosition(u16),
    /// One numbered argument is used as two types.
    ConflictingTypes,
    /// More than [`MAX_ARGUMENTS`] arguments or conversions.
    TooMany,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unfinished => "the format ends inside a conversion; write %% for a percent sign",
            Self::UnknownConversion => "unknown conversion; write %% for a percent sign",
            Self::WriteBack => "%n is not supported",
            Self::DecoratedPercent => "%% takes no position, flag, width, precision or length",
            Self::Length => "this length does not go with this conversion",
            Self::NumberTooLarge => "a width or precision is at most 2147483647",
            Self::VectorSize => "a vector has 2, 3, 4, 8 or 16 elements",
            Self::VectorType => {
                "a vector takes hh, h, hl or l with one of diouxX, or h, hl or l with one of aAeEfFgG"
            }
            Self::PositionZero => "arguments are numbered from 1",
            Self::MixedPositions => "numbered and unnumbered arguments cannot be mixed",
            Self::UnusedPosition(index) => {
                let position = u32::from(*index) + 1;
                return write!(f, "no conversion uses argument {position}, so its type is unknown");
            }
            Self::ConflictingTypes => "an earlier conversion uses this argument as another type",
            Self::TooMany => {
                return write!(f, "a format has at most {MAX_ARGUMENTS} arguments and as many conversions");
            }
        })
    }
}
