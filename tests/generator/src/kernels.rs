//! Turns a seed into a Rust kernel that prints, has barriers, and may spill scalar registers.
//!
//! Any change to what is drawn from the random numbers, or in which order, gives every seed
//! another kernel. The seeds in `tests/seeds.rs` must then be chosen again.

mod barrier;
mod bytes;
mod expression;
mod float;
mod function;
mod pressure;
mod print;
mod scope;
mod statement;
mod types;

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::case::{Form, Id};
use crate::text::braces;
use function::{Function, Signature};
use scope::{Scope, Spread};
use types::Type;
pub use types::Value;

/// Workgroups in a launch.
pub const BLOCKS: u32 = 3;
/// Threads in a workgroup: several waves of either size, the last one partly empty.
pub const THREADS: u32 = 70;

/// The state of one kernel's generation. Its methods return pieces of source.
struct Generator {
    random: Rng,
    names: u32,
    scope: Scope,
    /// The functions and tables so far.
    items: String,
    /// That of every function without a barrier, so that they fit in one table.
    signature: Signature,
    /// What any thread may call at any time.
    functions: Vec<Function>,
    /// What only a whole workgroup may call, since it has a barrier.
    meetings: Vec<Function>,
}

/// Every eighth is a large one that spills scalar registers.
pub fn generate(id: Id) -> (String, Form) {
    let seed = id.seed;
    let mut generator = Generator::new(seed);
    let is_large = seed.is_multiple_of(8);
    let has_barriers = generator.one_in(2);
    generator.define_functions(is_large);
    if has_barriers {
        generator.define_meetings();
    }
    let spills_in_kernel = is_large && generator.one_in(3);
    let large = (is_large && !spills_in_kernel).then(|| generator.define_large_function());

    generator.scope = Scope::default();
    let parameters = generator.kernel_parameters();
    let mut body = generator.print_parameters() + &generator.accumulators();
    if has_barriers {
        body += &generator.uniform_statements(2);
    }
    // No barrier follows, so from here a thread may leave early.
    generator.scope.exit = Some("return;".to_owned());
    if let Some(large) = large {
        body += &generator.call(&large);
    }
    body += &match spills_in_kernel {
        true => generator.under_pressure(),
        false => generator.statements(3..=10),
    };
    body += &generator.print_accumulators();
    module(id, &generator.items, &parameters, &body)
}

/// A module that compiles for the GPU and for the CPU. `items` are what `body` uses.
pub fn module(id: Id, items: &str, parameters: &[(String, Value)], body: &str) -> (String, Form) {
    let declared: String = parameters
        .iter()
        .map(|(name, value)| format!(", {name}: {}", value.ty))
        .collect();
    let head = format!("fn {}(shared: Shared{declared})", id.symbol());
    let kernel = braces("kernel!", &braces(&head, body));
    let source = format!("use crate::{{both::*, side::*}};\n\n{items}{kernel}");
    let arguments = parameters.iter().map(|&(_, value)| value).collect();
    (source, Form::Prints { arguments })
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let mut random = Rng::with_seed(seed);
        Generator {
            signature: Signature::random(&mut random),
            random,
            names: 0,
            scope: Scope::default(),
            items: String::new(),
            functions: Vec::new(),
            meetings: Vec::new(),
        }
    }

    fn kernel_parameters(&mut self) -> Vec<(String, Value)> {
        let mut parameters: Vec<(String, Value)> = Vec::new();
        for _ in 0..self.random.u32(2..=6) {
            // Neighbours of one narrow type share a word of the argument block.
            let ty = match parameters.last() {
                Some((_, previous)) if self.one_in(3) => previous.ty,
                _ => self.pick(&Type::PARAMETERS),
            };
            let name = self.declare("argument", ty, Spread::Uniform);
            parameters.push((name, Value::random(ty, &mut self.random)));
        }
        parameters
    }

    /// A name that no other thing in this kernel has.
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.random.u32(..n) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn several<T>(
        &mut self,
        count: RangeInclusive<u32>,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.random.u32(count)).map(|_| make(self)).collect()
    }
}
