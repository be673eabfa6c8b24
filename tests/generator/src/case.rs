//! What a seed becomes.

use std::fmt;

use clap::ValueEnum;

use crate::inputs::Input;
use crate::scalar::Scalar;
use crate::{Spread, grammar, kernels};

/// What to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// A few operations on narrow and boundary values
    Expressions,
    /// Functions with loops, exits, pointers and aggregates
    Programs,
    /// Rust kernels with barriers and prints
    Kernels,
}

impl Kind {
    /// Enough cases to share the fixed cost of a build.
    pub fn per_build(self) -> usize {
        match self {
            Kind::Expressions => 2048,
            Kind::Programs | Kind::Kernels => 24,
        }
    }

    /// A function costs the compiler more than an expression does, so expressions share one.
    pub(crate) fn per_kernel(self) -> usize {
        match self {
            Kind::Expressions => 16,
            Kind::Programs | Kind::Kernels => 1,
        }
    }

    /// On how many rows of inputs a value is computed. A uniform row takes a whole wave.
    pub(crate) fn rows(self, spread: Spread) -> usize {
        match (self, spread) {
            (Kind::Expressions, Spread::PerLane) => crate::inputs::ROWS,
            (Kind::Expressions, Spread::Uniform) => 64,
            (_, Spread::PerLane) => 70,
            (_, Spread::Uniform) => 4,
        }
    }
}

/// What a case is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// Compared with gcc
    C,
    /// Compared with rustc
    Rust,
}

/// All that decides a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id {
    /// What it is.
    pub kind: Kind,
    /// Always Rust for [`Kind::Kernels`].
    pub language: Language,
    /// Where its random numbers start.
    pub seed: u64,
}

impl Id {
    /// Unless a language is asked for, even seeds are in C and odd ones in Rust.
    pub fn new(kind: Kind, language: Option<Language>, seed: u64) -> Id {
        let language = match language {
            _ if kind == Kind::Kernels => Language::Rust,
            Some(language) => language,
            None if seed.is_multiple_of(2) => Language::C,
            None => Language::Rust,
        };
        Id {
            kind,
            language,
            seed,
        }
    }

    /// Names the function that starts with this case.
    pub(crate) fn symbol(self) -> String {
        format!("seed_{}", self.seed)
    }
}

/// It displays as a file's name: `expressions-c-12`.
impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = format!("{:?}-{:?}-{}", self.kind, self.language, self.seed);
        f.write_str(&name.to_lowercase())
    }
}

/// One piece of source that compiles for the GPU and for the CPU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Where it came from.
    pub id: Id,
    /// Its types and functions.
    pub(crate) items: String,
    pub(crate) form: Form,
}

/// How a case shows its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Its items have a kernel, which takes these after the shared buffer.
    Prints { arguments: Vec<kernels::Value> },
    /// It is stored for each row of inputs.
    Value(Formula),
}

/// An expression over columns of the table of inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Formula {
    pub text: String,
    pub ty: Scalar,
    pub inputs: Vec<Input>,
}

impl Case {
    /// The same `id` always gives the same case.
    pub fn generate(id: Id) -> Case {
        let (items, form) = match id.kind {
            Kind::Expressions => grammar::expression(id),
            Kind::Programs => grammar::program(id),
            Kind::Kernels => kernels::generate(id),
        };
        Case { id, items, form }
    }

    /// A case that is written by hand: a kernel's statements, or else a `u32` that may use the
    /// `u32` input `a`.
    pub fn written(id: Id, text: &str) -> Case {
        let (ty, text) = (Scalar::U32, text.to_owned());
        let (items, form) = match id.kind {
            Kind::Kernels => kernels::module(id, "", &[], &text),
            _ => {
                let inputs = vec![Input { ty, column: 0 }];
                (String::new(), Form::Value(Formula { text, ty, inputs }))
            }
        };
        Case { id, items, form }
    }
}
