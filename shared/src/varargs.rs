//! Where the arguments of a C call lie in the block that its `va_list` points to.
//!
//! Nothing here allocates or panics, so a kernel can plan its own call when there is no host to ask.

use crate::c_format::{ArgType, Count, FormatError, MAX_ARGUMENTS, Piece, Pieces, Signature};

/// How a target's compiler lays out variadic arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Every argument on a 4-byte boundary: amdgcn.
    Packed,
    /// Every argument on a multiple of its size: nvptx64.
    Natural,
}

/// How much of a string a conversion may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Up to its NUL.
    None,
    /// No more characters than print as this many bytes.
    Fixed(u32),
    /// The `int` at this offset of the block is the limit; a negative one means none.
    At(u16),
}

/// A `%s` or `%ls` conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StringArg {
    /// Where the pointer lies in the block.
    pub offset: u16,
    /// Whether it points to 32-bit characters.
    pub wide: bool,
    /// The precision.
    pub limit: Limit,
}

/// What must be sent for one format: the block, and the strings that it points to.
#[derive(Clone, Debug)]
pub struct Plan<'a> {
    format: &'a [u8],
    offsets: heapless::Vec<u16, MAX_ARGUMENTS>,
    block_len: u32,
}

impl<'a> Plan<'a> {
    /// The longest block: every argument a vector of 16 doubles.
    pub const MAX_BLOCK_LEN: usize = MAX_ARGUMENTS * 128;

    /// Checks `format`, which has no terminating NUL, and lays out its arguments.
    pub fn new(format: &'a [u8], layout: Layout) -> Result<Self, FormatError> {
        let mut offsets = heapless::Vec::new();
        let mut end = 0;
        for arg_type in Signature::parse_variadic(format)?.types() {
            let size = size_in_block(arg_type);
            let alignment = match layout {
                Layout::Packed => 4,
                Layout::Natural => size,
            };
            let offset = align_up(end, alignment);
            // Both lists have one capacity, and every argument starts below `MAX_BLOCK_LEN`.
            let _ = offsets.push(offset as u16);
            end = offset + size;
        }
        Ok(Self {
            format,
            offsets,
            block_len: align_up(end, 4),
        })
    }

    /// The size of the block in bytes, rounded up to a multiple of 4.
    pub fn block_len(&self) -> usize {
        self.block_len as usize
    }

    /// The offset of each argument in the block.
    pub fn offsets(&self) -> &[u16] {
        &self.offsets
    }

    /// One entry per `%s` or `%ls` conversion, in the format's order; at most [`MAX_ARGUMENTS`].
    pub fn strings(&self) -> impl Iterator<Item = StringArg> + Clone {
        let offset = |index: u16| self.offsets.get(usize::from(index)).copied();
        Pieces::new(self.format).filter_map(move |piece| match piece {
            Ok(Piece::Conversion(conversion)) if conversion.letter == b's' => Some(StringArg {
                offset: offset(conversion.argument)?,
                wide: conversion.arg_type == ArgType::WideString,
                limit: match conversion.precision {
                    Count::None => Limit::None,
                    Count::Fixed(bytes) => Limit::Fixed(bytes),
                    Count::Argument(index) => Limit::At(offset(index)?),
                },
            }),
            _ => None,
        })
    }
}

fn align_up(offset: u32, power_of_two: u32) -> u32 {
    (offset + power_of_two - 1) & !(power_of_two - 1)
}

/// The room that an argument takes, without padding.
pub fn size_in_block(arg_type: ArgType) -> u32 {
    match arg_type {
        ArgType::Int | ArgType::Char | ArgType::WideChar => 4,
        ArgType::Long
        | ArgType::Double
        | ArgType::Pointer
        | ArgType::String
        | ArgType::WideString => 8,
        ArgType::Vector(element, 3) => element.size() as u32 * 4,
        ArgType::Vector(element, lanes) => element.size() as u32 * u32::from(lanes),
    }
}
