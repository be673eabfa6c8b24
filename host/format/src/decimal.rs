//! The exact decimal digits of a float, rounded half to even.
//!
//! A float is `m * 2^e`. That is an integer for `e >= 0`, and otherwise the integer `m * 5^-e` with
//! the point moved `-e` places. The powers are tabled in base 10^9, so one short multiplication
//! gives every digit, with no long division.

use crate::digits::{POWERS_OF_TEN, decimal_len, eight_digits};

const BASE: u64 = 1_000_000_000;
const BASE_DIGITS: usize = 9;
/// A mantissa times a power below a table's step has at most this many limbs.
const FACTOR_LIMBS: usize = 3;

const TWO_STEP: u32 = 29;
const FIVE_STEP: u32 = 12;
const MAX_LIMBS: usize = 84;
static TWOS: [Power<34>; 1023 / TWO_STEP as usize + 1] = powers(1 << TWO_STEP);
static FIVES: [Power<MAX_LIMBS>; 1074 / FIVE_STEP as usize + 1] = powers(5u64.pow(FIVE_STEP));

#[derive(Clone, Copy)]
struct Power<const LIMBS: usize> {
    len: usize,
    /// The least significant first.
    limbs: [u32; LIMBS],
}

impl<const LIMBS: usize> Power<LIMBS> {
    fn limbs(&self) -> &[u32] {
        &self.limbs[..self.len]
    }
}

/// The first `N` powers of `step`, which is below [`BASE`].
const fn powers<const LIMBS: usize, const N: usize>(step: u64) -> [Power<LIMBS>; N] {
    let mut table = [Power {
        len: 1,
        limbs: [0; LIMBS],
    }; N];
    table[0].limbs[0] = 1;
    let mut n = 1;
    while n < N {
        let (mut i, mut carry) = (0, 0);
        while i < table[n - 1].len || carry > 0 {
            carry += table[n - 1].limbs[i] as u64 * step;
            table[n].limbs[i] = (carry % BASE) as u32;
            carry /= BASE;
            i += 1;
        }
        table[n].len = i;
        n += 1;
    }
    table
}

/// The magnitude of a finite `value` as `m * 2^e`.
#[inline(always)]
pub(crate) fn decompose(value: f64) -> (u64, i32) {
    let fraction = value.to_bits() & ((1 << 52) - 1);
    match (value.to_bits() >> 52) as i32 & 0x7ff {
        0 => (fraction, -1074),
        biased => (fraction | 1 << 52, biased - 1075),
    }
}

/// The digits before and after the point of a finite `value`, if each part fits a `u64`.
#[inline(always)]
pub(crate) fn short_fixed(value: f64, places: usize) -> Option<(u64, u64)> {
    let scale = *POWERS_OF_TEN.get(places)?;
    let (mantissa, exponent) = decompose(value);
    if exponent >= 0 {
        return (exponent <= 11).then(|| (mantissa << exponent, 0));
    }
    // The product is below 2^117, so any longer shift also rounds to zero.
    let shift = exponent.unsigned_abs().min(127);
    let whole = mantissa >> shift.min(63);
    let product = u128::from(mantissa - (whole << shift.min(63))) * u128::from(scale);
    let fraction = (product >> shift) as u64;
    let remainder = product << (128 - shift);
    let odd = if places == 0 { whole } else { fraction } & 1;
    let fraction = fraction + u64::from(remainder | u128::from(odd) > 1 << 127);
    Some(if fraction == scale {
        (whole + 1, 0)
    } else {
        (whole, fraction)
    })
}

/// Where to round.
#[derive(Clone, Copy)]
pub(crate) enum Keep {
    /// This many digits after the point.
    Places(usize),
    /// This many digits from the first that is not zero.
    Significant(usize),
}

/// Room for the longest expansion.
pub(crate) struct Scratch([u8; (MAX_LIMBS + FACTOR_LIMBS) * BASE_DIGITS]);

/// The number `0.DIGITS * 10^point`.
pub(crate) struct Decimal<'a> {
    /// ASCII, with no zero at either end; empty for zero.
    pub(crate) digits: &'a [u8],
    /// 1 for zero.
    pub(crate) point: isize,
}

impl Scratch {
    #[inline]
    pub(crate) fn new() -> Self {
        Self([0; _])
    }

    /// The magnitude of a finite `value`.
    pub(crate) fn round(&mut self, value: f64, keep: Keep) -> Decimal<'_> {
        const ZERO: Decimal = Decimal {
            digits: &[],
            point: 1,
        };
        if value == 0.0 {
            return ZERO;
        }
        let mut limbs = [0; _];
        let product = Product::new(value);
        let leading = match keep {
            Keep::Significant(count) => {
                product.leading(count.div_ceil(BASE_DIGITS) + 1, &mut limbs)
            }
            Keep::Places(_) => None,
        };
        let (len, places) =
            leading.unwrap_or_else(|| (product.multiply(0, &mut limbs), product.places));
        let limbs = &limbs[..len];
        let top_digits = limbs.last().map_or(0, |&top| decimal_len(top.into()));
        let point = ((limbs.len() - 1) * BASE_DIGITS + top_digits) as isize - places;
        let kept = match keep {
            Keep::Significant(count) => count,
            Keep::Places(count) => match count.checked_add_signed(point) {
                Some(kept) => kept,
                None => return ZERO,
            },
        };

