//! The commonest conversions, which skip the handling of options that they do not have.

use std::hint::select_unpredictable;

use wavelibc_wire::c_format::{ArgType, Conversion, Count, Flags};

use super::arguments::Place;
use super::field::Field;
use super::float::DEFAULT_PRECISION;
use crate::cell::{PART, Pen};
use crate::decimal::short_fixed;
use crate::digits::{Radix, decimal_len, eight_digits, sixteen_digits};
use crate::leading_digits::leading_digits;
use crate::literal::Literal;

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

/// The calls that a shortcut is applied to.
pub(super) trait Calls {
    /// Gives `convert` an empty cell and the payload of each. That gives `None` if the argument is
    /// missing or too large for the shortcut.
    fn each(self, convert: impl Fn(&mut Pen, &[u8]) -> Option<()>) -> Option<()>;
}

/// The options of an integer conversion. No number in it is above [`PART`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Padding {
    is_long: bool,
    width: u8,
    is_left: bool,
    /// The fewest digits of a positive number, and of a negative one.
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

    /// Converts one argument of `calls`. `None` if there is no shortcut, or `calls` say so.
    #[inline(always)]
    pub(super) fn apply(self, calls: impl Calls, place: Place) -> Option<()> {
        // A closure that is not inlined would keep the pen in memory.
        macro_rules! each {
            ($read:expr, |$pen:ident, $value:ident| $convert:expr) => {
                calls.each(
                    #[inline(always)]
                    |$pen, payload| {
                        let $value = $read(place, payload)?;
                        $convert
                    },
                )
            };
        }
        match self {
            Self::None => None,
            Self::Int => each!(Place::int, |pen, bits| {
                Padding::NONE.signed(pen, bits as i32)
            }),
            Self::Signed(padding) => each!(padding.reader(true), |pen, bits| {
                padding.signed(pen, bits as i32)
            }),
            Self::Unsigned(padding) => each!(padding.reader(false), |pen, number| {
                padding.decimal(pen, false, number)
            }),
            Self::LowerHex(padding) => each!(padding.reader(false), |pen, number| {
                padding.hexadecimal(pen, number, Radix::LOWER_HEX)
            }),
            Self::UpperHex(padding) => each!(padding.reader(false), |pen, number| {
                padding.hexadecimal(pen, number, Radix::UPPER_HEX)
            }),
            Self::Fixed { places } => each!(Place::float, |pen, value| fixed(pen, value, places)),
            Self::Scientific { digits } => each!(Place::float, |pen, value| {
                significant(pen, value, digits, false)
            }),
            Self::General { digits } => each!(Place::float, |pen, value| {
                significant(pen, value, digits, true)
            }),
        }
    }
}

/// Puts `value` as `%f` does.
#[inline(always)]
fn fixed(pen: &mut Pen, value: f64, places: usize) -> Option<()> {
    // Infinities and NaNs have too large an exponent to pass.
    let (whole, fraction) = short_fixed(value, places).filter(|&(whole, _)| whole < 100_000_000)?;
    pen.put_before(eight_digits(whole as u32).to_le_bytes(), decimal_len(whole));
    pen.put_before(*b"-", value.is_sign_negative().into());
    pen.put(*b".", 1);
    pen.up_to_eight(fraction as u32, places);
    Some(())
}

/// Puts `count` digits of `value` as `%e` does, or as `%g` if it `is_general`.
#[inline(always)]
fn significant(pen: &mut Pen, value: f64, count: usize, is_general: bool) -> Option<()> {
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
    pen.put_before(*b"-", value.is_sign_negative().into());
    pen.put(
        *b"0.000",
        select_unpredictable(point > 0, 0, 2 - point) as usize,
    );
    pen.put(digits.to_le_bytes(), whole);
    pen.put(*b".", ((point > 0) & (shown > whole)).into());
    let fraction = digits.unbounded_shr(8 * whole as u32);
    pen.put(fraction.to_le_bytes(), shown.saturating_sub(whole));
    pen.put(
        [b'e', select_unpredictable(exponent < 0, b'-', b'+')],
        suffix,
    );
    pen.put([b'0' + (magnitude / 100) as u8], (magnitude >= 100).into());
    let last = [magnitude / 10 % 10, magnitude % 10];
    pen.put(last.map(|digit| b'0' + digit as u8), suffix);
    Some(())
}

impl Padding {
    const NONE: Self = Self {
        is_long: false,
        width: 0,
        is_left: false,
        digits: [0; 2],
    };

    fn of(conversion: &Conversion, field: &Field) -> Option<Self> {
        let precision = field.precision.unwrap_or(1);
        let fits = field.width <= PART && (1..PART).contains(&precision);
        let flags = Flags::LEFT | Flags::ZERO;
        if !fits || conversion.integer_bytes < 4 || !flags.contains(field.flags) {
            return None;
        }
        let (width, left) = (field.width as u8, field.has(Flags::LEFT));
        let zeros = field.has(Flags::ZERO) && field.precision.is_none() && !left;
        Some(Self {
            is_long: conversion.arg_type == ArgType::Long,
            width,
            is_left: left,
            digits: match zeros {
                true => [width, width.saturating_sub(1)],
                false => [precision as u8; 2],
            },
        })
    }

    /// Reads an integer, and refuses a long one that does not fit 32 bits.
    #[inline(always)]
    fn reader(self, is_signed: bool) -> impl Fn(Place, &[u8]) -> Option<u32> {
        #[inline(always)]
        move |place, payload| match (self.is_long, is_signed) {
            (false, _) => place.int(payload),
            (true, false) => u32::try_from(place.long(payload)?).ok(),
            (true, true) => Some(i32::try_from(place.long(payload)? as i64).ok()? as u32),
        }
    }

    #[inline(always)]
    fn signed(self, pen: &mut Pen, number: i32) -> Option<()> {
        self.decimal(pen, number < 0, number.unsigned_abs())
    }

    #[inline(always)]
    fn decimal(self, pen: &mut Pen, negative: bool, number: u32) -> Option<()> {
        let len = decimal_len(number.into());
        self.put(pen, negative, sixteen_digits(number), len)
    }

    #[inline(always)]
    fn hexadecimal(self, pen: &mut Pen, number: u32, radix: Radix) -> Option<()> {
        let last = radix.last_eight(number.into()).swap_bytes();
        let digits = u128::from(last) << 64 | u128::from(u64::from_ne_bytes([b'0'; 8]));
        self.put(pen, false, digits, radix.len(number.into()))
    }

    /// `digits` has sixteen, with the first in the lowest byte, and the last `len` matter.
    #[inline(always)]
    fn put(self, pen: &mut Pen, negative: bool, digits: u128, len: usize) -> Option<()> {
        let least = select_unpredictable(negative, self.digits[1], self.digits[0]);
        let len = len.max(least.into());
        pen.put_before(digits.to_le_bytes(), len);
        pen.put_before(*b"-", negative.into());
        if self.width > 0 {
            let spaces = usize::from(self.width).saturating_sub(len + usize::from(negative));
            match self.is_left {
                true => pen.put([b' '; PART], spaces),
                false => pen.put_before([b' '; PART], spaces),
            }
        }
        Some(())
    }
}
