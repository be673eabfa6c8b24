//! Whole programs: a few functions, and one that the kernels inline, which calls them all.

use fastrand::Rng;

use super::Writer;
use super::function::Type;
use super::scope::Place;
use super::statement::Statement::{self, *};
use crate::scalar::Class::{Float, Signed, Unsigned};
use crate::scalar::Scalar;

/// What the functions of one seed have in common.
pub struct Shape {
    /// Of all arrays, so that any pointer may lead to any of them.
    pub element: Scalar,
    pub len: u32,
    pub counter: Scalar,
    /// Each as often as it should be drawn.
    pub statements: Vec<Statement>,
    /// Whether calls go through pointers that the compiler cannot follow.
    pub hides_callees: bool,
}

impl Shape {
    pub fn random(random: &mut Rng) -> Shape {
        let groups: [&[Statement]; 5] = [
            &[Loop, Loop, Branch],
            &[Loop, Choose, Choose, Store],
            &[Guarded, Exit, Find, Call],
            &[Call, Assign],
            &[Branch, Switch, Block, Exit],
        ];
        let mut statements = vec![
            Assign, Store, Choose, Find, Call, Exit, Guarded, Branch, Loop,
        ];
        for _ in 0..random.u32(1..=2) {
            statements.extend(random.choice(groups).unwrap().repeat(4));
        }
        let words = [Scalar::U32, Signed.of(32), Unsigned.of(64), Signed.of(64)];
        let elements = [
            Scalar::U32,
            Scalar::U32,
            Unsigned.of(8),
            Signed.of(64),
            Float.of(32),
        ];
        Shape {
            element: random.choice(elements).unwrap(),
            len: random.choice([3, 8, 17, 40]).unwrap(),
            counter: random.choice(words).unwrap(),
            statements,
            hides_callees: random.u32(..3) == 0,
        }
    }
}

impl Writer {
    /// Defines the program, and returns a `u32` that calls it.
    pub(super) fn program(&mut self) -> String {
        // They would double the code, and expressions cover them.
        self.style.has_products = false;
        if self.is_large() {
            self.define_large_function();
        } else {
            for _ in 0..self.pick(&[0, 0, 0, 2, 3]) {
                self.define_aggregate();
            }
            for _ in 0..self.random.u32(2..=3) {
                self.define_function();
            }
        }
        let types = [Scalar::U32, self.number_type()];
        let attribute = self.language.choose("INLINE", "#[inline(always)]");
        let (parameters, result) = (types.map(Type::Number).into(), Type::Number(Scalar::U32));
        let entry = self.define(attribute, parameters, result, Self::entry);
        let arguments = types.map(|ty| self.input(ty));
        format!("{}({})", entry.name, arguments.join(", "))
    }

    /// It is compiled twice, and so kept short.
    fn entry(&mut self) -> String {
        let functions = self.functions.clone();
        // Many rows have the same extreme inputs, and a hash of zero would stay so.
        let mut text = "hash = hash * 0x9e3779b1 + 12345;\n".to_owned();
        let arrays = functions.iter().any(|function| function.borrows());
        text += &self.declare_arrays(arrays.into());
        text.extend(functions.iter().map(|function| self.call(function)));
        self.functions.clear();
        if self.one_in(3) {
            text += &self.labelled(|this| this.statements(4));
        }
        text + &self.observe_arrays()
    }

    /// Locals, work that may jump to a clean-up label, and the clean-up.
    pub(super) fn body(&mut self) -> String {
        let chooses = self.shape.statements.iter().filter(|&&each| each == Choose);
        let arrays = match chooses.count() {
            1 => self.pick(&[0, 0, 0, 1]),
            _ => self.pick(&[0, 2, 2, 3]),
        };
        let mut text = self.declare_arrays(arrays);
        let mut variables = Vec::new();
        for _ in 0..self.random.u32(..3) {
            let (name, ty) = (self.name("value"), self.number_type());
            let value = match self.one_in(2) {
                true => self.constant(ty),
                false => self.read(ty),
            };
            text += &self.language.declare(ty, &name, &value);
            variables.push(Place { text: name, ty });
        }
        self.scope.places.extend(variables.iter().cloned());

        let (work, clean_up) = (self.random.u32(2..=8), self.random.u32(..2));
        text += &self.labelled(|this| this.statements(work));
        text += &self.statements(clean_up);
        text.extend(variables.iter().map(|place| self.observe(place)));
        text += &self.observe_arrays();
        if self.scope.result == Some(Type::Pointer) {
            // The result has no room for the hash.
            let pointer = self.scope.borrowed[0].clone();
            let Place { text: element, ty } = self.element_of(&pointer);
            return text + &format!("{element} = {};\n", self.language.cast("hash", ty));
        }
        text + &self.observe_nullable("found")
    }

    /// A wider one costs the compiler much, and expressions cover it.
    pub(super) fn number_type(&mut self) -> Scalar {
        let ty = self.scalar();
        ty.class.of(ty.bits.min(64))
    }

    fn declare_arrays(&mut self, count: u32) -> String {
        let (language, Shape { element, len, .. }) = (self.language, &self.shape);
        let (element, len, mut text) = (*element, *len, String::new());
        for _ in 0..count {
            let name = self.name("array");
            let macro_name = language.choose("ARRAY", "array!");
            let first = self.random.u32(..100);
            text += &format!("{macro_name}({name}, {element}, {len}, hash + {first});\n");
            self.scope.arrays.push(name);
            self.scope.cost += 2 * len;
        }
        if self.scope.arrays.len() + self.scope.borrowed.len() > 1 {
            for _ in 0..self.pick(&[1, 2, 2]) {
                let (name, value) = (self.name("pointer"), self.pointer());
                text += &language.declare(self.type_name(Type::Pointer), &name, &value);
                self.scope.pointers.push(name);
            }
        }
        text
    }

    fn observe_arrays(&mut self) -> String {
        let (language, len, ty) = (self.language, self.shape.len, self.shape.element);
        let mut body = String::new();
        for array in self.scope.arrays.clone() {
            let text = language.element(&array, "index");
            body += &self.observe(&Place { text, ty });
        }
        match body.is_empty() {
            true => body,
            false => language.repeat("index", &format!("{len} * knob(1)"), &body),
        }
    }
}