        let leading_zeros = BASE_DIGITS - top_digits;
        let spelled = ((leading_zeros + kept) / BASE_DIGITS + 1).min(limbs.len());
        let (low, high) = limbs.split_at(limbs.len() - spelled);
        for (text, limb) in self.0.chunks_exact_mut(BASE_DIGITS).zip(high.iter().rev()) {
            text[0] = b'0' + (limb / 100_000_000) as u8;
            text[1..].copy_from_slice(&eight_digits(limb % 100_000_000).to_le_bytes());
        }
        let digits = &mut self.0[leading_zeros..spelled * BASE_DIGITS];
        let (digits, dropped) = digits.split_at_mut(kept.min(digits.len()));
        let round_up = match dropped {
            [b'5', rest @ ..] => {
                digits.last().is_some_and(|digit| digit & 1 == 1)
                    || rest.iter().any(|&digit| digit != b'0')
                    || low.iter().any(|&limb| limb != 0)
            }
            [first, ..] => *first > b'5',
            [] => false,
        };

        let vanishing = if round_up { b'9' } else { b'0' };
        match digits.iter().rposition(|&digit| digit != vanishing) {
            Some(last) => {
                digits[last] += u8::from(round_up);
                Decimal {
                    digits: &digits[..=last],
                    point,
                }
            }
            None if round_up => Decimal {
                digits: b"1",
                point: point + 1,
            },
            None => ZERO,
        }
    }
}

type Limbs = [u32; MAX_LIMBS + FACTOR_LIMBS];

/// The number `power * factor / 10^places`.
struct Product {
    power: &'static [u32],
    factor: [u64; FACTOR_LIMBS],
    places: isize,
}

impl Product {
    /// The magnitude of a `value` that is not zero.
    #[inline]
    fn new(value: f64) -> Self {
        let (mantissa, exponent) = decompose(value);
        let zeros = mantissa.trailing_zeros();
        let (mantissa, exponent) = (mantissa >> zeros, exponent + zeros as i32);
        let steps = exponent.unsigned_abs();
        let (power, rest, places) = if exponent >= 0 {
            (
                TWOS[(steps / TWO_STEP) as usize].limbs(),
                1 << (steps % TWO_STEP),
                0,
            )
        } else {
            let rest = POWERS_OF_TEN[(steps % FIVE_STEP) as usize] >> (steps % FIVE_STEP);
            (
                FIVES[(steps / FIVE_STEP) as usize].limbs(),
                rest,
                steps as isize,
            )
        };
        let low = mantissa % BASE * rest;
        let high = mantissa / BASE * rest + low / BASE;
        Self {
            power,
            factor: [low % BASE, high % BASE, high / BASE],
            places,
        }
    }

    /// Multiplies, leaving out the `skipped` lowest limbs of the power, and returns the length.
    #[inline]
    fn multiply(&self, skipped: usize, limbs: &mut Limbs) -> usize {
        let power = &self.power[skipped..];
        let mut len = power.len() + FACTOR_LIMBS;
        let (mut previous, mut before_previous, mut carry) = (0, 0, 0);
        for (i, limb) in limbs[..len].iter_mut().enumerate() {
            let current = u64::from(power.get(i).copied().unwrap_or(0));
            carry += current * self.factor[0]
                + previous * self.factor[1]
                + before_previous * self.factor[2];
            *limb = (carry % BASE) as u32;
            carry /= BASE;
            (before_previous, previous) = (previous, current);
        }
        while limbs[len - 1] == 0 {
            len -= 1;
        }
        len
    }

    /// The length and places of a shorter number that has the same `wanted` first limbs and, like
    /// the whole, is not zero below them. `None` if that saves nothing or cannot be known.
    #[inline]
    fn leading(&self, wanted: usize, limbs: &mut Limbs) -> Option<(usize, isize)> {
        let skipped = self.power.len().checked_sub(wanted + FACTOR_LIMBS + 1)?;
        let len = self.multiply(skipped, limbs);
        // What is left out is less than the factor, so it adds at most 1 to this limb.
        if u64::from(limbs[FACTOR_LIMBS]) == BASE - 1 {
            return None;
        }
        // The whole ends in at most 22 zeros: it is odd, or has only the mantissa's factors of 5.
        limbs[0] = 1;
        Some((len, self.places - (skipped * BASE_DIGITS) as isize))
    }
}
