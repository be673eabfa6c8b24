//! Scans numbers. With one byte of lookahead, a start that leads nowhere stays taken: `1e+` is 1.

use wavelibc_wire::call::errno::ERANGE;

use super::{Failure, Scanner};
use crate::server::calls::c_locale::parse_float;

fn is_sign(byte: u8) -> bool {
    matches!(byte, b'+' | b'-')
}

impl Scanner<'_> {
    fn take_letter(&mut self, letter: u8) -> Option<u8> {
        self.take_if(|byte| byte.to_ascii_lowercase() == letter)
    }

    /// A byte that differs is taken too.
    fn expect_word(&mut self, word: &[u8]) -> Result<(), Failure> {
        let mut matches = |letter: &u8| {
            self.take_if(|_| true)
                .is_some_and(|byte| byte.eq_ignore_ascii_case(letter))
        };
        word.iter()
            .all(&mut matches)
            .then_some(())
            .ok_or(Failure::Matching)
    }

    /// A base of 0 follows the prefix. The bits are those of `strtol` or `strtoul`.
    pub(super) fn integer(&mut self, mut base: u32, is_signed: bool) -> Result<u64, Failure> {
        let is_negative = self.take_if(is_sign) == Some(b'-');
        let mut has_digits = self.take_letter(b'0').is_some();
        if has_digits && matches!(base, 0 | 16) && self.take_letter(b'x').is_some() {
            base = 16;
        } else if base == 0 {
            base = if has_digits { 8 } else { 10 };
        }
        let mut size = Some(0u64);
        while let Some(byte) = self.take_if(|byte| char::from(byte).is_digit(base)) {
            let digit = char::from(byte).to_digit(base).unwrap_or_default();
            size = size.and_then(|size| size.checked_mul(base.into())?.checked_add(digit.into()));
            has_digits = true;
        }
        // glibc looks beyond a full field, and so may meet the end.
        self.peek();
        if !has_digits {
            return Err(Failure::Matching);
        }
        let limit = match is_signed {
            true => i64::MAX as u64 + u64::from(is_negative),
            false => u64::MAX,
        };
        Ok(match size.filter(|&size| size <= limit) {
            Some(size) if is_negative => size.wrapping_neg(),
            Some(size) => size,
            None => {
                self.scan.error = ERANGE;
                limit
            }
        })
    }

    pub(super) fn pointer(&mut self) -> Result<u64, Failure> {
        const NULL: &[u8] = b"(nil)";
        if self.peek() != Some(NULL[0]) || self.limit - self.scan.taken < NULL.len() {
            return self.integer(16, false);
        }
        let is_null = NULL
            .iter()
            .all(|&letter| self.take_letter(letter).is_some());
        is_null.then_some(0).ok_or(Failure::Matching)
    }

    /// The bits of a float of `size` bytes.
    pub(super) fn float(&mut self, size: usize) -> Result<u64, Failure> {
        let start = self.scan.taken;
        self.take_if(is_sign);
        if self.take_letter(b'n').is_some() {
            self.expect_word(b"an")?;
        } else if self.take_letter(b'i').is_some() {
            self.expect_word(b"nf")?;
            if self.take_letter(b'i').is_some() {
                self.expect_word(b"nity")?;
            }
        } else {
            self.finite_float()?;
        }
        let text: Vec<u8> = (start..self.scan.taken)
            .filter_map(|index| self.text.get(index))
            .collect();
        let parsed = parse_float(&text, size);
        if parsed.error != 0 {
            self.scan.error = parsed.error;
        }
        (parsed.len > 0)
            .then_some(parsed.bits)
            .ok_or(Failure::Matching)
    }

    fn finite_float(&mut self) -> Result<(), Failure> {
        let has_zero = self.take_letter(b'0').is_some();
        // The prefix needs room for a digit after it.
        let is_hexadecimal =
            has_zero && self.limit - self.scan.taken > 1 && self.take_letter(b'x').is_some();
        let (base, exponent) = if is_hexadecimal {
            (16, b'p')
        } else {
            (10, b'e')
        };
        let mut has_digits = self.digits(base) || has_zero && !is_hexadecimal;
        let has_point = self.take_letter(b'.').is_some();
        has_digits |= has_point && self.digits(base);
        if has_digits && self.take_letter(exponent).is_some() {
            self.take_if(is_sign);
            self.digits(10);
        }
        (has_digits || has_point)
            .then_some(())
            .ok_or(Failure::Matching)
    }

    /// Takes all digits, and says whether there were any.
    fn digits(&mut self, base: u32) -> bool {
        let start = self.scan.taken;
        while self
            .take_if(|byte| char::from(byte).is_digit(base))
            .is_some()
        {}
        self.scan.taken > start
    }
}
