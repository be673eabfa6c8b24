//! C's `scanf`, with glibc's results, also where that takes more than C asks.

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod differential;
mod format;
mod numbers;
mod pending_stores;

use wavelibc_wire::call::errno::EILSEQ;
use wavelibc_wire::input::Store;

pub(crate) use self::format::Format;
use self::format::{Conversion, Directive, Kind};
pub(crate) use self::pending_stores::PendingStores;

/// What is scanned.
pub(crate) trait Text {
    /// The byte with this index, unless the text ends before it.
    fn get(&mut self, index: usize) -> Option<u8>;
}

/// A text that is all there, and that notes whether a scan has looked beyond it.
pub(crate) struct Slice<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) has_ended: bool,
}

impl Text for Slice<'_> {
    fn get(&mut self, index: usize) -> Option<u8> {
        self.has_ended |= index >= self.bytes.len();
        self.bytes.get(index).copied()
    }
}

/// What came of a scan.
#[derive(Default)]
pub(crate) struct Scan {
    /// What `scanf` returns.
    result: i16,
    /// What it sets `errno` to, or 0.
    error: u32,
    /// As the wire has them.
    stores: Vec<u8>,
    /// The bytes of the text that it used up.
    pub(crate) taken: usize,
}

enum Failure {
    /// The text has ended.
    Input,
    /// It does not match.
    Matching,
}

struct Scanner<'a> {
    text: &'a mut dyn Text,
    /// Where the present field must end.
    limit: usize,
    /// Whether a field takes whole characters of UTF-8 even where it stores bytes.
    is_wide: bool,
    scan: Scan,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl Format {
    pub(crate) fn scan(&self, text: &mut dyn Text) -> Scan {
        let mut scanner = Scanner {
            text,
            limit: usize::MAX,
            is_wide: self.is_wide,
            scan: Scan::default(),
        };
        let ended = self
            .directives()
            .try_for_each(|directive| scanner.follow(&directive));
        if matches!(ended, Err(Failure::Input)) && scanner.scan.result == 0 {
            scanner.scan.result = -1;
        }
        scanner.scan
    }
}

impl Scanner<'_> {
    /// The next byte, even beyond the field.
    fn peek(&mut self) -> Option<u8> {
        self.text.get(self.scan.taken)
    }

    /// Takes the field's next byte, if there is one and it is wanted.
    fn take_if(&mut self, wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        let byte = (self.scan.taken < self.limit)
            .then(|| self.peek())?
            .filter(|&byte| wanted(byte))?;
        self.scan.taken += 1;
        Some(byte)
    }

    fn skip_spaces(&mut self) {
        while self.take_if(is_space).is_some() {}
    }

    fn follow(&mut self, directive: &Directive) -> Result<(), Failure> {
        self.limit = usize::MAX;
        match directive {
            Directive::Spaces => self.skip_spaces(),
            &Directive::Byte { byte, after_spaces } => {
                if after_spaces {
                    self.skip_spaces();
                }
                self.peek().ok_or(Failure::Input)?;
                self.take_if(|next| next == byte).ok_or(Failure::Matching)?;
            }
            Directive::Conversion(conversion) => {
                let value = self.convert(conversion)?;
                if let Some(argument) = conversion.argument {
                    self.store(argument, &value);
                    self.scan.result += i16::from(!matches!(conversion.kind, Kind::Count));
                }
            }
        }
        Ok(())
    }

    /// The bytes of the value.
    fn convert(&mut self, conversion: &Conversion) -> Result<Vec<u8>, Failure> {
        let Conversion {
            ref kind,
            size,
            width,
            ..
        } = *conversion;
        let low_bytes = |bits: u64| bits.to_le_bytes()[..size].to_vec();
        match kind {
            Kind::Count if self.is_wide => {
                let bytes = (0..self.scan.taken).filter_map(|index| self.text.get(index));
                return Ok(low_bytes(
                    bytes.filter(|byte| byte >> 6 != 0b10).count() as u64
                ));
            }
            Kind::Count => return Ok(low_bytes(self.scan.taken as u64)),
            Kind::Characters | Kind::Set(_) => {}
            _ => self.skip_spaces(),
        }
        self.peek().ok_or(Failure::Input)?;
        // The width of a text counts characters, which may have several bytes.
        if matches!(kind, Kind::Float | Kind::Integer { .. } | Kind::Pointer) {
            self.limit = self.scan.taken.saturating_add(width);
        }
        match *kind {
            Kind::Float => self.float(size).map(low_bytes),
            Kind::Integer { base, is_signed } => self.integer(base, is_signed).map(low_bytes),
            Kind::Pointer => self.pointer().map(low_bytes),
            Kind::Characters => self.characters(conversion, |_| true),
            Kind::Set(ref set) => self.string(conversion, |byte| set[usize::from(byte)]),
            Kind::String | Kind::Count => self.string(conversion, |byte| !is_space(byte)),
        }
    }

    fn string(
        &mut self,
        conversion: &Conversion,
        wanted: impl Fn(u8) -> bool,
    ) -> Result<Vec<u8>, Failure> {
        let mut value = self.characters(conversion, wanted)?;
        value.resize(value.len() + conversion.size, 0);
        Ok(value)
    }

    /// At least one, as bytes or as wide characters.
    fn characters(
        &mut self,
        conversion: &Conversion,
        wanted: impl Fn(u8) -> bool,
    ) -> Result<Vec<u8>, Failure> {
        // glibc tries every byte against a set, and decodes them only to store them.
        let is_set = matches!(conversion.kind, Kind::Set(_));
        let is_wide = conversion.size > 1 && (!is_set || conversion.argument.is_some());
        let mut value = Vec::new();
        for _ in 0..conversion.width {
            match self.take_if(&wanted) {
                Some(first) if self.is_wide => match self.wide_character(first, |_| true)? {
                    character if conversion.size > 1 => {
                        value.extend(u32::from(character).to_le_bytes())
                    }
                    character => value.extend(character.to_string().bytes()),
                },
                Some(byte) if !is_wide => value.push(byte),
                // Outside a set, glibc takes a NUL for an error.
                Some(0) if !is_set => return Err(self.bad_encoding()),
                Some(first) => {
                    let character = self.wide_character(first, |byte| !is_set || wanted(byte))?;
                    value.extend(u32::from(character).to_le_bytes());
                }
                None => break,
            }
        }
        Some(value)
            .filter(|value| !value.is_empty())
            .ok_or(Failure::Matching)
    }

    fn wide_character(&mut self, first: u8, wanted: impl Fn(u8) -> bool) -> Result<char, Failure> {
        let mut bytes = vec![first];
        loop {
            let next = match str::from_utf8(&bytes) {
                Ok(text) => return text.chars().next().ok_or(Failure::Matching),
                Err(error) if error.error_len().is_none() => self.take_if(&wanted),
                Err(_) => None,
            };
            bytes.push(next.ok_or_else(|| self.bad_encoding())?);
        }
    }

    fn bad_encoding(&mut self) -> Failure {
        self.scan.error = EILSEQ;
        Failure::Matching
    }

    fn store(&mut self, argument: u16, value: &[u8]) {
        let len = value.len().min(Store::LONG.into()) as u16;
        let stores = &mut self.scan.stores;
        stores.extend(Store { argument, len }.to_bits().to_le_bytes());
        if len == Store::LONG {
            stores.extend((value.len() as u32).to_le_bytes());
        }
        stores.extend_from_slice(value);
    }
}
