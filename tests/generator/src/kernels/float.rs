//! Floating point, with only those operations whose result IEEE 754 fixes to the bit.

use super::Generator;
use super::scope::Spread;
use super::types::{BOOL, Type, U32, U64};

impl Generator {
    pub(super) fn through_float(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        let bits = self.pick(&[U32, U32, U64]);
        let value = self.float(bits, spread, depth + 1);
        match self.random.u32(..4) {
            0 => {
                let integer = self.pick(&Type::COMMON);
                integer.cast(&format!("({value} as {integer})"), ty)
            }
            1 => {
                let operator = self.pick(&["<", ">=", "!="]);
                let other = self.float(bits, spread, 0);
                BOOL.cast(&format!("({value} {operator} {other})"), ty)
            }
            _ => bits.cast(&format!("bits_of_f{}({value})", bits.bits), ty),
        }
    }

    /// An expression of the float type that is as wide as `bits`.
    fn float(&mut self, bits: Type, spread: Spread, depth: u32) -> String {
        let ty = format!("f{}", bits.bits);
        let Some(depth) = depth.checked_sub(1) else {
            return match self.one_in(4) {
                true => format!("{ty}::from_bits({})", self.expression(bits, spread, 0)),
                false => {
                    let integer = self.pick(&Type::COMMON);
                    format!("({} as {ty})", self.expression(integer, spread, 0))
                }
            };
        };
        if self.one_in(6) {
            let other = if bits == U32 { U64 } else { U32 };
            return format!("({} as {ty})", self.float(other, spread, depth));
        }
        let first = self.float(bits, spread, depth);
        let first = match self.random.u32(..6) {
            0 => format!("(-{first})"),
            1 => format!("{first}.abs()"),
            _ => first,
        };
        let second = match self.one_in(3) {
            true => format!("{}{ty}", self.pick(&["0.5", "0.1", "3.0", "1e-30", "1e30"])),
            false => self.float(bits, spread, depth),
        };
        let operator = self.pick(&["+", "-", "*", "*", "/"]);
        format!("({first} {operator} {second})")
    }
}
