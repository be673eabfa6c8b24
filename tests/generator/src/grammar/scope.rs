//! What the statements of a function can reach.

use super::Writer;
use super::function::Type;
use crate::scalar::Scalar;

/// No place in a function runs more often in one call.
pub const MOST_REPEATS: u32 = 400;

/// Something that holds a number and can be assigned: a variable, or a field of one.
#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub ty: Scalar,
}

/// A number from 0 to `most`, of the program's type for counters.
#[derive(Clone)]
pub struct Count {
    pub text: String,
    pub most: u32,
}

/// Every function also has `hash`, a `u32` that all its work goes into, and `found`, a pointer that
/// may be null. All other pointers lead to a whole array.
#[derive(Clone, Default)]
pub struct Scope {
    pub places: Vec<Place>,
    pub counts: Vec<Count>,
    /// The variables of aggregate types, each with the index of its type.
    pub aggregates: Vec<(String, usize)>,
    /// The function's own arrays.
    pub arrays: Vec<String>,
    /// Pointers that the caller gave, which may therefore be returned.
    pub borrowed: Vec<String>,
    /// Pointer variables.
    pub pointers: Vec<String>,
    /// The ends of the blocks around this place.
    pub labels: Vec<String>,
    /// The counts that the latest condition compared.
    pub compared: Option<(Count, Count)>,
    pub result: Option<Type>,
    /// How often this place can run in one call.
    pub repeats: u32,
    /// The most statements that one call can run, so far.
    pub cost: u32,
}

impl Writer {
    /// What `body` declares ends with it.
    pub(super) fn nested(&mut self, body: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.clone();
        let text = body(self);
        let cost = self.scope.cost;
        self.scope = Scope { cost, ..outer };
        text
    }

    /// A number that the function has, as `ty`.
    pub(super) fn read(&mut self, ty: Scalar) -> String {
        let Place { text, ty: from } = match self.random.u32(..8) {
            0 => Place {
                text: "hash".to_owned(),
                ty: Scalar::U32,
            },
            1 => Place {
                text: self.varying_count().text,
                ty: self.shape.counter,
            },
            2 | 3 if self.has_pointers() => self.element(),
            _ => self.variable_place(),
        };
        // C gives a bit-field and a count a type of their own.
        let text = (self.language).choose(self.language.cast(&text, from), text);
        self.convert(&text, from, ty)
    }

    pub(super) fn variable_place(&mut self) -> Place {
        self.random.choice(&self.scope.places).unwrap().clone()
    }

    pub(super) fn has_pointers(&self) -> bool {
        self.scope.arrays.len() + self.scope.borrowed.len() > 0
    }

    /// One that is not null.
    pub(super) fn pointer(&mut self) -> String {
        let scope = &self.scope;
        let variables = &scope.pointers[..];
        let all = [&scope.arrays, &scope.borrowed, variables, variables].concat();
        self.pick(&all)
    }

    pub(super) fn element(&mut self) -> Place {
        let pointer = self.pointer();
        self.element_of(&pointer)
    }

    pub(super) fn element_of(&mut self, pointer: &str) -> Place {
        let (count, len) = (self.count(), self.shape.len);
        let index = match self.one_in(6) {
            true => format!("(hash % {len})"),
            false if count.most >= len => format!("({} % {len})", count.text),
            false => count.text,
        };
        Place {
            text: self.language.element(pointer, &index),
            ty: self.shape.element,
        }
    }

    /// Mostly the counters of the loops around, which all lanes in a loop share.
    pub(super) fn count(&mut self) -> Count {
        let most = self.random.u32(1..=5);
        let text = self.integer(self.shape.counter, most.into());
        match self.one_in(5) {
            true => Count { text, most },
            false => self.varying_count(),
        }
    }

    /// One that is no constant.
    pub(super) fn varying_count(&mut self) -> Count {
        // The compiler may then use one comparison for a branch and for a choice.
        if let Some(pair) = self.scope.compared.take() {
            return self.either(pair);
        }
        let (ty, known) = (self.shape.counter, self.scope.counts.len());
        let most = self.random.u32(1..=5);
        let constant = self.integer(ty, most.into());
        let (text, most) = match self.random.u32(..11) {
            0..6 if known > 0 => return self.known_count(),
            6 if known > 0 => {
                let count = self.known_count();
                (format!("({} + {constant})", count.text), count.most + most)
            }
            7 | 8 if known > 1 => {
                let pair = (self.known_count(), self.known_count());
                return self.either(pair);
            }
            0..4 | 9 => {
                let text = format!("(hash % {})", most + 1);
                (self.language.cast(&text, ty), most)
            }
            _ => (self.language.cast(&format!("knob({most})"), ty), most),
        };
        Count { text, most }
    }

    /// Mostly the lesser or the greater.
    fn either(&mut self, (a, b): (Count, Count)) -> Count {
        let condition = format!("({} {} {})", a.text, self.comparison(), b.text);
        Count {
            text: self.language.select(&condition, &a.text, &b.text),
            most: a.most.max(b.most),
        }
    }

    /// The innermost is the likeliest.
    fn known_count(&mut self) -> Count {
        let known = self.scope.counts.len();
        let index = self.random.usize(..known).max(self.random.usize(..known));
        self.scope.counts[index].clone()
    }

    /// A statement that makes the hash depend on `place`.
    pub(super) fn observe(&mut self, place: &Place) -> String {
        let (language, Place { text, ty }) = (self.language, place);
        let word = match ty.bits {
            _ if ty.is_float() => format!("hash_of_float({})", language.cast(text, "f64")),
            ..=32 => language.cast(text, "u32"),
            _ => format!("hash_of_wide({})", language.cast(text, "u64")),
        };
        format!("hash = hash * 33 + {word};\n")
    }
}
