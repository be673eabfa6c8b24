//! The digits of integers.

use crate::prefix::push_prefix;

pub(crate) const POWERS_OF_TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = powers[i - 1] * 10;
        i += 1;
    }
    powers
};

/// The number of decimal digits; 1 for zero.
#[inline(always)]
pub(crate) fn decimal_len(number: u64) -> usize {
    // 1233 / 4096 is just below log10(2).
    let estimate = ((64 - (number | 1).leading_zeros() as usize) * 1233) >> 12;
    estimate + usize::from(number | 1 >= POWERS_OF_TEN[estimate])
}

/// The four digits of each number below 10^4.
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; _];
    let mut i = 0;
    while i < 4 * table.len() {
        table[i / 4][i % 4] = b'0' + (i as u64 / 4 / POWERS_OF_TEN[3 - i % 4] % 10) as u8;
        i += 1;
    }
    table
};

#[inline(always)]
fn four_digits(number: u32) -> u64 {
    u32::from_le_bytes(FOUR_DIGITS[number as usize]).into()
}

/// The eight digits of `number`, which is below 10^8, with the first in the lowest byte.
#[inline(always)]
pub(crate) fn eight_digits(number: u32) -> u64 {
    four_digits(number / 10_000) | four_digits(number % 10_000) << 32
}

/// The same for any `u32`, whose first six digits are zeros.
#[inline(always)]
pub(crate) fn sixteen_digits(number: u32) -> u128 {
    let first = four_digits(0) | four_digits(number / 100_000_000) << 32;
    u128::from(eight_digits(number % 100_000_000)) << 64 | u128::from(first)
}

/// Appends `number` as exactly `len` digits, at most 24, which must be enough for it.
#[inline(always)]
pub(crate) fn push_decimal(buffer: &mut Vec<u8>, number: u64, len: usize) {
    match len {
        0 => {}
        1..=8 => push_up_to_eight(buffer, number as u32, len),
        _ => push_long_decimal(buffer, number, len),
    }
}

#[inline(always)]
fn push_up_to_eight(buffer: &mut Vec<u8>, number: u32, len: usize) {
    push_prefix(
        buffer,
        &(eight_digits(number) >> (64 - 8 * len)).to_le_bytes(),
        len,
    );
}

fn push_long_decimal(buffer: &mut Vec<u8>, number: u64, len: usize) {
    const EIGHT: u64 = POWERS_OF_TEN[8];
    let high = number / EIGHT;
    if len > 16 {
        push_up_to_eight(buffer, (high / EIGHT) as u32, len - 16);
        push_up_to_eight(buffer, (high % EIGHT) as u32, 8);
    } else {
        push_up_to_eight(buffer, high as u32, len - 8);
    }
    push_up_to_eight(buffer, (number % EIGHT) as u32, 8);
}

/// A base that is a power of two.
#[derive(Clone, Copy)]
pub(crate) struct Radix {
    bits: usize,
    /// The digit for ten.
    ten: u8,
}

impl Radix {
    pub(crate) const BINARY: Self = Self { bits: 1, ten: 0 };
    pub(crate) const OCTAL: Self = Self { bits: 3, ten: 0 };
    pub(crate) const LOWER_HEX: Self = Self { bits: 4, ten: b'a' };
    pub(crate) const UPPER_HEX: Self = Self { bits: 4, ten: b'A' };

    /// The number of digits; 1 for zero.
    #[inline(always)]
    pub(crate) fn len(self, number: u64) -> usize {
        (64 - (number | 1).leading_zeros() as usize).div_ceil(self.bits)
    }

    /// Appends the last `len` digits of `number`, eight at a time.
    #[inline(always)]
    pub(crate) fn push(self, buffer: &mut Vec<u8>, number: u64, mut len: usize) {
        while len > 0 {
            let now = (len - 1) % 8 + 1;
            len -= now;
            let digits = self.last_eight(number >> (len * self.bits));
            push_prefix(buffer, &(digits << (64 - 8 * now)).to_be_bytes(), now);
        }
    }

    /// Spreads the digits over the bytes of a word by halves, with the last in the lowest byte.
    #[inline(always)]
    pub(crate) fn last_eight(self, number: u64) -> u64 {
        const BYTES: u64 = 0x0101_0101_0101_0101;
        let split = |word: u64, digits: usize, lanes: u64| {
            let mask = lanes * ((1 << (digits * self.bits)) - 1);
            word & mask | (word >> (digits * self.bits) & mask) << (8 * digits)
        };
        let values = split(
            split(split(number, 4, 1), 2, 0x1_0000_0001),
            1,
            0x1_0001_0001_0001,
        );
        let letters = (values + 6 * BYTES) >> 4 & BYTES;
        values + u64::from(b'0') * BYTES + letters * u64::from(self.ten.saturating_sub(b'0' + 10))
    }
}
