//! What the code at one place may name, and where it may jump.

use super::Generator;
use super::types::Type;

/// Whether threads that reach a place together see the same value there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    Uniform,
    Divergent,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub spread: Spread,
}

#[derive(Clone)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// The variables that statements assign to, and that the function prints at its end.
    pub accumulators: Vec<Variable>,
    /// Uniform `u32`s that are there to fill the scalar registers.
    pub ballast: Vec<String>,
    /// The loops that a single thread may leave: those without a barrier.
    pub labels: Vec<String>,
    /// The statement that leaves the function, if that would skip no barrier.
    pub exit: Option<String>,
    /// How often this place can run in one call of its function.
    pub repeats: u32,
    /// The most statements that one call of the function, as written so far, can run.
    pub cost: u32,
}

impl Default for Scope {
    fn default() -> Scope {
        Scope {
            variables: Vec::new(),
            accumulators: Vec::new(),
            ballast: Vec::new(),
            labels: Vec::new(),
            exit: None,
            repeats: 1,
            cost: 0,
        }
    }
}

impl Generator {
    /// Brings a new variable into scope, and returns its name.
    pub(super) fn declare(&mut self, stem: &str, ty: Type, spread: Spread) -> String {
        let name = self.name(stem);
        self.scope.variables.push(Variable {
            name: name.clone(),
            ty,
            spread,
        });
        name
    }

    /// Writes the inside of a block. What it declares ends with it.
    pub(super) fn nested(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.clone();
        let text = write(self);
        self.scope = Scope {
            cost: self.scope.cost,
            ..outer
        };
        text
    }

    /// Declares a few accumulators.
    pub(super) fn accumulators(&mut self) -> String {
        let declarations = self.several(2..=4, |this| {
            let ty = this.integer_type();
            let value = this.expression(ty, Spread::Divergent, 1);
            let name = this.declare("sum", ty, Spread::Divergent);
            let scope = &mut this.scope;
            scope.accumulators.extend(scope.variables.last().cloned());
            format!("let mut {name} = {value};\n")
        });
        declarations.concat()
    }

    /// Mixes `value`, of type `ty`, into an accumulator, so that it reaches the output.
    pub(super) fn accumulate(&mut self, value: &str, ty: Type) -> String {
        let target = self.pick(&self.scope.accumulators.clone());
        let (name, value) = (target.name, ty.cast(value, target.ty));
        match self.random.u32(..3) {
            0 => format!("{name} = {name}.wrapping_add({value});\n"),
            1 => format!("{name} = {name}.rotate_left(3) ^ {value};\n"),
            _ => format!("{name} = {name}.wrapping_mul(5).wrapping_sub({value});\n"),
        }
    }
}
