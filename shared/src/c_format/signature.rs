//! The argument types that a format asks for.

use super::{Count, FormatError, MAX_ARGUMENTS, Piece, Pieces, Problem};

/// The type of an argument after C's promotions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgType {
    /// A 32-bit integer.
    Int,
    /// A 32-bit integer that only `%c` prints.
    Char,
    /// A 32-bit integer that only `%lc` prints.
    WideChar,
    /// A 64-bit integer.
    Long,
    /// A `double`, or a `long double`, which is the same on the GPU.
    Double,
    /// A pointer whose value is printed.
    Pointer,
    /// A pointer to bytes.
    String,
    /// A pointer to 32-bit characters.
    WideString,
    /// An OpenCL vector and its number of elements.
    Vector(Element, u8),
}

/// The element type of a vector. Elements are not promoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// An 8-bit integer.
    Char,
    /// A 16-bit integer.
    Short,
    /// A 32-bit integer.
    Int,
    /// A 64-bit integer.
    Long,
    /// A 16-bit float.
    Half,
    /// A 32-bit float.
    Float,
    /// A 64-bit float.
    Double,
}

impl Element {
    /// The size in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Char => 1,
            Self::Short | Self::Half => 2,
            Self::Int | Self::Float => 4,
            Self::Long | Self::Double => 8,
        }
    }
}

impl ArgType {
    /// The type of a numbered argument that one conversion uses as `self` and another as `other`.
    fn unify(self, other: Self) -> Option<Self> {
        let is_int = |arg_type| matches!(arg_type, Self::Int | Self::Char | Self::WideChar);
        if self == other {
            Some(self)
        } else {
            (is_int(self) && is_int(other)).then_some(Self::Int)
        }
    }
}

/// The type of each argument of a valid format.
#[derive(Clone, Debug)]
pub struct Signature {
    /// `None` only while parsing.
    types: heapless::Vec<Option<ArgType>, MAX_ARGUMENTS>,
}

impl Signature {
    /// Checks the whole of `format` for a macro call, where a string travels without its address.
    pub fn parse(format: &[u8]) -> Result<Self, FormatError> {
        Self::parse_as(format, |arg_type| arg_type)
    }

    /// Checks the whole of `format` for a C call, where a string is a pointer like any other.
    pub fn parse_variadic(format: &[u8]) -> Result<Self, FormatError> {
        Self::parse_as(format, |arg_type| match arg_type {
            ArgType::String | ArgType::WideString => ArgType::Pointer,
            ArgType::Char | ArgType::WideChar => ArgType::Int,
            other => other,
        })
    }

    fn parse_as(
        format: &[u8],
        passed_as: impl Fn(ArgType) -> ArgType,
    ) -> Result<Self, FormatError> {
        let mut signature = Self {
            types: heapless::Vec::new(),
        };
        for piece in Pieces::new(format) {
            let Piece::Conversion(conversion) = piece? else {
                continue;
            };
            let at_fault = |problem| FormatError {
                problem,
                start: conversion.start,
                end: conversion.end,
            };
            for count in [conversion.width, conversion.precision] {
                if let Count::Argument(index) = count {
                    signature.require(index, ArgType::Int).map_err(at_fault)?;
                }
            }
            signature
                .require(conversion.argument, passed_as(conversion.arg_type))
                .map_err(at_fault)?;
        }
        match signature.types.iter().position(Option::is_none) {
            None => Ok(signature),
            Some(index) => Err(FormatError {
                problem: Problem::UnusedPosition(index as u16),
                start: 0,
                end: 0,
            }),
        }
    }

    fn require(&mut self, index: u16, arg_type: ArgType) -> Result<(), Problem> {
        let index = usize::from(index);
        while self.types.len() <= index {
            self.types.push(None).map_err(|_| Problem::TooMany)?;
        }
        let slot = self.types.get_mut(index).ok_or(Problem::TooMany)?;
        *slot = Some(
            slot.unwrap_or(arg_type)
                .unify(arg_type)
                .ok_or(Problem::ConflictingTypes)?,
        );
        Ok(())
    }

    /// The types, in the order in which the arguments are passed.
    pub fn types(&self) -> impl Iterator<Item = ArgType> {
        self.types.iter().flatten().copied()
    }
}
