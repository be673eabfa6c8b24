//! `%f %e %g %a` and their capitals.

use wavelibc_wire::c_format::Flags;

use super::field::Field;
use crate::decimal::{Decimal, Keep, Scratch, decompose, short_fixed};
use crate::digits::{POWERS_OF_TEN, Radix, decimal_len, push_decimal};
use crate::leading_digits::leading_digits;
use crate::prefix::push_prefix;
use crate::writer::Writer;

pub(super) const DEFAULT_PRECISION: usize = 6;

pub(super) fn write(writer: &mut Writer, field: &Field, value: f64) {
    let sign = field.sign(value.is_sign_negative());
    if !value.is_finite() {
        let names = if value.is_nan() {
            [b"nan", b"NAN"]
        } else {
            [b"inf", b"INF"]
        };
        return field.text(
            writer,
            sign,
            names[usize::from(field.letter.is_ascii_uppercase())],
        );
    }
    let precision = field.precision.unwrap_or(DEFAULT_PRECISION);
    match field.letter.to_ascii_lowercase() {
        b'f' => match short_fixed(value, precision) {
            Some(parts) => short(writer, field, sign, parts, precision),
            None => fixed(
                writer,
                field,
                sign,
                &Scratch::new().round(value, Keep::Places(precision)),
                precision,
            ),
        },
        b'e' => match leading_digits(value, precision + 1) {
            Some(leading) => short_scientific(writer, field, sign, leading, precision),
            None => scientific(
                writer,
                field,
                sign,
                &Scratch::new().round(value, Keep::Significant(precision + 1)),
                precision,
            ),
        },
        b'g' => match leading_digits(value, precision.max(1)) {
            Some(leading) => short_general(writer, field, sign, leading, precision.max(1)),
            None => general(writer, field, sign, value, precision.max(1)),
        },
        _ => hexadecimal(writer, field, sign, value),
    }
}

#[inline(always)]
fn point(field: &Field, places: usize) -> Option<u8> {
    (places > 0 || field.has(Flags::ALTERNATE)).then_some(b'.')
}

/// The length of the point and what follows it.
#[inline(always)]
fn fraction_len(field: &Field, places: usize) -> usize {
    usize::from(point(field, places).is_some()) + places
}

#[inline(always)]
fn short(
    writer: &mut Writer,
    field: &Field,
    sign: Option<u8>,
    (whole, fraction): (u64, u64),
    places: usize,
) {
    let whole_len = decimal_len(whole);
    let after = field.open(
        writer,
        sign,
        b"",
        whole_len + fraction_len(field, places),
        true,
    );
    push_decimal(writer.buffer, whole, whole_len);
    push_prefix(writer.buffer, b".", point(field, places).is_some().into());
    push_decimal(writer.buffer, fraction, places);
    writer.fill(b' ', after);
}

/// `digits` has one digit more than `places`.
#[inline(always)]
fn short_scientific(
    writer: &mut Writer,
    field: &Field,
    sign: Option<u8>,
    (digits, exponent): (u64, i32),
    places: usize,
) {
    let exponent = Exponent::new(field, b'e', exponent as isize, 2);
    let len = 1 + fraction_len(field, places);
    let after = field.open(writer, sign, b"", len + exponent.len(), true);
    // The first digit moves forward, and leaves its place to the point.
    let start = writer.buffer.len();
    push_decimal(writer.buffer, digits, places + 2);
    let text = &mut writer.buffer[start..];
    (text[0], text[1]) = (text[1], b'.');
    writer.buffer.truncate(start + len);
    exponent.write(writer);
    writer.fill(b' ', after);
}

#[inline(always)]
fn short_general(
    writer: &mut Writer,
    field: &Field,
    sign: Option<u8>,
    (mut digits, exponent): (u64, i32),
    significant: usize,
) {
    let is_fixed = (-4..significant as i32).contains(&exponent);
    let mut places = (significant as i32 - 1 - if is_fixed { exponent } else { 0 }) as usize;
    while digits % 10 == 0 && places > 0 && !field.has(Flags::ALTERNATE) {
        (digits, places) = (digits / 10, places - 1);
    }
    if !is_fixed {
        return short_scientific(writer, field, sign, (digits, exponent), places);
    }
    let scale = POWERS_OF_TEN[places.min(POWERS_OF_TEN.len() - 1)];
    short(
        writer,
        field,
        sign,
        (digits / scale, digits % scale),
        places,
    );
}

