//! Integers, floats and pointers in Rust's styles.

use std::fmt::{self, Debug, Display, LowerExp, Write};

use wavelibc_wire::rust_format::{Align, Style};

use super::printer::Printer;
use super::reader::Integer;
use crate::decimal::{Keep, Scratch, short_fixed};
use crate::digits::{decimal_len, push_decimal};

/// A number without its sign: `head`, then `zeros` zeros, then `exponent`.
///
/// A large precision adds only zeros, so `head` needs no more room than a float's exact digits.
#[derive(Default)]
struct Body {
    head: heapless::String<1400>,
    zeros: usize,
    exponent: heapless::String<8>,
}

impl Body {
    fn push(&mut self, text: fmt::Arguments) {
        // The capacity is above the longest number.
        let _ = self.head.write_fmt(text);
    }

    fn push_digits(&mut self, digits: &[u8]) {
        digits
            .iter()
            .for_each(|&digit| _ = self.head.push(digit.into()));
    }

    fn push_zeros(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.head.push('0'));
    }

    fn fixed(&mut self, value: f64, places: usize) {
        let mut scratch = Scratch::new();
        let decimal = scratch.round(value, Keep::Places(places));
        let (whole, fraction) = decimal
            .digits
            .split_at(decimal.digits.len().min(decimal.point.max(0) as usize));
        let leading_zeros = decimal.point.min(0).unsigned_abs();
        self.push_digits(whole);
        self.push_zeros(decimal.point.max(1) as usize - whole.len());
        self.push_digits(if places > 0 { b"." } else { b"" });
        self.push_zeros(leading_zeros);
        self.push_digits(fraction);
        self.zeros = places - leading_zeros - fraction.len();
    }

    /// `std` supplies the digits, but is spared a precision that would only add zeros.
    fn scientific(&mut self, magnitude: &dyn LowerExp, precision: Option<usize>, style: Style) {
        const EXACT_PLACES: usize = 800;
        match precision {
            None => self.push(format_args!("{magnitude:e}")),
            Some(places) => self.push(format_args!("{magnitude:.*e}", places.min(EXACT_PLACES))),
        }
        if let Some(letter) = self.head.rfind('e') {
            let shown = if style == Style::UpperExp { 'E' } else { 'e' };
            let _ = write!(self.exponent, "{shown}{}", &self.head[letter + 1..]);
            self.head.truncate(letter);
            self.zeros = precision.unwrap_or(0).saturating_sub(EXACT_PLACES);
        }
    }
}

impl Printer<'_, '_> {
    pub(super) fn integer(
        &mut self,
        Integer {
            bits,
            magnitude,
            negative,
            ..
        }: Integer,
    ) {
        let mut body = Body::default();
        let mut radix = |prefix, digits| {
            body.push(digits);
            (false, if self.options.alternate { prefix } else { "" })
        };
        let (negative, prefix) = match self.options.style {
            Style::LowerHex | Style::DebugLowerHex => radix("0x", format_args!("{bits:x}")),
            Style::UpperHex | Style::DebugUpperHex => radix("0x", format_args!("{bits:X}")),
            Style::Octal => radix("0o", format_args!("{bits:o}")),
            Style::Binary => radix("0b", format_args!("{bits:b}")),
            style @ (Style::LowerExp | Style::UpperExp) => {
                body.scientific(&magnitude, self.precision, style);
                (negative, "")
            }
            Style::Display | Style::Debug | Style::Pointer => {
                if let Ok(small) = u64::try_from(magnitude) {
                    return self.short(negative, (small, 0), 0);
                }
                body.push(format_args!("{magnitude}"));
                (negative, "")
            }
        };
        self.number(self.sign(negative), prefix, &body);
    }

    pub(super) fn pointer(&mut self, address: u64) {
        let (width, zero) = (self.width, self.options.zero);
        if self.options.alternate {
            self.options.zero = true;
            self.width = width.or(Some("0x".len() + 16));
        }
        let mut body = Body::default();
        body.push(format_args!("{address:x}"));
        self.number(self.sign(false), "0x", &body);
        (self.width, self.options.zero) = (width, zero);
    }

    /// `magnitude` keeps the float's own type, on which its shortest digits depend.
    pub(super) fn float(&mut self, value: f64, magnitude: impl Display + Debug + LowerExp) {
        let mut body = Body::default();
        match (self.options.style, self.precision) {
            _ if !value.is_finite() => body.push(format_args!("{magnitude}")),
            (style @ (Style::LowerExp | Style::UpperExp), precision) => {
                body.scientific(&magnitude, precision, style)
            }
            (_, Some(places)) => match short_fixed(value, places) {
                Some(parts) => return self.short(value.is_sign_negative(), parts, places),
                None => body.fixed(value, places),
            },
            (Style::Display, None) => body.push(format_args!("{magnitude}")),
            (_, None) => body.push(format_args!("{magnitude:?}")),
        }
        let sign = if value.is_nan() {
            None
        } else {
            self.sign(value.is_sign_negative())
        };
        self.number(sign, "", &body);
    }

    fn sign(&self, negative: bool) -> Option<u8> {
        if negative {
            Some(b'-')
        } else {
            self.options.plus.then_some(b'+')
        }
    }

    fn short(&mut self, negative: bool, (whole, fraction): (u64, u64), places: usize) {
        let whole_len = decimal_len(whole);
        let after = self.open(
            self.sign(negative),
            "",
            whole_len + usize::from(places > 0) + places,
        );
        push_decimal(self.writer.buffer, whole, whole_len);
        if places > 0 {
            self.writer.buffer.push(b'.');
            push_decimal(self.writer.buffer, fraction, places);
        }
        self.pad(after);
    }

    fn number(&mut self, sign: Option<u8>, prefix: &str, body: &Body) {
        let after = self.open(
            sign,
            prefix,
            body.head.len() + body.zeros + body.exponent.len(),
        );
        self.writer.bytes(body.head.as_bytes());
        self.writer.fill(b'0', body.zeros);
        self.writer.bytes(body.exponent.as_bytes());
        self.pad(after);
    }

    /// Writes what precedes a body of `len` bytes, and returns how much padding must follow it.
    #[inline]
    fn open(&mut self, sign: Option<u8>, prefix: &str, len: usize) -> usize {
        let (before, after) = self.padding(
            usize::from(sign.is_some()) + prefix.len() + len,
            Align::Right,
        );
        let (before, zeros, after) = if self.options.zero {
            (0, before + after, 0)
        } else {
            (before, 0, after)
        };
        self.pad(before);
        self.writer.buffer.extend(sign);
        prefix
            .bytes()
            .for_each(|byte| self.writer.buffer.push(byte));
        self.writer.fill(b'0', zeros);
        after
    }
}
