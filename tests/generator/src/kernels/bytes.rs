//! Integers taken apart into bytes and put together again.

use super::scope::Spread;
use super::types::{Type, U8, U16, U32, U64};
use super::{Generator, braces};

impl Generator {
    pub(super) fn through_bytes(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        let from = self.integer_type();
        match self.random.u32(..3) {
            0 => {
                let value = self.expression(from, spread, depth);
                self.byte_loop(&value, from, ty)
            }
            1 => {
                let value = self.expression(from, spread, depth);
                let index = self.index(from.bytes(), spread);
                U8.cast(&format!("{value}.to_le_bytes()[{index}]"), ty)
            }
            _ => {
                let whole = self.pick(&[U16, U16, U32]);
                let count = whole.bytes()..=whole.bytes();
                let bytes = self.several(count, |this| this.expression(U8, spread, 0));
                whole.cast(
                    &format!("{whole}::from_le_bytes([{}])", bytes.join(", ")),
                    ty,
                )
            }
        }
    }

    /// Rebuilds `value`, of type `from`, a byte at a time in a wider integer.
    pub(super) fn byte_loop(&mut self, value: &str, from: Type, to: Type) -> String {
        let count = from.bytes().min(8);
        let wide = if count <= 4 && self.one_in(3) {
            U32
        } else {
            U64
        };
        let step = match self.random.u32(..4) {
            0 => format!("whole = whole << 8 | bytes[i] as {wide}"),
            _ => format!("whole |= (bytes[i] as {wide}) << (8 * i)"),
        };
        let rebuilt = format!(
            "({{ let bytes = {value}.to_le_bytes(); let mut whole = 0{wide}; \
             for i in 0..{count} {{ {step}; }} whole }})"
        );
        wide.cast(&rebuilt, to)
    }

    /// An array that is written and read at run-time indices, and so lives in scratch or in
    /// indexed registers.
    pub(super) fn byte_array(&mut self) -> String {
        let name = self.name("bytes");
        let len = self.pick(&[4, 7, 8, 16, 21]);
        let fill = self.expression(U8, Spread::Divergent, 0);
        let mut text = format!("let mut {name} = [{fill}; {len}];\n");

        let count = self.index(len, Spread::Divergent);
        let byte = self.expression(U8, Spread::Divergent, 1);
        let store = format!("{name}[i] = {byte}.wrapping_mul(i as u8 | 1);");
        text += &braces(&format!("for i in 0..{count}"), &store);

        let spread = self.pick(&[Spread::Uniform, Spread::Divergent]);
        let (start, half) = (self.index(len - 1, spread), self.expression(U16, spread, 1));
        text += &format!("{name}[{start}..][..2].copy_from_slice(&{half}.to_le_bytes());\n");

        let ty = self.pick(&[U8, U16, U32]);
        let start = self.index(len + 1 - ty.bytes(), Spread::Divergent);
        let read = format!("{ty}::from_le_bytes(*{name}[{start}..].first_chunk().unwrap())");
        text + &self.accumulate(&read, ty)
    }

    /// A `usize` below `len`.
    pub(super) fn index(&mut self, len: u32, spread: Spread) -> String {
        format!("({} % {len}) as usize", self.expression(U32, spread, 0))
    }
}
