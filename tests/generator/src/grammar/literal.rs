//! Constants. They favour what instruction selection treats apart.

use super::Writer;
use crate::Language;
use crate::scalar::Scalar;

/// Without zero. The hardware has operands and modifiers for the first few.
const FLOATS: [&str; 16] = [
    "1.0",
    "1.0",
    "1.0",
    "-1.0",
    "0.5",
    "2.0",
    "-2.0",
    "4.0",
    "3.0",
    "0.1",
    "255.0",
    "1e-40",
    "1e30",
    "4294967296.0",
    "0.99999994039535522",
    "0.99999999999999989",
];

impl Writer {
    pub(super) fn constant(&mut self, ty: Scalar) -> String {
        if ty.is_float() {
            return match self.random.u32(..12) {
                0..4 => self.float(ty, "0.0"),
                4 => self.float(ty, "-0.0"),
                5 => self.float(ty, "1.0 / 0.0"),
                _ => self.nonzero_float(ty),
            };
        }
        let bit = 1u128 << self.shift_count(ty);
        let bits = match self.random.u32(..12) {
            0 => 0,
            1 => self.pick(&[1, u128::MAX]),
            2 | 3 => self.random.u128(1..11),
            4 => self.random.i128(-20..70) as u128,
            5 | 6 => bit,
            7 => bit - 1,
            8 => bit.wrapping_neg(),
            9 => self.pick(&[ty.least(), !ty.least()]),
            10 => self.byte_mask(),
            _ => self.random.u128(..),
        };
        self.integer(ty, bits)
    }

    pub(super) fn nonzero_float(&mut self, ty: Scalar) -> String {
        match self.pick(&FLOATS) {
            "1e-40" if ty.bits == 16 => self.float(ty, "1e-6"),
            text => self.float(ty, text),
        }
    }

    /// From 1 to one less than the type's width.
    pub(super) fn shift_count(&mut self, ty: Scalar) -> u32 {
        match self.random.u32(..8) {
            0..5 if ty.bits > 8 => 8 * self.random.u32(1..ty.bits / 8),
            5 => self.pick(&[1, 2, ty.bits - 1]),
            _ => self.random.u32(1..ty.bits),
        }
    }

    pub(super) fn byte_mask(&mut self) -> u128 {
        u128::from_le_bytes([(); 16].map(|()| self.pick(&[0, 0xff])))
    }

    /// The low bits of `bits`.
    pub(super) fn integer(&self, ty: Scalar, bits: u128) -> String {
        let bits = bits & ty.mask();
        let signed = ty.sign_extend(bits);
        match self.language {
            Language::Rust if ty.is_signed() && signed < 0 => format!("({signed}{ty})"),
            Language::Rust if bits < 100 => format!("{bits}{ty}"),
            Language::Rust => format!("{bits:#x}{ty}"),
            Language::C if (-99..100).contains(&signed) => format!("({ty}){signed}"),
            Language::C if bits >> 64 == 0 => format!("({ty}){bits:#x}"),
            Language::C => format!("({ty})((u128){:#x} << 64 | {:#x})", bits >> 64, bits as u64),
        }
    }

    /// `double` is a constant expression of that type.
    pub(super) fn float(&self, ty: Scalar, double: &str) -> String {
        match self.language {
            Language::C => format!("({ty})({double})"),
            Language::Rust => format!("(({double}f64) as {ty})"),
        }
    }
}
