//! Functions of more than 128 KiB, which a branch's offset cannot span.

use super::Writer;
use super::function::Type;
use super::scope::Place;
use crate::scalar::Class::Unsigned;
use crate::scalar::Scalar;
use crate::text::braces;

/// Two seeds in so many are large, one for each language.
const PERIOD: u64 = 200;
/// A step takes some 60 bytes.
const STEPS_PER_BLOCK: u32 = 40;
const BLOCKS: u32 = 64;

impl Writer {
    pub(super) fn is_large(&self) -> bool {
        (10..12).contains(&(self.seed % PERIOD))
    }

    pub(super) fn define_large_function(&mut self) {
        if self.one_in(3) {
            self.define_function();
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
        let (language, wide) = (self.language, Unsigned.of(64));
        let (uniform, per_lane) = (self.pick(&[4, 32, 48, 110]), self.pick(&[2, 2, 8, 100]));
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
            let value = format!("(hash + {})", self.random.u32(..1000));
            text += &language.declare(wide, name, &language.cast(&value, wide));
            let (text, ty) = (name.clone(), wide);
            end += &self.observe(&Place { text, ty });
        }
        for _ in 0..BLOCKS {
            let (mut steps, mut last) = (String::new(), self.pick(&per_lane));
            for _ in 0..STEPS_PER_BLOCK {
                let (name, shift) = (self.pick(&per_lane), self.random.u32(1..32));
                let factor = self.random.u128(..) | 1;
                let factor = self.integer(wide, factor);
                steps += &format!("{name} = ({name} ^ {last} >> {shift}) * {factor};\n");
                last = name;
            }
            let (text, ty) = (last, wide);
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
