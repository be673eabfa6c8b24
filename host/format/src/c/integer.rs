//! `%d %i %u %o %x %X %b %B %p`

use wavelibc_wire::c_format::Flags;

use super::field::Field;
use crate::digits::{Radix, decimal_len, push_decimal};
use crate::writer::Writer;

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
