//! Splits LLVM's text for one instruction into mnemonic, operands and modifiers.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::tables::value::{Half, Type, Value};
use crate::wave::{self, FIRST_ACCUMULATOR};
use crate::weak::Registers;

/// Why an instruction cannot be executed.
pub(crate) type Refusal = String;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Vector(u16),
    Scalar(u8),
    /// Printed in decimal: a small integer that is part of the encoding.
    Inline(i64),
    /// Printed in hexadecimal: a word that follows the instruction, or an offset.
    Literal(i64),
    Float(f64),
    /// `null` or `off`.
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub place: Place,
    /// How many registers it names.
    pub count: u16,
    pub negate: bool,
    pub absolute: bool,
    pub sign_extend: bool,
    pub high_half: bool,
}

impl Operand {
    pub fn at(place: Place) -> Self {
        Self {
            place,
            count: 1,
            negate: false,
            absolute: false,
            sign_extend: false,
            high_half: false,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let inside = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close);
        if let Some(place) = number(text) {
            Some(Self::at(place))
        } else if let Some(inner) = inside("lit(", ")") {
            Self::parse(inner)
        } else if let Some(inner) = inside("-", "").or(inside("neg(", ")")) {
            Self::parse(inner).map(|inner| Self {
                negate: true,
                ..inner
            })
        } else if let Some(inner) = inside("|", "|") {
            Self::parse(inner).map(|inner| Self {
                absolute: true,
                ..inner
            })
        } else if let Some(inner) = inside("sext(", ")") {
            Self::parse(inner).map(|inner| Self {
                sign_extend: true,
                ..inner
            })
        } else if let Some(inner) = inside("", ".h") {
            Self::parse(inner).map(|inner| Self {
                high_half: true,
                ..inner
            })
        } else {
            let (place, count) = register(text.strip_suffix(".l").unwrap_or(text))?;
            Some(Self {
                count,
                ..Self::at(place)
            })
        }
    }

    /// The bits of a constant when read as `kind`, or `None` for a register.
    pub fn constant(&self, kind: Type) -> Option<u64> {
        Some(match (self.place, kind) {
            (Place::Vector(_) | Place::Scalar(_), _) => return None,
            (Place::Nothing, _) => 0,
            (Place::Literal(word @ 0..=0xffff_ffff), Type::F64) => (word as u64) << 32,
            (Place::Literal(word), Type::Signed64) => word as i32 as u64,
            (Place::Inline(value) | Place::Literal(value), _) => value as u64,
            (Place::Float(value), Type::F16) => Half::encode(value),
            (Place::Float(value), _) if kind.bits() == 64 => value.to_bits(),
            (Place::Float(value), _) => f32::encode(value as f32),
        })
    }

    pub fn vector(&self) -> Result<u16, Refusal> {
        match self.place {
            Place::Vector(row) => Ok(row),
            _ => Err("expected a vector register".into()),
        }
    }

    /// The scalar register that a result goes to.
    pub fn scalar_target(&self) -> Result<u8, Refusal> {
        match self.place {
            Place::Scalar(index) if index != wave::SCC => Ok(index),
            Place::Nothing => Ok(wave::DISCARD),
            _ => Err("expected a scalar register".into()),
        }
    }
}

fn integer(text: &str) -> Option<i64> {
    match number(text)? {
        Place::Inline(value) | Place::Literal(value) => Some(value),
        _ => None,
    }
}

fn number(text: &str) -> Option<Place> {
    let magnitude = text.strip_prefix('-').unwrap_or(text);
    if let Some(digits) = magnitude.strip_prefix("0x") {
        let value = u64::from_str_radix(digits, 16).ok()? as i64;
        Some(Place::Literal(if magnitude == text {
            value
        } else {
            value.wrapping_neg()
        }))
    } else if magnitude.starts_with(|c: char| c.is_ascii_digit()) {
        text.parse()
            .map(Place::Inline)
            .ok()
            .or(text.parse().map(Place::Float).ok())
    } else {
        None
    }
}

fn register(name: &str) -> Option<(Place, u16)> {
    Some(match name {
        "null" | "off" => (Place::Nothing, 1),
        "vcc" => (Place::Scalar(wave::VCC), 2),
        "vcc_lo" => (Place::Scalar(wave::VCC), 1),
        "vcc_hi" => (Place::Scalar(wave::VCC + 1), 1),
        "exec" => (Place::Scalar(wave::EXEC), 2),
        "exec_lo" => (Place::Scalar(wave::EXEC), 1),
        "exec_hi" => (Place::Scalar(wave::EXEC + 1), 1),
        "flat_scratch" => (Place::Scalar(wave::FLAT_SCRATCH), 2),
        "flat_scratch_lo" => (Place::Scalar(wave::FLAT_SCRATCH), 1),
        "flat_scratch_hi" => (Place::Scalar(wave::FLAT_SCRATCH + 1), 1),
        "m0" => (Place::Scalar(wave::M0), 1),
        "src_scc" => (Place::Scalar(wave::SCC), 1),
        "src_shared_base" => (Place::Inline(SHARED_APERTURE as i64), 2),
        "src_private_base" => (Place::Inline(PRIVATE_APERTURE as i64), 2),
        _ => {
            let (file, range) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
            let range = range.trim_matches(['[', ']']);
            let (first, last) = range.split_once(':').unwrap_or((range, range));
            let (first, last): (u8, u8) = (first.parse().ok()?, last.parse().ok()?);
            let place = match file {
                "v" => Place::Vector(first.into()),
                "a" => Place::Vector(FIRST_ACCUMULATOR + u16::from(first)),
                "s" if last < wave::VCC => Place::Scalar(first),
                "ttmp" if last < 16 => Place::Scalar(wave::TTMP + first.min(last)),
                _ => return None,
            };
            (place, u16::from(last.checked_sub(first)?) + 1)
        }
    })
}

