//! Functions of more than 128 KiB, which a branch's offset cannot span.

use super::Writer;
use super::function::Type;
use super::scope::Place;
use crate::scalar::Class::Float;
use crate::scalar::Scalar;
use crate::text::braces;

/// Two seeds in so many are large, one for each language.
const PERIOD: u64 = 500;
/// A step divides floats, which gives the most code for the compiler's time: some 80 bytes.
const STEPS_PER_BLOCK: u32 = 32;
const BLOCKS: u32 = 64;

impl Writer {
    pub(super) fn is_large(&self) -> bool {
        (10..12).contains(&(self.seed % PERIOD))
    }

    pub(super) fn define_large_function(&mut self) {
        // They are too few to leave it to chance that each language has leaves and others.
        if (self.seed / PERIOD + self.seed % PERIOD) % 2 == 1 {
            let word = Type::Number(Scalar::U32);
            let callee = self.define(self.out_of_line(), vec![word], word, Self::body);
            self.functions.push(callee);
        }
        let (parameters, result) = (
            vec![Type::Number(Scalar::U32), Type::Count],
            Type::Number(Scalar::U32),
        );
        let function = self.define(self.out_of_line(), parameters, result, Self::large_body);
        self.functions = vec![function];
    }

    /// A loop around many branches, with values of both register files alive throughout.
    fn large_body(&mut self) -> String {
        let (language, float) = (self.language, Float.of(32));
        // A leaf that needs no callee-saved register leaves its return address unguarded.
        let uniform = match self.functions.is_empty() {
            true => self.random.u32(16..=24),
            false => self.pick(&[24, 110]),
        };
        let per_lane = self.pick(&[3, 8, 8, 200]);
        let uniform: Vec<_> = (0..uniform).map(|_| self.name("uniform")).collect();
        let per_lane: Vec<_> = (0..per_lane).map(|_| self.name("lane")).collect();

        let (mut text, mut trip, mut end) = (String::new(), String::new(), String::new());
        for name in &uniform {
            text += &language.declare("u32", name, &self.random.u32(..1000).to_string());
            trip += &format!("{name} = {name} * {} + trip;\n", self.pick(&uniform));
            let (text, ty) = (name.clone(), Scalar::U32);
            end += &self.observe(&Place { text, ty });
        }
        for name in &per_lane {
            let value = format!("(1 + hash % {})", self.random.u32(2..1000));
            text += &language.declare(float, name, &language.cast(&value, float));
            let (text, ty) = (name.clone(), float);
            end += &self.observe(&Place { text, ty });
        }
        for _ in 0..BLOCKS {
            let (mut steps, mut last) = (String::new(), self.pick(&per_lane));
            for _ in 0..STEPS_PER_BLOCK {
                // No value falls below 1, so none overflows and stays infinite.
                let (name, term) = (self.pick(&per_lane), self.pick(&["1.0", "2.0", "4.0"]));
                let term = self.float(float, term);
                steps += &format!("{name} = {name} / {last} + {term};\n");
                last = name;
            }
            let (text, ty) = (last, float);
            steps += &self.observe(&Place { text, ty });
            let mut other = format!("hash += {};\n", self.pick(&uniform));
            if let Some(function) = self.callable().filter(|_| self.one_in(8)) {
                other += &self.nested(|this| this.call(&function));
            }
            let head = format!("if (hash * 0x9e3779b1 >> {} != 0)", self.random.u32(30..32));
            trip += &(braces(&head, &steps) + &braces("else", &other));
        }
        let trips = language.cast(&self.scope.counts[0].text, "u32");
        text + &language.repeat("trip", &format!("2 + {trips} % 2"), &trip) + &end
    }
}
