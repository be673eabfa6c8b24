//! The grammar of a `scanf` format.

use std::iter;

use wavelibc_wire::input::MAX_SCAN_ARGUMENTS;

use super::is_space;

/// A format that has been checked.
pub(crate) struct Format {
    text: Vec<u8>,
    /// Whether it is that of `wscanf` or its kin, in UTF-8.
    pub(super) is_wide: bool,
}

pub(super) enum Directive {
    Spaces,
    Byte { byte: u8, after_spaces: bool },
    Conversion(Conversion),
}

pub(super) struct Conversion {
    /// `None` if the value is not stored.
    pub(super) argument: Option<u16>,
    pub(super) width: usize,
    /// The bytes of a number, or of one character.
    pub(super) size: usize,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Integer { base: u32, is_signed: bool },
    Pointer,
    Float,
    Count,
    Characters,
    String,
    Set(Box<[bool; 256]>),
}

impl Format {
    /// The error quotes the format.
    pub(crate) fn parse(text: &[u8], is_wide: bool) -> Result<Self, String> {
        let mut parser = Parser::new(text, is_wide);
        while !parser.rest.is_empty() {
            parser.directive().map_err(|why| {
                format!(
                    "bad scanf format \"{}\": {why}",
                    text[..text.len().min(200)].escape_ascii()
                )
            })?;
        }
        let text = text.to_vec();
        Ok(Self { text, is_wide })
    }

    pub(super) fn directives(&self) -> impl Iterator<Item = Directive> {
        let mut parser = Parser::new(&self.text, self.is_wide);
        iter::from_fn(move || parser.directive().ok())
    }
}

const TOO_MANY: &str = "it has more than 512 arguments";

struct Parser<'a> {
    rest: &'a [u8],
    is_wide: bool,
    /// The conversions so far that store.
    stored: u16,
    /// Whether those have `N$`.
    are_numbered: Option<bool>,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a [u8], is_wide: bool) -> Self {
        Self {
            rest,
            is_wide,
            stored: 0,
            are_numbered: None,
        }
    }

    fn take(&mut self, wanted: &[u8]) -> bool {
        (self.rest.strip_prefix(wanted))
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn byte(&mut self) -> Result<u8, &'static str> {
        self.rest
            .split_off_first()
            .copied()
            .ok_or("it ends within a conversion")
    }

    /// 0 if there is none.
    fn number(&mut self) -> usize {
        let len = self
            .rest
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let digits = self.rest.split_off(..len).unwrap_or_default();
        (digits.iter()).fold(0, |sum: usize, digit| {
            sum.saturating_mul(10).saturating_add((digit - b'0').into())
        })
    }

    fn directive(&mut self) -> Result<Directive, &'static str> {
        Ok(match self.byte()? {
            b'%' if self.take(b"%") => Directive::Byte {
                byte: b'%',
                after_spaces: true,
            },
            b'%' => Directive::Conversion(self.conversion()?),
            byte if is_space(byte) => Directive::Spaces,
            byte => Directive::Byte {
                byte,
                after_spaces: false,
            },
        })
    }

    fn conversion(&mut self) -> Result<Conversion, &'static str> {
        let (start, number) = (self.rest, self.number());
        let number = self.take(b"$").then_some(number);
        match number {
            None => self.rest = start,
            Some(0) => return Err("arguments are numbered from 1"),
            Some(number) if number > MAX_SCAN_ARGUMENTS.into() => return Err(TOO_MANY),
            Some(_) => {}
        }
        self.take(b"'");
        let is_stored = !self.take(b"*");
        self.take(b"'");
        // As in glibc, a width beyond an `int` counts as none.
        let width = i32::try_from(self.number()).unwrap_or(0) as usize;
        let lengths = ["hh", "h", "ll", "l", "j", "z", "t", "L", "q"];
        let length = lengths
            .into_iter()
            .find(|length| self.take(length.as_bytes()));
        let letter = self.byte()?;
        let integer = |base, is_signed| Kind::Integer { base, is_signed };
        let kind = match letter {
            b'd' => integer(10, true),
            b'i' => integer(0, true),
            b'u' => integer(10, false),
            b'o' => integer(8, false),
            b'x' | b'X' => integer(16, false),
            b'p' => Kind::Pointer,
            b'n' => Kind::Count,
            b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => Kind::Float,
            b'c' => Kind::Characters,
            b's' => Kind::String,
            b'[' => Kind::Set(self.set()?),
            b'm' => return Err("`%m` is not supported: read into a buffer, or use `getline`"),
            _ => return Err("it has an unknown conversion"),
        };
        let size = match (&kind, length) {
            (Kind::Integer { .. } | Kind::Count, Some("hh")) => 1,
            (Kind::Integer { .. } | Kind::Count, Some("h")) => 2,
            (Kind::Integer { .. } | Kind::Count | Kind::Float, None) => 4,
            (Kind::Integer { .. } | Kind::Count, _)
            | (Kind::Float, Some("l" | "L"))
            | (Kind::Pointer, None) => 8,
            (Kind::Characters | Kind::String | Kind::Set(_), None) => 1,
            (Kind::Characters | Kind::String | Kind::Set(_), Some("l")) => 4,
            _ => return Err("a length does not suit its conversion"),
        };
        Ok(Conversion {
            argument: is_stored.then(|| self.argument(number)).transpose()?,
            width: match width {
                0 if letter == b'c' => 1,
                0 => usize::MAX,
                width => width,
            },
            size,
            kind,
        })
    }

    fn argument(&mut self, number: Option<usize>) -> Result<u16, &'static str> {
        if *self.are_numbered.get_or_insert(number.is_some()) != number.is_some() {
            return Err("only some of its conversions have a number");
        }
        self.stored += 1;
        if self.stored > MAX_SCAN_ARGUMENTS {
            return Err(TOO_MANY);
        }
        Ok(number.map_or(self.stored, |number| number as u16) - 1)
    }

    /// What follows `[`. A first `]` is a member, and so is a `-` that joins no rising range.
    fn set(&mut self) -> Result<Box<[bool; 256]>, &'static str> {
        let is_inverted = self.take(b"^");
        let len = self
            .rest
            .iter()
            .skip(1)
            .position(|&byte| byte == b']')
            .ok_or("a `[` is not closed")?;
        let (members, mut set) = (&self.rest[..=len], Box::new([is_inverted; 256]));
        if self.is_wide && !members.is_ascii() {
            return Err("a `[` of a wide format may list only ASCII");
        }
        self.rest = &self.rest[len + 2..];
        for (index, &byte) in members.iter().enumerate() {
            let range = match (members[..index].last(), members.get(index + 1)) {
                (Some(&low), Some(&high)) if byte == b'-' && low <= high => low..=high,
                _ => byte..=byte,
            };
            range.for_each(|member| set[usize::from(member)] = !is_inverted);
        }
        Ok(set)
    }
}
