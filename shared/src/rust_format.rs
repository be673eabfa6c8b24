//! The grammar of Rust formats, as `core::fmt` documents it. The macros and the host parse with it.

use core::fmt;

/// Which argument a placeholder, width or precision refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    /// The next one in order.
    Next,
    /// The one with this index.
    Index(u16),
    /// A named or captured one.
    Name(&'a str),
}

/// A width or a precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count<'a> {
    /// Not given.
    None,
    /// Written in the format.
    Fixed(u16),
    /// Taken from a `usize` argument.
    Argument(Argument<'a>),
}

/// Where a value stands in a wider field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// `<`
    Left,
    /// `^`
    Center,
    /// `>`
    Right,
}

/// The letters at the end of a placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// None.
    Display,
    /// `?`
    Debug,
    /// `x?`
    DebugLowerHex,
    /// `X?`
    DebugUpperHex,
    /// `x`
    LowerHex,
    /// `X`
    UpperHex,
    /// `o`
    Octal,
    /// `b`
    Binary,
    /// `e`
    LowerExp,
    /// `E`
    UpperExp,
    /// `p`
    Pointer,
}

/// The options of a placeholder that cannot come from arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// What to pad with.
    pub fill: char,
    /// The alignment, unless it is left to the type.
    pub align: Option<Align>,
    /// `+`
    pub plus: bool,
    /// `#`
    pub alternate: bool,
    /// `0`
    pub zero: bool,
    /// How to print.
    pub style: Style,
}

/// One `{...}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placeholder<'a> {
    /// What to print.
    pub argument: Argument<'a>,
    /// How to print it.
    pub options: Options,
    /// The least number of characters.
    pub width: Count<'a>,
    /// The number after the dot.
    pub precision: Count<'a>,
}

/// A part of a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Text to copy. A doubled brace appears as one.
    Text(&'a str),
    /// An argument to print.
    Placeholder(Placeholder<'a>),
}

/// The ways in which a format can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A placeholder does not end where it should.
    Unclosed,
    /// A `}` outside a placeholder.
    StrayBrace,
    /// The letters name no style.
    UnknownStyle,
    /// An index, width or precision above 65535.
    NumberTooLarge,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unclosed => "expected `}`; write {{ for a brace",
            Self::StrayBrace => "unmatched `}`; write }} for a brace",
            Self::UnknownStyle => "unknown style; the styles are ? x? X? x X o b e E p",
            Self::NumberTooLarge => "an index, width or precision is at most 65535",
        })
    }
}

/// Why a format is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatError<'a> {
    /// What is wrong.
    pub problem: Problem,
    /// The placeholder, as far as it was read.
    pub culprit: &'a str,
}

/// The pieces of a format, in order. It ends after the first error.
#[derive(Clone, Debug)]
pub struct Pieces<'a> {
    rest: &'a str,
}

impl<'a> Pieces<'a> {
    /// Starts at the beginning of `format`.
    pub fn new(format: &'a str) -> Self {
        Self { rest: format }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let len = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|c| {
            c == '_' || c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace())
        })
    }

    /// An index, a name, or nothing.
    fn argument(&mut self) -> Result<Argument<'a>, Problem> {
        match self.take_while(|c| c.is_ascii_digit()) {
            "" => Ok(match self.word() {
                "" => Argument::Next,
                name => Argument::Name(name),
            }),
            digits => digits
                .parse()
                .map(Argument::Index)
                .map_err(|_| Problem::NumberTooLarge),
        }
    }

    fn count(&mut self) -> Result<Count<'a>, Problem> {
        let start = self.rest;
        Ok(match self.argument()? {
            Argument::Next => Count::None,
            argument if self.eat("$") => Count::Argument(argument),
            Argument::Index(number) => Count::Fixed(number),
            Argument::Name(_) => {
                // Those letters were the style.
                self.rest = start;
                Count::None
            }
        })
    }

    fn fill_and_align(&mut self) -> (char, Option<Align>) {
        let align = |c| match c {
            Some('<') => Some(Align::Left),
            Some('^') => Some(Align::Center),
            Some('>') => Some(Align::Right),
            _ => None,
        };
        let mut chars = self.rest.chars();
        let first = chars.next();
        let after_first = chars.as_str();
        if let (Some(fill), Some(align)) = (first, align(chars.next())) {
            self.rest = chars.as_str();
            return (fill, Some(align));
        }
        if align(first).is_some() {
            self.rest = after_first;
        }
        (' ', align(first))
    }

    fn style(&mut self) -> Result<Style, Problem> {
        Ok(match (self.word(), self.eat("?")) {
            ("", false) => Style::Display,
            ("", true) => Style::Debug,
            ("x", true) => Style::DebugLowerHex,
            ("X", true) => Style::DebugUpperHex,
            ("x", false) => Style::LowerHex,
            ("X", false) => Style::UpperHex,
            ("o", false) => Style::Octal,
            ("b", false) => Style::Binary,
            ("e", false) => Style::LowerExp,
            ("E", false) => Style::UpperExp,
            ("p", false) => Style::Pointer,
            _ => return Err(Problem::UnknownStyle),
        })
    }

    /// Parses what follows a `{`.
    fn placeholder(&mut self) -> Result<Placeholder<'a>, Problem> {
        let argument = self.argument()?;
        let mut options = Options {
            fill: ' ',
            align: None,
            plus: false,
            alternate: false,
            zero: false,
            style: Style::Display,
        };
        let (mut width, mut precision) = (Count::None, Count::None);
        self.take_while(char::is_whitespace);
        if self.eat(":") {
            (options.fill, options.align) = self.fill_and_align();
            // `-` is accepted and means nothing.
            options.plus = !self.eat("-") && self.eat("+");
            options.alternate = self.eat("#");
            options.zero = !self.rest.starts_with("0$") && self.eat("0");
            width = self.count()?;
            if self.eat(".") {
                precision = if self.eat("*") {
                    Count::Argument(Argument::Next)
                } else {
                    self.count()?
                };
            }
            options.style = self.style()?;
            self.take_while(char::is_whitespace);
        }
        if self.eat("}") {
            Ok(Placeholder {
                argument,
                options,
                width,
                precision,
            })
        } else {
            Err(Problem::Unclosed)
        }
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Result<Piece<'a>, FormatError<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.rest;
        let piece = if start.is_empty() {
            return None;
        } else if self.eat("{{") {
            Ok(Piece::Text("{"))
        } else if self.eat("}}") {
            Ok(Piece::Text("}"))
        } else if self.eat("{") {
            self.placeholder().map(Piece::Placeholder)
        } else if self.eat("}") {
            Err(Problem::StrayBrace)
        } else {
            Ok(Piece::Text(self.take_while(|c| c != '{' && c != '}')))
        };
        Some(piece.map_err(|problem| {
            let read = start.len() - core::mem::take(&mut self.rest).len();
            FormatError {
                problem,
                culprit: &start[..read],
            }
        }))
    }
}
