//! Expressions without side effects, made from the table of operations.

use fastrand::Rng;

use super::Writer;
use super::operations::{
    BYTES, FLOAT_FAMILIES, Family, INTEGER_FAMILIES, OVERFLOWS, Operation, QUOTIENTS, SUMS,
};
use crate::Language;
use crate::inputs::{self, COLUMNS, Input};
use crate::scalar::Class::{Float, Signed, Unsigned};
use crate::scalar::Scalar;

/// The placeholders that may have operations of their own.
const OPERANDS: [char; 5] = ['a', 'b', 'c', 'v', '?'];

/// What the expressions of one seed have in common.
pub struct Style {
    /// The type that most operations have.
    pub ty: Scalar,
    /// The type that most narrow operands come from.
    narrow: Scalar,
    /// How many of four operands are narrow.
    narrowness: u32,
    /// Whether most operands are products.
    pub has_products: bool,
    /// Those for integers and those for floats.
    families: Vec<Family>,
}

impl Style {
    pub fn random(random: &mut Rng, language: Language) -> Style {
        let mut families = Vec::new();
        for all in [INTEGER_FAMILIES, FLOAT_FAMILIES] {
            let count = random.choice([1, 2, 2, 3, 6]).unwrap();
            families.extend((0..count).map(|_| *random.choice(all).unwrap()));
        }
        let class = random.choice([Unsigned, Signed]).unwrap();
        let mut style = Style {
            ty: scalar(random, language),
            narrow: class.of(random.choice([8, 8, 16, 32]).unwrap()),
            narrowness: random.choice([0, 0, 1, 2, 3, 4, 4]).unwrap(),
            has_products: random.u32(..6) == 0,
            families,
        };
        // Shuffles of a word's bytes, and quotients of short words, have code of their own.
        match (!style.has_products).then(|| random.u32(..12)) {
            Some(0) => (style.ty, style.families) = (class.of(32), vec![BYTES]),
            Some(1) if class == Unsigned => {
                style.families.extend([QUOTIENTS; 3]);
                (style.ty, style.narrow, style.narrowness) = (Scalar::U32, Scalar::U32, 4);
            }
            _ => {}
        }
        // So do sums of products: for bytes, and with a carry.
        match random.u32(..3) {
            _ if !style.has_products => {}
            0 => {
                style.families.extend([SUMS, SUMS, SUMS]);
                (style.narrow.bits, style.narrowness) = (8, 4);
            }
            1 if !style.ty.is_float() => {
                style.families.extend([SUMS, OVERFLOWS, OVERFLOWS]);
                (style.ty.bits, style.narrowness) = (64, style.narrowness / 2);
            }
            _ => style.families.push(SUMS),
        }
        style
    }
}

fn scalar(random: &mut Rng, language: Language) -> Scalar {
    let class = random.choice([Unsigned, Signed]).unwrap();
    match random.u32(..64) {
        0 => class.of(128),
        1..5 => class.of(8),
        5..11 => class.of(16),
        11..36 => class.of(32),
        36..49 => class.of(64),
        // Rust's `f16` is not stable.
        49..53 => Float.of(language.choose(16, 32)),
        53..59 => Float.of(32),
        _ => Float.of(64),
    }
}

impl Writer {
    pub(super) fn scalar(&mut self) -> Scalar {
        scalar(&mut self.random, self.language)
    }