/// An instruction's text. Lowering takes what it understands, and `finish` refuses the rest.
pub(super) struct Syntax<'a> {
    /// The mnemonic, without what only tells encodings and generations apart.
    pub name: String,
    operands: VecDeque<&'a str>,
    modifiers: Vec<&'a str>,
    /// Grows by each operand that is taken.
    named: &'a RefCell<Vec<Registers>>,
}

impl<'a> Syntax<'a> {
    pub fn parse(text: &'a str, named: &'a RefCell<Vec<Registers>>) -> Self {
        let (mnemonic, rest) = text.split_once(' ').unwrap_or((text, ""));
        let noise = ["e32", "e64", "dpp", "sdwa", "dual", "nc", "num"];
        let words: Vec<_> = mnemonic
            .split('_')
            .filter(|word| !noise.contains(word))
            .collect();
        let (mut operands, mut modifiers) = (VecDeque::new(), Vec::new());
        let mut depth = 0;
        let outer_space = |c| {
            depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
            c == ' ' && depth == 0
        };
        let mut operand_follows = true;
        for token in rest.split(outer_space).filter(|token| !token.is_empty()) {
            if operand_follows {
                operands.push_back(token.trim_end_matches(','));
                operand_follows = token.ends_with(',');
            } else {
                modifiers.push(token);
            }
        }
        Self {
            name: words.join("_"),
            operands,
            modifiers,
            named,
        }
    }

    pub fn operands_left(&self) -> usize {
        self.operands.len()
    }

    pub fn operand(&mut self) -> Result<Operand, Refusal> {
        let text = self.operands.pop_front().ok_or("an operand is missing")?;
        let operand =
            Operand::parse(text).ok_or_else(|| format!("operand `{text}` is not emulated"))?;
        let (is_vector, numbers) = match operand.place {
            Place::Vector(row) => (true, row..row + operand.count),
            Place::Scalar(first) => (false, first.into()..u16::from(first) + operand.count),
            _ => (false, 0..0),
        };
        (self.named.borrow_mut()).push(Registers { is_vector, numbers });
        Ok(operand)
    }

    /// Drops an operand that is read from the instruction's bits instead.
    pub fn skip_operand(&mut self) {
        self.operands.pop_front();
    }

    /// Takes a modifier: the text after `name:`, or an empty one for a bare `name`.
    pub fn text(&mut self, name: &str) -> Option<&'a str> {
        let at = self
            .modifiers
            .iter()
            .position(|m| m.split(':').next() == Some(name))?;
        Some(
            self.modifiers
                .remove(at)
                .get(name.len() + 1..)
                .unwrap_or(""),
        )
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.text(name).is_some()
    }

    /// Takes the modifiers that steer the caches.
    pub fn cache_policy(&mut self) -> Vec<&'a str> {
        let names = ["glc", "slc", "dlc", "sc0", "sc1", "nt", "nv", "th", "scope"];
        let steers = |each: &mut &str| {
            each.split(':')
                .next()
                .is_some_and(|name| names.contains(&name))
        };
        self.modifiers.extract_if(.., steers).collect()
    }

    pub fn number(&mut self, name: &str) -> Result<Option<i64>, Refusal> {
        Ok(self.list(name)?.map(|list| list[0]))
    }

    /// Takes a modifier such as `op_sel:[0,1]`. The list is never empty.
    pub fn list(&mut self, name: &str) -> Result<Option<Vec<i64>>, Refusal> {
        let parse = |text: &str| {
            let items: Option<_> = text
                .trim_matches(['[', ']'])
                .split(',')
                .map(integer)
                .collect();
            items.ok_or_else(|| format!("modifier `{name}:{text}` is not emulated"))
        };
        self.text(name).map(parse).transpose()
    }

    /// Takes a list of zeros and ones, with the first as bit 0.
    pub fn bits(&mut self, name: &str) -> Result<Option<u32>, Refusal> {
        let pack = |list: Vec<i64>| {
            list.iter()
                .rev()
                .fold(0, |bits, &bit| bits << 1 | bit as u32)
        };
        Ok(self.list(name)?.map(pack))
    }

    pub fn unknown(&self) -> Refusal {
        format!("{} is not emulated", self.name)
    }

    pub fn finish(self) -> Result<(), Refusal> {
        match self.operands.iter().chain(&self.modifiers).next() {
            Some(text) => Err(format!("`{text}` is not emulated on {}", self.name)),
            None => Ok(()),
        }
    }
}
