//! Functions, and calls to them. None is recursive.

use super::Writer;
use super::aggregate::within;
use super::scope::{Count, Place, Scope};
use crate::Language;
use crate::scalar::Scalar;
use crate::text::braces;

/// No call may run more statements than this, over all trips of the loops around it.
const CALL_BUDGET: u32 = 3000;
/// The greatest argument of the type [`Type::Count`].
const MOST_COUNT: u32 = 5;

/// Of a parameter or a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Number(Scalar),
    /// A small number, though the function cannot tell.
    Count,
    /// As a result, it may be null.
    Pointer,
    /// A pointer as a `u64`.
    Address,
    Aggregate(usize),
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    parameters: Vec<Type>,
    result: Type,
    /// The most statements that one call can run.
    cost: u32,
}

impl Writer {
    pub(super) fn define_function(&mut self) {
        let mut parameters = vec![Type::Number(Scalar::U32)];
        for _ in 0..self.random.u32(..4) {
            parameters.push(match self.random.u32(..8) {
                0..4 if !self.aggregates.is_empty() => self.aggregate_type(),
                0..3 => Type::Count,
                3 | 4 => Type::Address,
                5 => Type::Pointer,
                _ => Type::Number(self.number_type()),
            });
        }
        let borrows = parameters.contains(&Type::Address) || parameters.contains(&Type::Pointer);
        let result = match self.one_in(3) {
            false if !self.aggregates.is_empty() => self.aggregate_type(),
            false if borrows => Type::Pointer,
            _ => Type::Number(Scalar::U32),
        };
        let attribute = match self.one_in(8) {
            true => self.language.choose("static", "#[inline]"),
            false => self.out_of_line(),
        };
        let function = self.define(attribute, parameters, result, Self::body);
        self.functions.push(function);
    }