    /// It binds at least as tightly as a cast.
    pub(super) fn expression(&mut self, ty: Scalar, operations: u32) -> String {
        let Some(operations) = operations.checked_sub(1) else {
            return self.operand(ty);
        };
        let template = self.template(ty);
        let uses = |letter: char| template.matches(&format!("${letter}")).count();
        let operands: Vec<_> = OPERANDS.into_iter().filter(|&o| uses(o) > 0).collect();
        let owners: Vec<_> = (0..operations).map(|_| self.pick(&operands)).collect();

        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        let (mut drawn, mut bindings) = (Vec::<(char, String)>::new(), String::new());
        for part in parts {
            let letter = char::from(part.as_bytes()[0]);
            if !drawn.iter().any(|(known, _)| *known == letter) {
                let share = owners.iter().filter(|&&owner| owner == letter).count();
                let mut value = self.placeholder(letter, ty, share as u32);
                if operands.contains(&letter) && uses(letter) > 1 && value.contains(' ') {
                    let name = self.name("t");
                    bindings += &self.language.declare(ty, &name, &value);
                    value = name;
                }
                drawn.push((letter, value));
            }
            let values = drawn.iter().filter(|(known, _)| *known == letter);
            text.extend(values.map(|(_, value)| &**value).chain([&part[1..]]));
        }
        self.language.after(&bindings, &self.typed(ty, &text))
    }

    /// Undoes C's promotions.
    fn typed(&self, ty: Scalar, text: &str) -> String {
        match self.language {
            Language::C => format!("({ty})({text})"),
            Language::Rust => format!("({text})"),
        }
    }

