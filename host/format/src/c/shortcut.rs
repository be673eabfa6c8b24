//! The commonest conversions, which skip the handling of options that they do not have.

use std::hint::select_unpredictable;

use wavelibc_wire::c_format::{ArgType, Conversion, Count, Flags};

use super::arguments::Arguments;
use super::field::Field;
use super::float::DEFAULT_PRECISION;
use crate::cell::{Cell, PART};
use crate::decimal::short_fixed;
use crate::digits::{Radix, decimal_len, eight_digits};
use crate::leading_digits::leading_digits;
use crate::writer::{Literal, Writer};

#[derive(Clone, Copy, Debug)]
pub(super) enum Shortcut {
    None,
    /// `%d` of an `int`, with no option.
    Int,
    Signed(Padding),
    Unsigned(Padding),
    LowerHex(Padding),
    UpperHex(Padding),
    /// `%f` with only a precision, of 1 to 8.
    Fixed {
        places: usize,
    },
    /// `%e` and `%g` with only a precision, which gives 1 to 8 digits.
    Scientific {
        digits: usize,
    },
    General {
        digits: usize,
    },
}

/// The options of an integer conversion. No number in it is above [`PART`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Padding {
    is_long: bool,
    /// The widths to fill with spaces before the number, and after it.
    before: u8,
    after: u8,
    /// The fewest digits of a positive number, and of a negative one. Both are 0 if 1 would do.
    digits: [u8; 2],
}

impl Shortcut {
    /// `before` is the text that precedes the conversion.
    pub(super) fn of(conversion: &Conversion, field: &Field, before: &Literal) -> Self {
        let is_star = |count| matches!(count, Count::Argument(_));
        if is_star(conversion.width) || is_star(conversion.precision) || !before.is_short() {
            return Self::None;
        }
        let is_plain = field.flags.is_empty() && field.width == 0;
        let integer = |shortcut: fn(Padding) -> Self| {
            Padding::of(conversion, field).map_or(Self::None, shortcut)
        };
        match (conversion.arg_type, field.letter, field.precision) {
            (ArgType::Double, b'f', None | Some(1..=8)) if is_plain => Self::Fixed {
                places: field.precision.unwrap_or(DEFAULT_PRECISION),
            },
            (ArgType::Double, b'e', None | Some(0..=7)) if is_plain => Self::Scientific {
                digits: 1 + field.precision.unwrap_or(DEFAULT_PRECISION),
            },
            (ArgType::Double, b'g', None | Some(1..=8)) if is_plain => Self::General {
                digits: field.precision.unwrap_or(DEFAULT_PRECISION),
            },
            (ArgType::Int, b'd' | b'i', None) if is_plain && conversion.integer_bytes == 4 => {
                Self::Int
            }
            (ArgType::Int | ArgType::Long, b'd' | b'i', _) => integer(Self::Signed),
            (ArgType::Int | ArgType::Long, b'u', _) => integer(Self::Unsigned),
            (ArgType::Int | ArgType::Long, b'x', _) => integer(Self::LowerHex),
            (ArgType::Int | ArgType::Long, b'X', _) => integer(Self::UpperHex),
            _ => Self::None,
        }
    }

    /// Writes `before` and the argument. Or else it writes nothing and gives `None`: there is no
    /// shortcut, or the argument is missing or too large for it.
    #[inline(always)]
    pub(super) fn write(
        &self,
        writer: &mut Writer,
        before: &Literal,
        arguments: &Arguments,
        index: u16,
    ) -> Option<()> {
        let unsigned = |padding: &Padding| match padding.is_long {
            true => u32::try_from(arguments.long(index).ok()?).ok(),
            false => arguments.int(index).ok(),
        };
        match self {
            Self::None => return None,
            Self::Int => {
                let number = arguments.int(index).ok()? as i32;
                let magnitude = number.unsigned_abs();
                before.write_with(writer, |cell| {
                    cell.put(*b"-", (number < 0).into());
                    cell.decimal(magnitude, decimal_len(magnitude.into()));
                });
            }
            Self::Signed(padding) => {
                let number = match padding.is_long {
                    true => i32::try_from(arguments.long(index).ok()? as i64).ok()?,
                    false => arguments.int(index).ok()? as i32,
                };
                padding.write_decimal(writer, before, number < 0, number.unsigned_abs());
            }
            Self::Unsigned(padding) => {
                padding.write_decimal(writer, before, false, unsigned(padding)?);
            }
            Self::LowerHex(padding) => {
                padding.write_hexadecimal(writer, before, unsigned(padding)?, Radix::LOWER_HEX)
            }
            Self::UpperHex(padding) => {
                padding.write_hexadecimal(writer, before, unsigned(padding)?, Radix::UPPER_HEX)
            }
            &Self::Fixed { places } => {
                let value = arguments.float(index).ok()?;
                // Infinities and NaNs have too large an exponent to pass.
                let (whole, fraction) = short_fixed(value, places)?;
                if whole >= 100_000_000 {
                    return None;
                }
                before.write_with(writer, |cell| {
                    cell.put(*b"-", value.is_sign_negative().into());
                    cell.up_to_eight(whole as u32, decimal_len(whole));
                    cell.put(*b".", 1);
                    cell.up_to_eight(fraction as u32, places);
                });
            }
            &Self::Scientific { digits } => {
                significant(writer, before, arguments.float(index).ok()?, digits, false)?;
            }
            &Self::General { digits } => {
                significant(writer, before, arguments.float(index).ok()?, digits, true)?;
            }
        }
        Some(())
    }
}

