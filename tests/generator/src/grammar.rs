//! Turns a seed into an expression or a program, in C or in Rust.
//!
//! Each seed first draws a style: which operations it uses, on which types, and how narrow its
//! operands are. Instruction selection goes wrong where several like operations meet, which a
//! uniform draw from all of them would seldom bring about.

mod aggregate;
mod expression;
mod function;
mod large;
mod literal;
mod operations;
mod program;
mod scope;
mod statement;
mod syntax;

use fastrand::Rng;

use crate::case::{Form, Formula};
use crate::inputs::Input;
use crate::scalar::Scalar;
use crate::{Id, Language};
use aggregate::Aggregate;
use expression::Style;
use function::Function;
use program::Shape;
use scope::Scope;

/// The state of one case's generation. Its methods return pieces of source.
struct Writer {
    seed: u64,
    language: Language,
    random: Rng,
    names: u32,
    style: Style,
    /// The columns that the formula has read.
    inputs: Vec<Input>,
    /// The types and functions so far.
    items: String,
    shape: Shape,
    aggregates: Vec<Aggregate>,
    /// Those that may be called.
    functions: Vec<Function>,
    /// It is empty outside a function.
    scope: Scope,
}

pub fn expression(id: Id) -> (String, Form) {
    let mut writer = Writer::new(id);
    let operations = match writer.style.has_products {
        true => writer.pick(&[1, 2, 2]),
        false => writer.pick(&[2, 2, 2, 2, 3, 3, 3, 4]),
    };
    let ty = writer.style.ty;
    let text = writer.expression(ty, operations);
    writer.finish(text, ty)
}

pub fn program(id: Id) -> (String, Form) {
    let mut writer = Writer::new(id);
    let text = writer.program();
    writer.finish(text, Scalar::U32)
}

impl Writer {
    fn new(id: Id) -> Writer {
        let mut random = Rng::with_seed(id.seed);
        Writer {
            seed: id.seed,
            language: id.language,
            style: Style::random(&mut random, id.language),
            shape: Shape::random(&mut random),
            random,
            names: 0,
            inputs: Vec::new(),
            items: String::new(),
            aggregates: Vec::new(),
            functions: Vec::new(),
            scope: Scope::default(),
        }
    }

    fn finish(self, text: String, ty: Scalar) -> (String, Form) {
        let inputs = self.inputs;
        (self.items, Form::Value(Formula { text, ty, inputs }))
    }

    /// A name that no other thing in this case has.
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// A name that no other seed has either.
    fn item_name(&mut self, stem: &str) -> String {
        format!("{}_{}", self.name(stem), self.seed)
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.random.u32(..n) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }
}