fn fixed(writer: &mut Writer, field: &Field, sign: Option<u8>, decimal: &Decimal, places: usize) {
    let whole_len = decimal.point.max(1) as usize;
    let (whole, fraction) = decimal
        .digits
        .split_at(decimal.digits.len().min(decimal.point.max(0) as usize));
    let leading_zeros = decimal.point.min(0).unsigned_abs();
    let after = field.open(
        writer,
        sign,
        b"",
        whole_len + fraction_len(field, places),
        true,
    );
    writer.bytes(whole);
    writer.fill(b'0', whole_len - whole.len());
    writer.buffer.extend(point(field, places));
    writer.fill(b'0', leading_zeros);
    writer.bytes(fraction);
    writer.fill(b'0', places - leading_zeros - fraction.len());
    writer.fill(b' ', after);
}

fn scientific(
    writer: &mut Writer,
    field: &Field,
    sign: Option<u8>,
    decimal: &Decimal,
    places: usize,
) {
    let (&first, fraction) = decimal.digits.split_first().unwrap_or((&b'0', &[]));
    let exponent = Exponent::new(field, b'e', decimal.point - 1, 2);
    let after = field.open(
        writer,
        sign,
        b"",
        1 + fraction_len(field, places) + exponent.len(),
        true,
    );
    writer.buffer.push(first);
    writer.buffer.extend(point(field, places));
    writer.bytes(fraction);
    writer.fill(b'0', places - fraction.len());
    exponent.write(writer);
    writer.fill(b' ', after);
}

fn general(writer: &mut Writer, field: &Field, sign: Option<u8>, value: f64, significant: usize) {
    let mut scratch = Scratch::new();
    let decimal = scratch.round(value, Keep::Significant(significant));
    let shown = if field.has(Flags::ALTERNATE) {
        significant
    } else {
        decimal.digits.len()
    };
    if (-4..significant as isize).contains(&(decimal.point - 1)) {
        fixed(
            writer,
            field,
            sign,
            &decimal,
            shown.saturating_add_signed(-decimal.point),
        );
    } else {
        scientific(writer, field, sign, &decimal, shown - 1);
    }
}

fn hexadecimal(writer: &mut Writer, field: &Field, sign: Option<u8>, value: f64) {
    const FRACTION_DIGITS: usize = 13;
    let (mantissa, exponent) = decompose(value);
    let exact = FRACTION_DIGITS.saturating_sub(mantissa.trailing_zeros() as usize / 4);
    let places = field.precision.unwrap_or(exact);
    let kept = places.min(FRACTION_DIGITS);
    let dropped_bits = 4 * (FRACTION_DIGITS - kept);
    let mut digits = mantissa >> dropped_bits;
    let twice_dropped = (mantissa - (digits << dropped_bits)) << 1;
    // A carry makes the first digit 2 and leaves the exponent alone, as in glibc.
    digits += u64::from(twice_dropped + (digits & 1) > 1 << dropped_bits);

    let (prefix, radix) = if field.letter == b'A' {
        (b"0X", Radix::UPPER_HEX)
    } else {
        (b"0x", Radix::LOWER_HEX)
    };
    let exponent = Exponent::new(
        field,
        b'p',
        if mantissa == 0 {
            0
        } else {
            exponent as isize + 52
        },
        1,
    );
    let after = field.open(
        writer,
        sign,
        prefix,
        1 + fraction_len(field, places) + exponent.len(),
        true,
    );
    radix.push(writer.buffer, digits >> (4 * kept), 1);
    writer.buffer.extend(point(field, places));
    radix.push(writer.buffer, digits, kept);
    writer.fill(b'0', places - kept);
    exponent.write(writer);
    writer.fill(b' ', after);
}

struct Exponent {
    letter_and_sign: [u8; 2],
    magnitude: u64,
    digits: usize,
}

impl Exponent {
    #[inline(always)]
    fn new(field: &Field, letter: u8, exponent: isize, least_digits: usize) -> Self {
        let letter = if field.letter.is_ascii_uppercase() {
            letter.to_ascii_uppercase()
        } else {
            letter
        };
        let magnitude = exponent.unsigned_abs() as u64;
        Self {
            letter_and_sign: [letter, if exponent < 0 { b'-' } else { b'+' }],
            magnitude,
            digits: decimal_len(magnitude).max(least_digits),
        }
    }

    fn len(&self) -> usize {
        self.letter_and_sign.len() + self.digits
    }

    #[inline(always)]
    fn write(&self, writer: &mut Writer) {
        writer.buffer.extend_from_slice(&self.letter_and_sign);
        push_decimal(writer.buffer, self.magnitude, self.digits);
    }
}
