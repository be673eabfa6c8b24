//! The statements of programs.

use super::Writer;
use super::function::Type;
use super::scope::{Count, MOST_REPEATS, Place};
use crate::Language;
use crate::scalar::Scalar;
use crate::text::braces;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statement {
    Assign,
    Store,
    /// Of pointers.
    Choose,
    /// Gives `found` a value.
    Find,
    Call,
    Exit,
    /// An assignment behind several exits.
    Guarded,
    Branch,
    Loop,
    Switch,
    /// One with a label at its end.
    Block,
}

impl Writer {
    /// So many statements in all, with those inside others counted.
    pub(super) fn statements(&mut self, mut left: u32) -> String {
        let mut text = String::new();
        while left > 0 {
            left -= 1;
            self.scope.cost += self.scope.repeats;
            let (inner, has_pointers) = (self.random.u32(left / 2..=left), self.has_pointers());
            let statement = *self.random.choice(&self.shape.statements).unwrap();
            let compound = match statement {
                _ if inner == 0 => None,
                Statement::Branch => Some(self.branch(inner)),
                Statement::Loop => self.bounded_loop(inner),
                Statement::Switch if inner > 1 => Some(self.switch(inner)),
                Statement::Block => Some(self.labelled(|this| this.statements(inner))),
                _ => None,
            };
            if let Some(compound) = compound {
                left -= inner;
                text += &compound;
                continue;
            }
            text += &match statement {
                Statement::Choose if !self.scope.pointers.is_empty() => self.choose_pointers(),
                Statement::Find if has_pointers => self.find(),
                Statement::Call if let Some(function) = self.callable() => self.call(&function),
                Statement::Guarded => self.guarded(),
                Statement::Exit => self.exit(),
                Statement::Assign => self.assign(),
                _ if has_pointers => {
                    let element = self.element();
                    self.update(&element)
                }
                _ => self.assign(),
            };
        }
        text
    }

    /// A plain copy is often no instruction at all, which the back end likes to move.
    fn assign(&mut self) -> String {
        let place = self.variable_place();
        match self.one_in(3) {
            true => format!("{} = {};\n", place.text, self.read(place.ty)),
            false => self.update(&place) + &self.observe(&place),
        }
    }

    /// It keeps the old value in play, so that no earlier store is dead.
    fn update(&mut self, Place { text, ty }: &Place) -> String {
        let operations = self.random.u32(..2);
        let value = self.expression(*ty, operations);
        let operator = if ty.is_signed() { '^' } else { '+' };
        format!("{text} {operator}= {value};\n")
    }

    /// Swaps two pointers, or sets several by one condition.
    fn choose_pointers(&mut self) -> String {
        let (language, pointers) = (self.language, self.scope.pointers.clone());
        if let [first, second] = &pointers[..]
            && self.one_in(4)
        {
            let held = self.name("held");
            let text = language.declare(self.type_name(Type::Pointer), &held, first);
            return text + &format!("{first} = {second};\n{second} = {held};\n");
        }
        let mut choices = [&self.scope.arrays[..], &self.scope.borrowed].concat();
        self.random.shuffle(&mut choices);
        let (condition, mut text) = (self.decision(), String::new());
        for pointer in pointers {
            let chosen = language.select(&condition, &choices[0], &choices[1]);
            text += &format!("{pointer} = {chosen};\n");
            choices.rotate_left(1);
        }
        let element = self.element();
        text + &self.update(&element)
    }

    fn find(&mut self) -> String {
        if self.one_in(8) {
            return format!("found = {};\n", self.language.null());
        }
        let pointer = match self.scope.result {
            Some(Type::Pointer) => self.pick(&self.scope.borrowed.clone()),
            _ => self.pointer(),
        };
        let element = self.element_of("found");
        format!("found = {pointer};\n") + &self.update(&element)
    }

    /// A condition that goes either way often, which one on boundary values may not.
    fn decision(&mut self) -> String {
        let counts = self.scope.counts.clone();
        match self.random.u32(..8) {
            0 if let [.., inner] = &counts[..] => format!("(({} & 1) != 0)", inner.text),
            2 | 3 if let [.., outer, inner] = &counts[..] => {
                self.scope.compared = Some((inner.clone(), outer.clone()));
                format!("({} {} {})", inner.text, self.comparison(), outer.text)
            }
            0 | 1 => format!("(({} & 1) != 0)", self.varying_count().text),
            2 | 3 => {
                let (left, right) = (self.varying_count(), self.count());
                format!("({} {} {})", left.text, self.comparison(), right.text)
            }
            4 => self.condition(0),
            5 => {
                let (left, right) = (self.decision(), self.decision());
                format!("({left} {} {right})", self.pick(&["&&", "||"]))
            }
            _ => format!("(hash * 0x9e3779b1 >> {} == 0)", self.random.u32(30..32)),
        }
    }

    /// Often behind some work and a second condition, which the compiler cannot join to the first.
    fn exit(&mut self) -> String {
        let head = format!("if {}", self.decision());
        let body = self.nested(|this| {
            let text = match this.one_in(3) {
                true => String::new(),
                false => this.work(),
            };
            let label = this.random.choice(&this.scope.labels).cloned();
            match label {
                _ if !text.is_empty() && this.one_in(2) => text + &this.exit(),
                Some(label) if !this.one_in(8) => text + &this.language.jump(&label),
                _ => text + &this.leave(),
            }
        });
        braces(&head, &body)
    }

