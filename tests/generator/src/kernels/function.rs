//! Functions, recursion, tables of function pointers, and calls to them.

use fastrand::Rng;

use super::scope::{Scope, Spread};
use super::types::{Type, U32};
use super::{Generator, braces};

/// No call may run more statements than this, over all trips of the loops around it.
const CALL_BUDGET: u32 = 600;
/// How deep a recursion goes, with two calls at each level.
const DEPTH: u32 = 3;

#[derive(Clone)]
pub struct Signature {
    parameters: Vec<Type>,
    result: Type,
}

impl Signature {
    pub fn random(random: &mut Rng) -> Signature {
        let parameter = |_| Type::PARAMETERS[random.usize(..Type::PARAMETERS.len())];
        let mut parameters: Vec<_> = (0..3).map(parameter).collect();
        parameters.truncate(random.usize(1..=3));
        let result = Type::random_integer(random);
        Signature { parameters, result }
    }
}

/// Something to call.
#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub kind: Kind,
    /// The most statements that one call can run.
    pub cost: u32,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Plain,
    /// It takes its depth first.
    Recursive,
    /// A static array of so many pointers.
    Table(u32),
}

impl Generator {
    /// A large kernel always gets a table, since a call through one clobbers the most registers.
    pub(super) fn define_functions(&mut self, is_large: bool) {
        let fewest = if is_large { 2 } else { 0 };
        let functions = self.several(fewest..=3, |this| {
            let attribute = this.inlining();
            let function = this.define(attribute, |this| this.statements(1..=4));
            this.functions.push(function.clone());
            function
        });
        if functions.len() > 1 && (is_large || self.one_in(2)) {
            let Signature { parameters, result } = &self.signature;
            let parameters: Vec<_> = parameters.iter().map(Type::to_string).collect();
            let pointer = format!("fn({}) -> {result}", parameters.join(", "));
            let table = self.define_table(&pointer, &functions);
            self.functions.push(table);
        }
        if self.one_in(4) {
            let function = self.define_recursion();
            self.functions.push(function);
        }
    }

    pub(super) fn inlining(&mut self) -> &'static str {
        self.pick(&["#[cold]", "#[cold]", "#[inline(never)]", "#[inline]"])
    }

    /// Defines a function that returns its accumulators, mixed.
    pub(super) fn define(
        &mut self,
        attribute: &str,
        body: impl FnOnce(&mut Self) -> String,
    ) -> Function {
        let name = self.name("function");
        self.define_as(name, Kind::Plain, attribute, body)
    }

    fn define_as(
        &mut self,
        name: String,
        kind: Kind,
        attribute: &str,
        body: impl FnOnce(&mut Self) -> String,
    ) -> Function {
        self.scope = Scope::default();
        let Signature { parameters, result } = self.signature.clone();
        let mut declared = Vec::new();
        if let Kind::Recursive = kind {
            declared.push("depth: u32".to_owned());
        }
        for ty in parameters {
            declared.push(format!(
                "{}: {ty}",
                self.declare("parameter", ty, Spread::Divergent)
            ));
        }
        let mut text = self.accumulators();
        let sums = self.scope.accumulators.iter();
        let sums: Vec<_> = sums.map(|sum| sum.ty.cast(&sum.name, result)).collect();
        let mixed = sums.join(" ^ ");
        self.scope.exit = Some(format!("return {mixed};"));
        text += &(body(self) + &mixed);

        let head = format!(
            "{attribute}\nfn {name}({}) -> {result}",
            declared.join(", ")
        );
        self.items += &(braces(&head, &text) + "\n");
        let cost = self.scope.cost + 1;
        Function { name, kind, cost }
    }

    fn define_recursion(&mut self) -> Function {
        let name = self.name("recursion");
        let mut function = self.define_as(name.clone(), Kind::Recursive, "#[cold]", |this| {
            let mut text = this.statements(1..=2);
            for _ in 0..2 {
                let head = format!("if depth > 0 && {}", this.lane_condition());
                let call = format!("{name}(depth - 1, {})", this.arguments());
                text += &braces(&head, &this.accumulate(&call, this.signature.result));
            }
            text + &this.statements(0..=1)
        });
        function.cost <<= DEPTH;
        function
    }

    pub(super) fn define_table(&mut self, pointer: &str, functions: &[Function]) -> Function {
        let name = self.name("TABLE");
        let len = functions.len();
        let names: Vec<_> = functions.iter().map(|each| each.name.as_str()).collect();
        self.items += &format!(
            "static {name}: [{pointer}; {len}] = [{}];\n\n",
            names.join(", ")
        );
        Function {
            name,
            kind: Kind::Table(len as u32),
            // A wave runs each function that one of its lanes chooses.
            cost: functions.iter().map(|each| each.cost).sum(),
        }
    }

    /// A call to any function that is cheap enough for this place.
    pub(super) fn affordable_call(&mut self) -> Option<String> {
        let mut affordable = self.functions.clone();
        affordable.retain(|function| function.cost * self.scope.repeats <= CALL_BUDGET);
        let function = self.random.choice(affordable)?;
        Some(self.call(&function))
    }

    pub(super) fn call(&mut self, function: &Function) -> String {
        let spread = self.pick(&[Spread::Uniform, Spread::Divergent]);
        let callee = self.callee(function, spread);
        let mut arguments = self.arguments();
        if let Kind::Recursive = function.kind {
            arguments = format!("{} % {DEPTH}, {arguments}", self.expression(U32, spread, 0));
        }
        self.accumulate(&format!("{callee}({arguments})"), self.signature.result)
    }

    /// What to write before a call's arguments. `spread` is that of the index into a table.
    pub(super) fn callee(&mut self, function: &Function, spread: Spread) -> String {
        self.scope.cost += function.cost * self.scope.repeats;
        match function.kind {
            Kind::Table(len) => format!("{}[{}]", function.name, self.index(len, spread)),
            Kind::Plain | Kind::Recursive => function.name.clone(),
        }
    }

    /// A function as a pointer that the compiler cannot see through, and so cannot inline.
    pub(super) fn hidden(&self, function: Function) -> Function {
        let parameters = vec!["_"; self.signature.parameters.len()].join(", ");
        let name = format!(
            "core::hint::black_box({} as fn({parameters}) -> _)",
            function.name
        );
        Function { name, ..function }
    }

    fn arguments(&mut self) -> String {
        let parameters = self.signature.parameters.clone().into_iter();
        let arguments: Vec<_> = parameters
            .map(|ty| self.expression(ty, Spread::Divergent, 1))
            .collect();
        arguments.join(", ")
    }
}