    pub(super) fn out_of_line(&self) -> &'static str {
        (self.language).choose("static __attribute__((noinline))", "#[inline(never)]")
    }

    fn aggregate_type(&mut self) -> Type {
        let known = self.aggregates.len();
        Type::Aggregate(self.random.usize(..known).max(self.random.usize(..known)))
    }

    /// The first parameter must be a `u32`, which starts the hash.
    pub(super) fn define(
        &mut self,
        attribute: &str,
        parameters: Vec<Type>,
        result: Type,
        body: impl FnOnce(&mut Self) -> String,
    ) -> Function {
        let (language, name) = (self.language, self.item_name("function"));
        self.scope = Scope {
            result: Some(result),
            repeats: 1,
            ..Scope::default()
        };
        let names: Vec<_> = parameters.iter().map(|&ty| self.parameter(ty)).collect();
        let typed = names.iter().zip(&parameters);
        let mut typed: Vec<_> = typed
            .map(|(name, &ty)| (name, self.type_name(ty)))
            .collect();

        // C would promote a narrow number.
        let is_narrow = |ty: &Type| matches!(ty, Type::Number(ty) if ty.bits < 64);
        let can_vary = names.len() > 1 && !parameters[1..].iter().any(is_narrow);
        let (mut text, mut declared) = (String::new(), Vec::new());
        if language == Language::C && attribute == self.out_of_line() && can_vary && self.one_in(4)
        {
            text += &format!("va_list list;\nva_start(list, {});\n", names[0]);
            for (name, ty) in typed.drain(1..) {
                text += &language.declare(&ty, name, &format!("va_arg(list, {ty})"));
            }
            text += "va_end(list);\n";
            declared.push("...".to_owned());
        }
        let spell = |(name, ty): &(_, String)| {
            language.choose(format!("{ty} {name}"), format!("mut {name}: {ty}"))
        };
        declared.splice(..0, typed.iter().map(spell));

        text += &language.declare("u32", "hash", &names[0]);
        text += &language.declare(self.type_name(Type::Pointer), "found", language.null());
        for place in &self.scope.places.clone()[1..] {
            text += &self.observe(place);
        }
        if let Type::Aggregate(index) = result {
            text += &self.ensure_aggregate(index);
        }
        text += &body(self);
        text += &self.leave();

        let (declared, ty) = (declared.join(", "), self.type_name(result));
        let head = match language {
            Language::C => format!("{attribute} {ty} {name}({declared})"),
            Language::Rust => format!("{attribute}\nunsafe fn {name}({declared}) -> {ty}"),
        };
        self.items += &(braces(&head, &text) + "\n");
        Function {
            name,
            parameters,
            result,
            cost: self.scope.cost + 1,
        }
    }

    /// Brings one into scope, and returns its name.
    fn parameter(&mut self, ty: Type) -> String {
        let name = self.name("parameter");
        let (text, most) = (name.clone(), MOST_COUNT);
        match ty {
            Type::Number(ty) => self.scope.places.push(Place { text, ty }),
            Type::Count => self.scope.counts.push(Count { text, most }),
            Type::Pointer => self.scope.borrowed.push(text),
            Type::Address => {
                let pointer = self.language.cast(&name, self.type_name(Type::Pointer));
                self.scope.borrowed.push(format!("({pointer})"));
            }
            Type::Aggregate(index) => _ = self.adopt(&name, index),
        }
        name
    }

    pub(super) fn type_name(&self, ty: Type) -> String {
        let element = self.shape.element;
        match ty {
            Type::Number(ty) => ty.to_string(),
            Type::Count => self.shape.counter.to_string(),
            Type::Pointer => {
                (self.language).choose(format!("{element} *"), format!("*mut {element}"))
            }
            Type::Address => "u64".to_owned(),
            Type::Aggregate(index) => self.aggregates[index].name.clone(),
        }
    }

    /// A statement that returns.
    pub(super) fn leave(&mut self) -> String {
        match self.scope.result {
            Some(Type::Pointer) => "return found;\n".to_owned(),
            Some(Type::Aggregate(index)) => {
                let name = self.argument(Type::Aggregate(index));
                let fields = within(&name, &self.aggregates[index].fields);
                let Place { text, ty } = self.pick(&fields);
                format!(
                    "{text} = {};\nreturn {name};\n",
                    self.language.cast("hash", ty)
                )
            }
            _ => "return hash;\n".to_owned(),
        }
    }

    fn ensure_aggregate(&mut self, index: usize) -> String {
        match self.scope.aggregates.iter().any(|each| each.1 == index) {
            true => String::new(),
            false => self.new_aggregate(index),
        }
    }

    fn argument(&mut self, ty: Type) -> String {
        match ty {
            Type::Number(ty) => {
                let value = self.expression(ty, 0);
                self.language.cast(&value, ty)
            }
            Type::Count => match self.count() {
                count if count.most <= MOST_COUNT => count.text,
                count => format!("({} % {})", count.text, MOST_COUNT + 1),
            },
            Type::Pointer => self.pointer(),
            Type::Address => {
                let pointer = self.pointer();
                self.language.cast(&pointer, "u64")
            }
            Type::Aggregate(index) => {
                let fitting = self.scope.aggregates.iter().filter(|each| each.1 == index);
                let names: Vec<_> = fitting.map(|each| each.0.clone()).collect();
                self.pick(&names)
            }
        }
    }

    /// One that this place can afford, and has the arguments for.
    pub(super) fn callable(&mut self) -> Option<Function> {
        let is_possible = |function: &&Function| {
            function.cost * self.scope.repeats <= CALL_BUDGET
                && (self.has_pointers() || !function.borrows())
        };
        let possible: Vec<_> = self.functions.iter().filter(is_possible).collect();
        self.random.choice(possible).cloned()
    }

    /// Statements that call `function` and observe its result.
    pub(super) fn call(&mut self, function: &Function) -> String {
        self.scope.cost += function.cost * self.scope.repeats;
        let (mut text, mut arguments) = (String::new(), vec!["hash".to_owned()]);
        for &ty in &function.parameters[1..] {
            if let Type::Aggregate(index) = ty {
                text += &self.ensure_aggregate(index);
            }
            arguments.push(self.argument(ty));
        }
        let Function { name, result, .. } = function;
        let callee = match self.language {
            _ if !self.shape.hides_callees => name.clone(),
            Language::C => format!("HIDE({name})"),
            Language::Rust => {
                let holes = vec!["_"; arguments.len()].join(", ");
                format!("opaque({name} as unsafe fn({holes}) -> _)")
            }
        };
        let (name, call) = (
            self.name("result"),
            format!("{callee}({})", arguments.join(", ")),
        );
        text += &self.language.declare(self.type_name(*result), &name, &call);
        let places = match *result {
            Type::Number(ty) => vec![Place { text: name, ty }],
            Type::Aggregate(index) => self.adopt(&name, index),
            _ => return text + &self.observe_nullable(&name),
        };
        text.extend(places.iter().map(|place| self.observe(place)));
        text
    }

    pub(super) fn observe_nullable(&mut self, pointer: &str) -> String {
        let element = self.element_of(pointer);
        let head = format!("if ({pointer} != {})", self.language.null());
        braces(&head, &self.observe(&element))
    }
}

impl Function {
    pub fn borrows(&self) -> bool {
        (self.parameters.iter()).any(|ty| matches!(ty, Type::Pointer | Type::Address))
    }
}