    /// A result that keeps its first value unless no exit is taken. The conversion that gives the
    /// second needs no instruction, so the back end feels free to move it.
    fn guarded(&mut self) -> String {
        let (language, wide, name) = (self.language, self.name("wide"), self.name("outcome"));
        let (ty, first, value, observation) = if self.has_pointers() && self.one_in(2) {
            let (a, b) = (self.pointer(), self.pointer());
            let (a, b) = (language.cast(&a, "u64"), language.cast(&b, "u64"));
            let address = format!("opaque({})", language.select(&self.decision(), &a, &b));
            let observation = self.observe_nullable(&name);
            (
                self.type_name(Type::Pointer),
                language.null().to_owned(),
                address,
                observation,
            )
        } else {
            let (text, ty) = (name.clone(), Scalar::U32);
            let value = format!("opaque({})", language.cast("hash", "u64"));
            (
                ty.to_string(),
                self.constant(ty),
                value,
                self.observe(&Place { text, ty }),
            )
        };
        let text = language.declare("u64", &wide, &value) + &language.declare(&ty, &name, &first);
        let block = self.labelled(|this| {
            this.scope.labels.drain(..this.scope.labels.len() - 1);
            let mut text = String::new();
            for _ in 0..this.random.u32(1..=3) {
                text += &this.exit();
            }
            text + &format!("{name} = {};\n", language.cast(&wide, &ty)) + &this.work()
        });
        text + &block + &self.work() + &observation
    }

    /// A side effect, which keeps the compiler from turning a branch into a choice of values.
    fn work(&mut self) -> String {
        match self.callable() {
            Some(function) if self.one_in(3) => self.call(&function),
            _ => format!("hash += knob({});\n", self.random.u32(1..8)),
        }
    }

    fn arm(&mut self, count: u32) -> String {
        self.nested(|this| this.statements(count))
    }

    fn branch(&mut self, count: u32) -> String {
        let head = format!("if {}", self.decision());
        let first = self.random.u32(1..=count);
        let text = braces(&head, &self.arm(first));
        match count - first {
            0 => text,
            second => text + &braces("else", &self.arm(second)),
        }
    }

    fn switch(&mut self, count: u32) -> String {
        let (value, arms) = (self.varying_count().text, self.random.u32(2..=count.min(4)));
        let mut text = String::new();
        for arm in 0..arms {
            let (is_last, body) = (arm + 1 == arms, self.arm(count / arms));
            let falls_through = self.one_in(4);
            text += &match self.language {
                Language::C if is_last => braces("default:", &body),
                Language::C if falls_through => braces(&format!("case {arm}:"), &body),
                Language::C => braces(&format!("case {arm}:"), &(body + "break;")),
                Language::Rust if is_last => braces("_ =>", &body),
                Language::Rust => braces(&format!("{arm} =>"), &body),
            };
        }
        let keyword = self.language.choose("switch", "match");
        braces(&format!("{keyword} ({value})"), &text)
    }

    /// A block that `body` may jump to the end of. This serves for `break` and `continue` too.
    pub(super) fn labelled(&mut self, body: impl FnOnce(&mut Self) -> String) -> String {
        let label = self.name("end");
        let text = self.nested(|this| {
            this.scope.labels.push(label.clone());
            body(this)
        });
        self.language.labelled(&label, &text)
    }

    fn bounded_loop(&mut self, count: u32) -> Option<String> {
        let end = self.count();
        let start = match self.one_in(3) {
            true => self.count(),
            false => self.zero(),
        };
        let is_affordable = self.scope.repeats * (end.most + 1) <= MOST_REPEATS;
        let body = |this: &mut Self| this.labelled(|this| this.statements(count));
        is_affordable.then(|| self.labelled(|this| this.counted_loop(&start, &end, body)))
    }

    fn zero(&self) -> Count {
        let text = self.integer(self.shape.counter, 0);
        Count { text, most: 0 }
    }

    /// It includes `end` or not, and tests before each trip or after.
    fn counted_loop(
        &mut self,
        start: &Count,
        end: &Count,
        body: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let (language, ty) = (self.language, self.shape.counter);
        let (counter, limit) = (self.name("counter"), self.name("limit"));
        let goes_on = format!("({counter} {} {limit})", self.pick(&["<", "<="]));
        let body = self.nested(|this| {
            let (text, most) = (counter.clone(), start.most.max(end.most));
            this.scope.counts.push(Count { text, most });
            this.scope.repeats *= end.most + 1;
            body(this) + &format!("{counter} += 1;\n")
        });
        let text = match self.one_in(3) {
            true => braces(
                language.choose("for (;;)", "loop"),
                &format!("{body}if (!{goes_on}) {{ break; }}"),
            ),
            false => braces(&format!("while {goes_on}"), &body),
        };
        language.declare(ty, &counter, &start.text)
            + &language.declare(ty, &limit, &end.text)
            + &text
    }
}
