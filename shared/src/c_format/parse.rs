//! Splits a format into text and conversions.

use super::{
    ArgType, Conversion, Count, Element, Flags, FormatError, MAX_ARGUMENTS, Piece, Problem,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Length {
    None,
    /// `hh`
    Char,
    /// `h`
    Short,
    /// `hl`, for vectors only.
    Int,
    /// `l`
    Long,
    /// `ll`, `j`, `z` and `t`, which are all 64 bits on the GPU.
    OtherLong,
    /// `L`
    LongDouble,
}

/// The pieces of a format, in order. It ends after the first error.
#[derive(Clone, Debug)]
pub struct Pieces<'a> {
    format: &'a [u8],
    at: usize,
    conversions: u16,
    next_argument: u16,
    numbered: bool,
}

impl<'a> Pieces<'a> {
    /// Starts at the first byte of `format`, which has no terminating NUL.
    pub fn new(format: &'a [u8]) -> Self {
        Self {
            format,
            at: 0,
            conversions: 0,
            next_argument: 0,
            numbered: false,
        }
    }

    fn peek(&self) -> Option<u8> {
        self.format.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Saturates, so that callers need only compare with their own limit.
    fn number(&mut self) -> Option<u32> {
        let mut number = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            let tens = number.unwrap_or(0u32).saturating_mul(10);
            number = Some(tens.saturating_add(u32::from(digit - b'0')));
            self.at += 1;
        }
        number
    }

    /// The `N` of `N$`.
    fn position(&mut self) -> Option<u32> {
        let start = self.at;
        let position = self.number().filter(|_| self.eat(b'$'));
        if position.is_none() {
            self.at = start;
        }
        position
    }

    fn argument(&mut self, position: Option<u32>) -> Result<u16, Problem> {
        let index = match position {
            Some(position) => {
                self.numbered = true;
                position.checked_sub(1).ok_or(Problem::PositionZero)?
            }
            None => {
                self.next_argument += 1;
                u32::from(self.next_argument - 1)
            }
        };
        if self.numbered && self.next_argument > 0 {
            Err(Problem::MixedPositions)
        } else if index as usize >= MAX_ARGUMENTS {
            Err(Problem::TooMany)
        } else {
            Ok(index as u16)
        }
    }

    fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= match self.peek() {
                Some(b'-') => Flags::LEFT,
                Some(b'+') => Flags::PLUS,
                Some(b' ') => Flags::SPACE,
                Some(b'#') => Flags::ALTERNATE,
                Some(b'0') => Flags::ZERO,
                Some(b'\'') => Flags::GROUP,
                _ => return flags,
            };
            self.at += 1;
        }
    }

    fn count(&mut self, absent: Count) -> Result<Count, Problem> {
        if self.eat(b'*') {
            let position = self.position();
            return self.argument(position).map(Count::Argument);
        }
        match self.number() {
            None => Ok(absent),
            Some(number) if number <= i32::MAX as u32 => Ok(Count::Fixed(number)),
            Some(_) => Err(Problem::NumberTooLarge),
        }
    }

    fn lanes(&mut self) -> Result<Option<u8>, Problem> {
        if !self.eat(b'v') {
            return Ok(None);
        }
        match self.number() {
            Some(lanes @ (2 | 3 | 4 | 8 | 16)) => Ok(Some(lanes as u8)),
            _ => Err(Problem::VectorSize),
        }
    }

    fn length(&mut self) -> Length {
        if self.eat(b'h') {
            if self.eat(b'h') {
                Length::Char
            } else if self.eat(b'l') {
                Length::Int
            } else {
                Length::Short
            }
        } else if self.eat(b'l') {
            if self.eat(b'l') {
                Length::OtherLong
            } else {
                Length::Long
            }
        } else if self.eat(b'j') || self.eat(b'q') || self.eat(b'z') || self.eat(b't') {
            Length::OtherLong
        } else if self.eat(b'L') {
            Length::LongDouble
        } else {
            Length::None
        }
    }

    /// Parses what follows the `%` at `start`.
    fn conversion(&mut self, start: usize) -> Result<Conversion, Problem> {
        let position = self.position();
        let flags = self.flags();
        let width = self.count(Count::None)?;
        let precision = if self.eat(b'.') {
            self.count(Count::Fixed(0))?
        } else {
            Count::None
        };
        let lanes = self.lanes()?;
        let length = self.length();
        let letter = self.peek().ok_or(Problem::Unfinished)?;
        self.at += 1;
        let (letter, length) = match (letter, length) {
            (b'C' | b'S', Length::None) => (letter.to_ascii_lowercase(), Length::Long),
            other => other,
        };
        let arg_type = match lanes {
            None => scalar_type(letter, length)?,
            Some(lanes) => ArgType::Vector(element(letter, length)?, lanes),
        };
        let argument = self.argument(position)?;
        if usize::from(self.conversions) == MAX_ARGUMENTS {
            return Err(Problem::TooMany);
        }
        self.conversions += 1;
        let integer_bytes = match length {
            Length::Char => 1,
            Length::Short => 2,
            Length::None | Length::Int => 4,
            Length::Long | Length::OtherLong | Length::LongDouble => 8,
        };
        let end = self.at;
        Ok(Conversion {
            flags,
            width,
            precision,
            letter,
            integer_bytes,
            argument,
            arg_type,
            start,
            end,
        })
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Result<Piece<'a>, FormatError>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.at;
        while self.peek().is_some_and(|byte| byte != b'%') {
            self.at += 1;
        }
        if self.at > start {
            return self
                .format
                .get(start..self.at)
                .map(|text| Ok(Piece::Text(text)));
        }
        if !self.eat(b'%') {
            return None;
        }
        if self.eat(b'%') {
            return Some(Ok(Piece::Text(b"%")));
        }
        Some(
            self.conversion(start)
                .map(Piece::Conversion)
                .map_err(|problem| {
                    let end = core::mem::replace(&mut self.at, self.format.len());
                    FormatError {
                        problem,
                        start,
                        end,
                    }
                }),
        )
    }
}

fn is_float(letter: u8) -> bool {
    matches!(letter.to_ascii_lowercase(), b'a' | b'e' | b'f' | b'g')
}

fn scalar_type(letter: u8, length: Length) -> Result<ArgType, Problem> {
    let integer = matches!(
        letter,
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'b' | b'B'
    );
    match (letter, length) {
        (_, Length::None | Length::Char | Length::Short) if integer => Ok(ArgType::Int),
        // glibc reads `%Ld` as `%lld`, and old programs write that.
        (_, Length::Long | Length::OtherLong | Length::LongDouble) if integer => Ok(ArgType::Long),
        (_, Length::None | Length::Long | Length::LongDouble) if is_float(letter) => {
            Ok(ArgType::Double)
        }
        (b'c', Length::None) => Ok(ArgType::Char),
        (b'c', Length::Long) => Ok(ArgType::WideChar),
        (b's', Length::None) => Ok(ArgType::String),
        (b's', Length::Long) => Ok(ArgType::WideString),
        (b'p', Length::None) => Ok(ArgType::Pointer),
        (b'n', _) => Err(Problem::WriteBack),
        (b'%', _) => Err(Problem::DecoratedPercent),
        (b'c' | b's' | b'p' | b'C' | b'S', _) => Err(Problem::Length),
        _ if integer || is_float(letter) => Err(Problem::Length),
        _ => Err(Problem::UnknownConversion),
    }
}

fn element(letter: u8, length: Length) -> Result<Element, Problem> {
    let integer = matches!(letter, b'd' | b'i' | b'o' | b'u' | b'x' | b'X');
    match length {
        Length::Char if integer => Ok(Element::Char),
        Length::Short if integer => Ok(Element::Short),
        Length::Int if integer => Ok(Element::Int),
        Length::Long if integer => Ok(Element::Long),
        Length::Short if is_float(letter) => Ok(Element::Half),
        Length::Int if is_float(letter) => Ok(Element::Float),
        Length::Long if is_float(letter) => Ok(Element::Double),
        _ => Err(Problem::VectorType),
    }
}
