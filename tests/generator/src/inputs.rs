//! The table of inputs. It is the same for all seeds, which differ in the columns that they read.

use std::sync::LazyLock;

use fastrand::Rng;

use crate::scalar::Class::{Float, Signed, Unsigned};
use crate::scalar::Scalar;

pub const ROWS: usize = 256;
/// For each type.
pub const COLUMNS: usize = 8;

/// In the order of `Inputs` in `support/values`: widest first, so that a row has no padding.
const TYPES: [Scalar; 13] = [
    Unsigned.of(128),
    Signed.of(128),
    Unsigned.of(64),
    Signed.of(64),
    Float.of(64),
    Unsigned.of(32),
    Signed.of(32),
    Float.of(32),
    Unsigned.of(16),
    Signed.of(16),
    Float.of(16),
    Unsigned.of(8),
    Signed.of(8),
];

/// One column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    pub ty: Scalar,
    pub column: usize,
}

impl Input {
    /// The bits in this row.
    pub fn value(self, row: usize) -> u128 {
        let Input { ty, column } = self;
        let place = (row * COLUMNS + column) as u64;
        let random = &mut Rng::with_seed(place << 16 | u64::from(ty.bits) << 2 | ty.class as u64);
        // Whole rows are extreme, since a fault may need several such values at once.
        let choices = [4, 8, 12, 24][row % 4];
        let choice = random.u32(..choices);
        ty.mask()
            & match ty.is_float() {
                true => float(ty, choice, random),
                false => integer(ty, choice, random),
            }
    }
}

/// What a formula calls its input of this index.
pub fn name(index: usize) -> String {
    match u8::try_from(index) {
        Ok(letter @ ..26) => char::from(b'a' + letter).to_string(),
        _ => format!("input{index}"),
    }
}

/// The table's bytes, with each row `copies` times. Every formula of a kernel reads a copy of its
/// own, so that the compiler finds nothing for them to share.
pub fn table(copies: usize) -> Vec<u8> {
    static TABLE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| (0..ROWS).map(row_bytes).collect());
    let rows: Vec<_> = TABLE.iter().map(|row| row.repeat(copies)).collect();
    rows.concat()
}

fn row_bytes(row: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for ty in TYPES {
        for column in 0..COLUMNS {
            let value = Input { ty, column }.value(row);
            bytes.extend(&value.to_le_bytes()[..ty.bits as usize / 8]);
        }
    }
    bytes
}

/// The lower `choice` is, the more extreme the value.
fn integer(ty: Scalar, choice: u32, random: &mut Rng) -> u128 {
    let bit = 1u128 << random.u32(..ty.bits);
    match choice {
        0 => 0,
        1 => u128::MAX,
        2 => ty.top_bit(),
        3 => random.choice([1, ty.top_bit() - 1]).unwrap(),
        4 => random.i128(-9..=9) as u128,
        5 => bit.wrapping_add_signed(random.i128(-1..=1)),
        6 => bit.wrapping_neg(),
        7 | 8 => random.u128(..bit),
        _ => random.u128(..),
    }
}

fn float(ty: Scalar, choice: u32, random: &mut Rng) -> u128 {
    let (fraction, infinity) = (ty.fraction_bits(), ty.infinity());
    let unit = 1u128 << fraction;
    let one = (infinity >> 1) & infinity;
    let power = |exponent: u32| (one + u128::from(exponent) * unit).min(infinity);
    let magnitude = match choice {
        0 | 1 => 0,
        2 => infinity,
        // A signalling NaN would leave `fmin` open.
        3 => random.choice([one, infinity | unit >> 1]).unwrap(),
        4 => (random.choice([1, unit - 1, unit, infinity - 1])).unwrap(),
        // Small integers and halves.
        5 | 6 => one - unit + random.u128(..32) * (unit >> 3),
        // Around the ends of the integer types, and where fractions end.
        7 => {
            let exponent = random.choice([0, 7, 8, 15, 16, 31, 32, 63, 64, fraction]);
            (power(exponent.unwrap()) + random.u128(..3) - 1).min(infinity)
        }
        8 => one - unit - 1,
        9 => random.u128(..unit),
        10..16 => random.u128(..infinity),
        _ => random.u128(one - 4 * unit..power(12)),
    };
    magnitude | (u128::from(random.bool()) * ty.top_bit())
}
