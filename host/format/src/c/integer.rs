//! `%d %i %u %o %x %X %b %B %p`

use wavelibc_wire::c_format::Flags;

use super::field::Field;
use crate::digits::{Radix, Short, decimal_len, push_decimal};
use crate::writer::{Writer, push_prefix};

/// The low `bytes` bytes of `bits`, as a signed number.
#[inline(always)]
pub(super) fn signed(bits: u64, bytes: u8) -> i64 {
    let unused = 64 - 8 * u32::from(bytes);
    (bits << unused) as i64 >> unused
}

/// The low `bytes` bytes of `bits`.
#[inline(always)]
pub(super) fn unsigned(bits: u64, bytes: u8) -> u64 {
    bits & u64::MAX >> (64 - 8 * u32::from(bytes))
}

pub(super) fn write(writer: &mut Writer, field: &Field, bits: u64, bytes: u8) {
    let number = unsigned(bits, bytes);
    let prefix = |prefix: &'static [u8]| {
        if field.has(Flags::ALTERNATE) && number != 0 {
            prefix
        } else {
            b""
        }
    };
    match field.letter {
        b'd' | b'i' => {
            let number = signed(bits, bytes);
            digits(
                writer,
                field,
                field.sign(number < 0),
                b"",
                number.unsigned_abs(),
                None,
            );
        }
        b'u' => digits(writer, field, None, b"", number, None),
        b'o' => digits(writer, field, None, b"", number, Some(Radix::OCTAL)),
        b'x' => digits(
            writer,
            field,
            None,
            prefix(b"0x"),
            number,
            Some(Radix::LOWER_HEX),
        ),
        b'X' => digits(
            writer,
            field,
            None,
            prefix(b"0X"),
            number,
            Some(Radix::UPPER_HEX),
        ),
        b'b' => digits(
            writer,
            field,
            None,
            prefix(b"0b"),
            number,
            Some(Radix::BINARY),
        ),
        b'B' => digits(
            writer,
            field,
            None,
            prefix(b"0B"),
            number,
            Some(Radix::BINARY),
        ),
        _ if number == 0 => field.text(writer, None, b"(nil)"),
        _ => digits(
            writer,
            field,
            field.sign(false),
            b"0x",
            number,
            Some(Radix::LOWER_HEX),
        ),
    }
}

/// A decimal or hexadecimal conversion whose text fits a register, if the number has 32 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Narrow {
    is_signed: bool,
    radix: Option<Radix>,
    least_digits: usize,
    /// The widths to fill with spaces on the left, with zeros, and with spaces on the right.
    widths: [usize; 3],
}

impl Narrow {
    /// `None` if the field has other options.
    pub(super) fn of(field: &Field) -> Option<Self> {
        let radix = match field.letter {
            b'd' | b'i' | b'u' => None,
            b'x' => Some(Radix::LOWER_HEX),
            b'X' => Some(Radix::UPPER_HEX),
            _ => return None,
        };
        let mut widths = [0; 3];
        let zeros = field.has(Flags::ZERO) && field.precision.is_none();
        widths[if field.has(Flags::LEFT) { 2 } else { zeros.into() }] = field.width;
        let least_digits = field.precision.unwrap_or(1);
        let fits = field.width <= Short::MAX && (1..Short::MAX).contains(&least_digits);
        (fits && (Flags::LEFT | Flags::ZERO).contains(field.flags)).then_some(Self {
            is_signed: matches!(field.letter, b'd' | b'i'),
            radix,
            least_digits,
            widths,
        })
    }

    /// Writes the low `bytes` bytes of `bits`, unless the number is too large. Lengths and signs
    /// are hard to predict, so nothing branches on them.
    #[inline(always)]
    pub(super) fn write(&self, writer: &mut Writer, bits: u64, bytes: u8) -> bool {
        let (negative, magnitude) = match self.is_signed {
            true => (signed(bits, bytes) < 0, signed(bits, bytes).unsigned_abs()),
            false => (false, unsigned(bits, bytes)),
        };
        let Ok(number) = u32::try_from(magnitude) else {
            return false;
        };
        let (digits, len) = match self.radix {
            None => (Short::decimal(number), decimal_len(magnitude)),
            Some(radix) => (Short::hexadecimal(number, radix), radix.len(magnitude)),
        };
        let [left, zeros, right] = self.widths;
        let len = (len.max(self.least_digits)).max(zeros.saturating_sub(negative.into()));
        let text = digits.last(len).byte_if(negative, b'-');
        let pad = |writer: &mut Writer, width: usize| {
            if width > 0 {
                let spaces = width.saturating_sub(len + usize::from(negative));
                push_prefix(writer.buffer, &[b' '; Short::MAX], spaces);
            }
        };
        pad(writer, left);
        text.push_to(writer.buffer);
        pad(writer, right);
        true
    }
}

/// `%d` with no flag, width or precision.
#[inline(always)]
pub(super) fn write_plain(writer: &mut Writer, number: i32) {
    let magnitude = number.unsigned_abs();
    let digits = Short::decimal(magnitude).last(decimal_len(magnitude.into()));
    digits.byte_if(number < 0, b'-').push_to(writer.buffer);
}

/// Has no branch on the sign, which real data makes hard to predict.
#[inline(always)]
pub(super) fn push_minus_if(buffer: &mut Vec<u8>, negative: bool) {
    push_prefix(buffer, b"-", negative.into());
}

#[inline(always)]
fn digits(
    writer: &mut Writer,
    field: &Field,
    sign: Option<u8>,
    prefix: &[u8],
    number: u64,
    radix: Option<Radix>,
) {
    let len = match radix {
        _ if number == 0 => 0,
        Some(radix) => radix.len(number),
        None => decimal_len(number),
    };
    let octal_mark = field.letter == b'o' && field.has(Flags::ALTERNATE);
    let zeros = field
        .precision
        .unwrap_or(1)
        .saturating_sub(len)
        .max(octal_mark.into());
    let after = field.open(writer, sign, prefix, zeros + len, field.precision.is_none());
    writer.fill(b'0', zeros);
    match radix {
        Some(radix) => radix.push(writer.buffer, number, len),
        None => push_decimal(writer.buffer, number, len),
    }
    writer.fill(b' ', after);
}
