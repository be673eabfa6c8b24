//! Up to 17 leading digits of a float, from one multiplication by a power of ten.
//!
//! The power is cut to 128 bits, so the product is a little too small. That can change the rounding
//! only next to a tie, and those are left to [`crate::decimal`].

use crate::decimal::decompose;
use crate::digits::POWERS_OF_TEN;

/// So many digits and a fraction of 64 bits fit the product.
const MOST_DIGITS: usize = 17;

/// The least and the greatest power that bring a float to that many digits, or lie next to one.
const LEAST: i32 = -324;
const GREATEST: i32 = 340;

/// The first 128 bits of each power of ten. They are those of the same power of five.
static POWERS: [u128; (GREATEST - LEAST + 1) as usize] = {
    let mut table = [0; _];
    let (mut up, mut down) = ([0; LIMBS], [0; LIMBS]);
    (up[4], down[LIMBS - 1]) = (1, 1);
    let mut power = 0;
    while power <= GREATEST {
        table[(power - LEAST) as usize] = first_bits(&up);
        if -power >= LEAST {
            table[(-power - LEAST) as usize] = first_bits(&down);
        }
        let (mut index, mut carry, mut remainder) = (0, 0, 0);
        while index < LIMBS {
            carry += 5 * up[index] as u64;
            (up[index], carry) = (carry as u32, carry >> 32);
            index += 1;
            remainder = remainder << 32 | down[LIMBS - index] as u64;
            (down[LIMBS - index], remainder) = ((remainder / 5) as u32, remainder % 5);
        }
        power += 1;
    }
    table
};

/// Of 32 bits, the least significant first: enough for the largest power and 160 bits more.
const LIMBS: usize = 31;

const fn first_bits(limbs: &[u32; LIMBS]) -> u128 {
    let mut top = LIMBS - 1;
    while limbs[top] == 0 {
        top -= 1;
    }
    let (mut bits, mut index) = (0, 0);
    while index < 4 {
        bits = bits << 32 | limbs[top - index] as u128;
        index += 1;
    }
    let zeros = bits.leading_zeros();
    bits << zeros | (limbs[top - 4] as u128) << zeros >> 32
}

/// The exponent of the highest bit of `10^power`.
#[inline(always)]
fn binary_exponent(power: i32) -> i32 {
    // That is log2(10) in 16 fractional bits.
    (power * 217_706) >> 16
}

/// The magnitude of a finite `value`, rounded to `count` digits: those, and the decimal exponent of
/// the first. `None` for zero, for too many digits, and next to a tie.
#[inline(always)]
pub(crate) fn leading_digits(value: f64, count: usize) -> Option<(u64, i32)> {
    let (mantissa, exponent) = decompose(value);
    if mantissa == 0 || count > MOST_DIGITS {
        return None;
    }
    let zeros = mantissa.leading_zeros();
    let (mantissa, top_bit) = (mantissa << zeros, exponent + 63 - zeros as i32);
    let table = |power: i32| POWERS[(power - LEAST) as usize];

    // That is log10(2) in 18 fractional bits. The value may have reached the next power of ten.
    let next = ((top_bit * 78_913) >> 18) + 1;
    let reached = (binary_exponent(next) == top_bit) & (u128::from(mantissa) << 64 >= table(next));
    let first = next - 1 + i32::from(reached);

    let power = count as i32 - 1 - first;
    let times = |half: u64| u128::from(mantissa) * u128::from(half);
    let product = times((table(power) >> 64) as u64) + (times(table(power) as u64) >> 64);
    let fraction_bits = (126 - top_bit - binary_exponent(power)) as u32;
    let scaled = product >> (fraction_bits - 64);
    let (digits, fraction) = ((scaled >> 64) as u64, scaled as u64);
    if fraction.wrapping_sub((1 << 63) - 1) <= 1 {
        return None;
    }
    Some(match digits + (fraction >> 63) {
        digits if digits == POWERS_OF_TEN[count] => (digits / 10, first + 1),
        digits => (digits, first),
    })
}
