//! The numeric types of expressions and programs. Both languages know them by Rust's names.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub class: Class,
    pub bits: u32,
}

impl Class {
    pub const fn of(self, bits: u32) -> Scalar {
        Scalar { class: self, bits }
    }
}

impl Scalar {
    pub const U32: Scalar = Class::Unsigned.of(32);

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    /// All its bits.
    pub fn mask(self) -> u128 {
        u128::MAX >> (128 - self.bits)
    }

    pub fn top_bit(self) -> u128 {
        1 << (self.bits - 1)
    }

    /// The bits of the least integer. Their complement is the greatest.
    pub fn least(self) -> u128 {
        if self.is_signed() { self.top_bit() } else { 0 }
    }

    pub fn sign_extend(self, bits: u128) -> i128 {
        (bits << (128 - self.bits)) as i128 >> (128 - self.bits)
    }

    /// Of a float.
    pub fn fraction_bits(self) -> u32 {
        match self.bits {
            16 => 10,
            32 => 23,
            _ => 52,
        }
    }

    /// The bits of a float's positive infinity.
    pub fn infinity(self) -> u128 {
        self.top_bit() - (1 << self.fraction_bits())
    }

    pub fn is_nan(self, bits: u128) -> bool {
        self.is_float() && bits & (self.top_bit() - 1) > self.infinity()
    }

    /// A value's bits, and the number where the host has the type.
    pub fn show(self, bits: u128) -> String {
        let bits = bits & self.mask();
        match (self.class, self.bits) {
            (Class::Signed, _) => format!("{bits:#x} ({})", self.sign_extend(bits)),
            (Class::Float, 32) => format!("{bits:#x} ({:?})", f32::from_bits(bits as u32)),
            (Class::Float, 64) => format!("{bits:#x} ({:?})", f64::from_bits(bits as u64)),
            _ => format!("{bits:#x}"),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.class {
            Class::Unsigned => 'u',
            Class::Signed => 'i',
            Class::Float => 'f',
        };
        write!(f, "{letter}{}", self.bits)
    }
}