/// Writes `count` digits of `value` as `%e` does, or as `%g` if it `is_general`.
#[inline(always)]
fn significant(
    writer: &mut Writer,
    before: &Literal,
    value: f64,
    count: usize,
    is_general: bool,
) -> Option<()> {
    let (digits, exponent) = leading_digits(Some(value).filter(|value| value.is_finite())?, count)?;
    let digits = eight_digits(digits as u32);
    let zeros_at_end = (digits ^ u64::from_ne_bytes([b'0'; 8])).leading_zeros() as usize / 8;
    let shown = if is_general {
        count - zeros_at_end
    } else {
        count
    };
    let digits = digits >> (64 - 8 * count);

    let is_fixed = is_general & (-4..count as i32).contains(&exponent);
    let point = select_unpredictable(is_fixed, exponent + 1, 1);
    let whole = point.max(0) as usize;
    let magnitude = exponent.unsigned_abs();
    let suffix = select_unpredictable(is_fixed, 0, 2);
    before.write_with(writer, |cell| {
        cell.put(*b"-", value.is_sign_negative().into());
        cell.put(
            *b"0.000",
            select_unpredictable(point > 0, 0, 2 - point) as usize,
        );
        cell.put(digits.to_le_bytes(), whole);
        cell.put(*b".", ((point > 0) & (shown > whole)).into());
        let fraction = digits.unbounded_shr(8 * whole as u32);
        cell.put(fraction.to_le_bytes(), shown.saturating_sub(whole));
        cell.put(
            [b'e', select_unpredictable(exponent < 0, b'-', b'+')],
            suffix,
        );
        cell.put([b'0' + (magnitude / 100) as u8], (magnitude >= 100).into());
        let last = [magnitude / 10 % 10, magnitude % 10];
        cell.put(last.map(|digit| b'0' + digit as u8), suffix);
    });
    Some(())
}

impl Padding {
    fn of(conversion: &Conversion, field: &Field) -> Option<Self> {
        let precision = field.precision.unwrap_or(1);
        let fits = field.width <= PART && (1..=PART).contains(&precision);
        let flags = Flags::LEFT | Flags::ZERO;
        if !fits || conversion.integer_bytes < 4 || !flags.contains(field.flags) {
            return None;
        }
        let (width, left) = (field.width as u8, field.has(Flags::LEFT));
        let zeros = field.has(Flags::ZERO) && field.precision.is_none() && !left;
        Some(Self {
            is_long: conversion.arg_type == ArgType::Long,
            before: if left || zeros { 0 } else { width },
            after: if left { width } else { 0 },
            digits: match precision {
                _ if zeros => [width, width.saturating_sub(1)],
                1 => [0; 2],
                _ => [precision as u8; 2],
            },
        })
    }

    #[inline(always)]
    fn write_decimal(&self, writer: &mut Writer, before: &Literal, negative: bool, number: u32) {
        let len = decimal_len(number.into());
        self.write(writer, before, negative, len, |cell| {
            cell.decimal(number, len)
        });
    }

    #[inline(always)]
    fn write_hexadecimal(&self, writer: &mut Writer, before: &Literal, number: u32, radix: Radix) {
        let len = radix.len(number.into());
        self.write(writer, before, false, len, |cell| {
            cell.hexadecimal(number, len, radix)
        });
    }

    /// `digits` puts `len` of them.
    #[inline(always)]
    fn write(
        &self,
        writer: &mut Writer,
        before: &Literal,
        negative: bool,
        len: usize,
        digits: impl FnOnce(&mut Cell),
    ) {
        let missing = |wanted: u8, len: usize| usize::from(wanted).saturating_sub(len);
        let zeros = missing(self.digits[usize::from(negative)], len);
        let whole = usize::from(negative) + zeros + len;
        before.write_with(writer, |cell| {
            cell.put([b' '; PART], missing(self.before, whole));
            cell.put(*b"-", negative.into());
            if self.digits[0] > 0 {
                cell.put([b'0'; PART], zeros);
            }
            digits(cell);
            cell.put([b' '; PART], missing(self.after, whole));
        });
    }
}
