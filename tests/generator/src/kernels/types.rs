//! The types of generated values, and constants of them.

use std::fmt;

use fastrand::Rng;

/// An integer type, or `bool` as the unsigned one of one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub bits: u32,
    pub signed: bool,
}

pub const BOOL: Type = Type::unsigned(1);
pub const U8: Type = Type::unsigned(8);
pub const U16: Type = Type::unsigned(16);
pub const U32: Type = Type::unsigned(32);
pub const U64: Type = Type::unsigned(64);
const I8: Type = Type::signed(8);
const I16: Type = Type::signed(16);
const I32: Type = Type::signed(32);
const I64: Type = Type::signed(64);

impl Type {
    /// What kernels and functions take. A type is here as often as it should be drawn.
    pub const PARAMETERS: [Type; 10] = [BOOL, U8, I8, U16, U16, I16, U32, U32, I32, U64];
    /// The integers that C's `printf` and the casts of floats take too.
    pub const COMMON: [Type; 12] = [U8, I8, U16, U16, I16, U32, U32, U32, I32, U64, U64, I64];

    const fn unsigned(bits: u32) -> Type {
        Type {
            bits,
            signed: false,
        }
    }

    const fn signed(bits: u32) -> Type {
        Type { bits, signed: true }
    }

    pub fn with_bits(self, bits: u32) -> Type {
        Type { bits, ..self }
    }

    pub fn bytes(self) -> u32 {
        self.bits.div_ceil(8)
    }

    pub fn random_integer(random: &mut Rng) -> Type {
        let ty = Type::COMMON[random.usize(..Type::COMMON.len())];
        match random.u32(..24) {
            0 => ty.with_bits(128),
            _ => ty,
        }
    }

    /// Converts `value`, which is of this type. An integer's low bit makes a `bool`.
    pub fn cast(self, value: &str, to: Type) -> String {
        match to {
            _ if to == self => value.to_owned(),
            BOOL => format!("({value} & 1 != 0)"),
            _ => format!("({value} as {to})"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            BOOL => f.write_str("bool"),
            Type { bits, signed } => write!(f, "{}{bits}", if signed { 'i' } else { 'u' }),
        }
    }
}

/// A constant. It displays as a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub ty: Type,
    bits: u128,
}

impl Value {
    pub fn random(ty: Type, random: &mut Rng) -> Value {
        Value::new(ty, random.u128(..))
    }

    /// Favours what instruction selection treats apart: small numbers, single bits and masks.
    pub fn notable(ty: Type, random: &mut Rng) -> Value {
        let bit = 1u128 << random.u32(..ty.bits);
        let bits = match random.u32(..8) {
            0 | 1 => random.u128(1..70),
            2 => bit,
            3 => bit | (bit - 1),
            4 => !(bit - 1),
            5 => 0xff << (8 * random.u32(..ty.bytes())),
            _ => random.u128(..),
        };
        Value::new(ty, bits)
    }

    fn new(ty: Type, bits: u128) -> Value {
        let bits = bits & (u128::MAX >> (128 - ty.bits));
        Value { ty, bits }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.bits.to_le_bytes()[..self.ty.bytes() as usize].to_vec()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Value { ty, bits } = *self;
        let unused = 128 - ty.bits;
        match ty {
            BOOL => write!(f, "{}", bits != 0),
            _ if ty.signed => write!(f, "({}{ty})", (bits << unused) as i128 >> unused),
            _ => write!(f, "{bits}{ty}"),
        }
    }
}
