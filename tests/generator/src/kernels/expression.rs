//! Integer expressions and conditions. None can panic or has a side effect.
//!
//! Each can stand before a method call or beside an operator without more parentheses.

use super::Generator;
use super::THREADS;
use super::scope::Spread;
use super::types::{BOOL, Type, U32, Value};

impl Generator {
    pub(super) fn integer_type(&mut self) -> Type {
        Type::random_integer(&mut self.random)
    }

    /// An expression at most `depth` operations deep. A divergent one may turn out uniform, but
    /// never the other way round.
    pub(super) fn expression(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        if ty == BOOL {
            return self.comparison(spread, depth.saturating_sub(1));
        }
        let Some(depth) = depth.checked_sub(1) else {
            return self.leaf(ty, spread);
        };
        match self.random.u32(..32) {
            0..=9 => self.binary(ty, spread, depth),
            10..=13 => self.shift(ty, spread, depth),
            14..=16 => self.unary(ty, spread, depth),
            17..=19 => self.widening_multiply(ty, spread, depth),
            20..=22 => self.through_bytes(ty, spread, depth),
            23 => self.through_float(ty, spread, depth),
            24 => self.division(ty, spread, depth),
            25 | 26 => {
                let condition = self.comparison(spread, 0);
                let [a, b] = self.operands(ty, spread, depth);
                format!("(if {condition} {{ {a} }} else {{ {b} }})")
            }
            27..=29 => {
                let from = self.integer_type();
                from.cast(&self.expression(from, spread, depth + 1), ty)
            }
            _ => self.leaf(ty, spread),
        }
    }

    /// A condition that is likely to go both ways within a wave.
    pub(super) fn lane_condition(&mut self) -> String {
        match self.random.u32(..6) {
            0 => format!("(thread() < {})", self.random.u32(1..THREADS)),
            1 => format!("(thread() % {} == 0)", self.random.u32(2..6)),
            2 => self.comparison(Spread::Divergent, 1),
            _ => {
                let value = self.expression(U32, Spread::Divergent, 1);
                let mask = self.pick(&[1, 2, 3, 4, 5, 6, 9]);
                format!("(({value} ^ thread()) & {mask} == 0)")
            }
        }
    }

    fn comparison(&mut self, spread: Spread, depth: u32) -> String {
        let ty = self.integer_type();
        let [a, b] = self.operands(ty, spread, depth);
        match self.random.u32(..8) {
            0 => ty.cast(&a, BOOL),
            1 => format!("(({a} ^ {b}) & 3 {} 0)", self.pick(&["==", "!="])),
            2 => format!("{a}.overflowing_{}({b}).1", self.pick(&["add", "sub"])),
            3 => {
                let (join, other) = (self.pick(&["&&", "||", "^"]), self.leaf(BOOL, spread));
                format!("(({a} < {b}) {join} {other})")
            }
            _ => format!("({a} {} {b})", self.pick(&["<", "<=", ">", ">="])),
        }
    }

    fn leaf(&mut self, ty: Type, spread: Spread) -> String {
        let usable: Vec<_> = (self.scope.variables.iter())
            .filter(|variable| spread == Spread::Divergent || variable.spread == spread)
            .cloned()
            .collect();
        let index = self.random.u32(..512);
        let word = match (self.random.u32(..8), spread) {
            (0..=4, _) if !usable.is_empty() => {
                let variable = self.pick(&usable);
                return variable.ty.cast(&variable.name, ty);
            }
            (5, _) if !self.scope.ballast.is_empty() => self.pick(&self.scope.ballast.clone()),
            (6, Spread::Divergent) => "thread()".to_owned(),
            (6, Spread::Uniform) => "block()".to_owned(),
            (_, Spread::Divergent) => format!("WORDS[(thread() as usize + {index}) & 1023]"),
            (_, Spread::Uniform) => format!("WORDS[(block() as usize & 3) + {index}]"),
        };
        U32.cast(&word, ty)
    }

    /// Only the second may be a constant, so that little is folded away.
    fn operands(&mut self, ty: Type, spread: Spread, depth: u32) -> [String; 2] {
        let first = self.expression(ty, spread, depth);
        let second = match self.random.u32(..4) {
            0 => Value::notable(ty, &mut self.random).to_string(),
            1 => self.expression(ty, Spread::Uniform, depth),
            _ => self.expression(ty, spread, depth),
        };
        [first, second]
    }

    fn binary(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        const METHODS: [&str; 9] = [
            "wrapping_add",
            "wrapping_add",
            "wrapping_sub",
            "wrapping_mul",
            "wrapping_mul",
            "saturating_add",
            "saturating_sub",
            "min",
            "max",
        ];
        let [a, b] = self.operands(ty, spread, depth);
        match self.random.u32(..8) {
            0 | 1 => format!("({a} {} {b})", self.pick(&["&", "|", "^"])),
            2 => format!("({a} & {})", Value::notable(ty, &mut self.random)),
            _ => format!("{a}.{}({b})", self.pick(&METHODS)),
        }
    }

    fn unary(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        let value = self.expression(ty, spread, depth);
        match self.random.u32(..5) {
            0 => format!("(!{value})"),
            1 => {
                let count = self.pick(&["count_ones", "leading_zeros", "trailing_zeros"]);
                U32.cast(&format!("{value}.{count}()"), ty)
            }
            2 if ty.signed => format!("{value}.wrapping_abs()"),
            _ => {
                let method = self.pick(&["wrapping_neg", "swap_bytes", "reverse_bits"]);
                format!("{value}.{method}()")
            }
        }
    }

    fn shift(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        let value = self.expression(ty, spread, depth);
        let method = self.pick(&[
            "wrapping_shl",
            "wrapping_shr",
            "wrapping_shr",
            "rotate_left",
        ]);
        let distance = match self.random.u32(..3) {
            0 => self.leaf(U32, spread),
            1 => (8 * self.random.u32(1..=ty.bytes())).to_string(),
            _ => self.random.u32(1..ty.bits).to_string(),
        };
        format!("{value}.{method}({distance})")
    }

    fn division(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        // The compiler expands a division of 128 bits into a loop that takes long to build.
        let narrow = ty.with_bits(ty.bits.min(64));
        let [a, b] = self.operands(narrow, spread, depth);
        let method = self.pick(&["wrapping_div", "wrapping_rem"]);
        narrow.cast(&format!("{a}.{method}({b} | 1)"), ty)
    }

    /// A product of twice the width, perhaps of 24-bit factors, with an addend, or its high half.
    fn widening_multiply(&mut self, ty: Type, spread: Spread, depth: u32) -> String {
        let narrow = self.pick(&Type::COMMON);
        let wide = narrow.with_bits(2 * narrow.bits);
        let mut factors = self.operands(narrow, spread, depth);
        if narrow.bits >= 32 && self.one_in(3) {
            factors = factors.map(|factor| format!("({factor} & 0xff_ffff)"));
        }
        let [a, b] = factors.map(|factor| narrow.cast(&factor, wide));
        let mut product = format!("{a}.wrapping_mul({b})");
        if self.one_in(2) {
            product = format!("{product}.wrapping_add({})", self.leaf(wide, spread));
        }
        if self.one_in(2) {
            product = format!("({product} >> {})", narrow.bits);
        }
        wide.cast(&product, ty)
    }
}