    fn template(&mut self, ty: Scalar) -> &'static str {
        let language = self.language;
        let template = |operation: &Operation| language.choose(operation.c, operation.rust);
        for attempt in 0.. {
            let family = match self.random.choice(&self.style.families) {
                Some(&family) if attempt < 20 => family,
                _ if ty.is_float() => self.pick(FLOAT_FAMILIES),
                _ => self.pick(INTEGER_FAMILIES),
            };
            let fits = |each: &&Operation| (each.takes)(ty) && !template(each).is_empty();
            let fitting: Vec<_> = family.iter().filter(fits).map(template).collect();
            if let Some(template) = self.random.choice(fitting) {
                return template;
            }
        }
        unreachable!("every type has operations")
    }

    fn placeholder(&mut self, letter: char, ty: Scalar, operations: u32) -> String {
        match letter {
            // The first operand is no constant, or the operation might be folded away.
            'b' | 'c' if operations == 0 && self.one_in(5) => self.constant(ty),
            'a' | 'b' | 'c' => self.expression(ty, operations),
            'v' => {
                let from = self.scalar();
                let value = self.expression(from, operations);
                self.convert(&value, from, ty)
            }
            '?' => self.condition(operations),
            '<' => self.comparison().to_owned(),
            'k' => self.constant(ty),
            'm' => {
                let mask = self.byte_mask();
                self.integer(ty, mask)
            }
            'n' => {
                let count = self.shift_count(ty);
                self.integer(ty, count.into())
            }
            'z' => self.nonzero_float(ty),
            'x' if self.scope.places.is_empty() => self.input(ty),
            'x' => self.constant(ty),
            'o' => self.pick(&["add", "add", "sub", "mul"]).to_owned(),
            'r' => {
                let to_even = self.language.choose("rint", "round_ties_even");
                (self.pick(&["floor", "floor", "ceil", "trunc", "round", to_even])).to_owned()
            }
            'T' => ty.to_string(),
            'U' => Unsigned.of(ty.bits).to_string(),
            'D' => ty.class.of(2 * ty.bits).to_string(),
            'W' => Unsigned.of(ty.bits.max(32)).to_string(),
            'B' => ty.bits.to_string(),
            'L' => self.integer(ty, ty.least()),
            'H' => self.integer(ty, !ty.least()),
            'f' => match (ty.is_float(), ty.bits) {
                (true, ..64) => "f".to_owned(),
                (false, 64) => "l".to_owned(),
                _ => String::new(),
            },
            _ => unreachable!("a template has ${letter}"),
        }
    }

    pub(super) fn comparison(&mut self) -> &'static str {
        self.pick(&["<", "<", "<=", ">", ">", ">=", "==", "!="])
    }

    pub(super) fn condition(&mut self, operations: u32) -> String {
        if operations > 0 && self.one_in(4) {
            let (first, second) = (self.condition(operations - 1), self.condition(0));
            return format!("({first} {} {second})", self.pick(&["&&", "||", "^"]));
        }
        let ty = match self.one_in(2) {
            true => self.scalar(),
            false => self.style.ty,
        };
        let left = self.expression(ty, operations);
        let right = match self.one_in(2) {
            true => self.constant(ty),
            false => self.operand(ty),
        };
        format!("({left} {} {right})", self.comparison())
    }

    fn operand(&mut self, ty: Scalar) -> String {
        let first = self.factor(ty);
        if !self.style.has_products || self.one_in(5) {
            return first;
        }
        let first = match self.language == Language::C && !ty.is_float() {
            true => self.language.cast(&first, Unsigned.of(ty.bits.max(32))),
            false => first,
        };
        let second = self.factor(ty);
        self.typed(ty, &format!("{first} * {second}"))
    }

    /// A variable, of which the compiler may know that it has few bits.
    fn factor(&mut self, ty: Scalar) -> String {
        if self.random.u32(..4) >= self.style.narrowness || ty.is_float() && self.one_in(2) {
            return self.variable(ty);
        }
        let from = match self.one_in(10) {
            true => self.scalar(),
            false => self.style.narrow,
        };
        if from.bits < ty.bits && !self.one_in(5) || ty.is_float() {
            let value = self.variable(from);
            return self.convert(&value, from, ty);
        }
        // Products and quotients of 24 bits have instructions of their own.
        let kept = match self.pick(&[8, 16, 23, 24, 24, 24, 25, 31, 32, 33]) {
            _ if from.bits < ty.bits && self.one_in(3) => from.bits,
            kept if kept < ty.bits => kept,
            _ => ty.bits / 2,
        };
        let value = self.variable(ty);
        let text = match self.one_in(3) {
            true => format!("{value} & {}", self.integer(ty, (1 << kept) - 1)),
            false => format!("{value} >> {}", self.integer(ty, (ty.bits - kept).into())),
        };
        self.typed(ty, &text)
    }

    fn variable(&mut self, ty: Scalar) -> String {
        match self.scope.places.is_empty() {
            true => self.input(ty),
            false => self.read(ty),
        }
    }

    /// The name of a column, which is now and then one that the formula has read before.
    pub(super) fn input(&mut self, ty: Scalar) -> String {
        let column = self.random.usize(..COLUMNS);
        let again = self.inputs.iter().rposition(|input| input.ty == ty);
        let known = match again {
            Some(_) if self.one_in(8) => again,
            _ => (self.inputs.iter()).position(|&input| input == Input { ty, column }),
        };
        inputs::name(known.unwrap_or_else(|| {
            self.inputs.push(Input { ty, column });
            self.inputs.len() - 1
        }))
    }

    pub(super) fn convert(&mut self, value: &str, from: Scalar, to: Scalar) -> String {
        let language = self.language;
        if from == to {
            return value.to_owned();
        }
        // Between floats and 128 bits lies a library's function, and no instruction.
        if from.is_float() != to.is_float() && from.bits.max(to.bits) == 128 {
            let value = self.convert(value, from, Signed.of(64));
            return self.convert(&value, Signed.of(64), to);
        }
        if language == Language::Rust || !from.is_float() || to.is_float() {
            return language.cast(value, to);
        }
        // C leaves a float undefined that the integer cannot hold.
        let (name, limit) = (self.name("t"), to.bits - u32::from(to.is_signed()));
        let lowest = if to.is_signed() { limit } else { 0 };
        let fits = format!("{name} > -0x1p{lowest}f && {name} < 0x1p{limit}f");
        let converted = language.select(&fits, &language.cast(&name, to), "0");
        let binding = language.declare(from, &name, value);
        language.after(&binding, &language.cast(&converted, to))
    }
}
