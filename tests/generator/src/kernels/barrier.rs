//! Control flow that a whole workgroup follows together, and the barriers in it.

use super::THREADS;
use super::function::{Function, Kind};
use super::scope::{Scope, Spread};
use super::statement::TRIPS;
use super::types::{BOOL, U32};
use super::{Generator, braces};

const MEETING: &str = "fn(Shared, bool, u32) -> u32";

impl Generator {
    /// Defines functions with barriers in them, and perhaps a table of those.
    pub(super) fn define_meetings(&mut self) {
        self.meetings = self.several(0..=2, Self::define_meeting);
        if self.meetings.len() > 1 {
            let table = self.define_table(MEETING, &self.meetings.clone());
            self.meetings.push(table);
        }
    }

    fn define_meeting(&mut self) -> Function {
        self.scope = Scope::default();
        let flag = self.declare("flag", BOOL, Spread::Divergent);
        let word = self.declare("word", U32, Spread::Divergent);
        let body = match self.one_in(2) {
            true => format!("barrier();\n{}", self.expression(U32, Spread::Divergent, 1)),
            false => {
                let body = self.accumulators() + &self.exchange(&flag, "barrier();\n");
                body + &self.print_accumulators() + &word
            }
        };
        let (attribute, name) = (self.inlining(), self.name("meeting"));
        let head =
            format!("{attribute}\nfn {name}(shared: Shared, {flag}: bool, {word}: u32) -> u32");
        self.items += &(braces(&head, &body) + "\n");
        Function {
            name,
            kind: Kind::Plain,
            cost: self.scope.cost + 1,
        }
    }

    /// Statements with barriers, inside at most `depth` uniform branches and loops.
    pub(super) fn uniform_statements(&mut self, depth: u32) -> String {
        let statements = self.several(1..=1 + depth / 2, |this| match this.random.u32(..8) {
            0 | 1 if depth > 0 => this.uniform_loop(depth - 1),
            2 if depth > 0 => {
                let head = format!("if {}", this.expression(BOOL, Spread::Uniform, 1));
                braces(
                    &head,
                    &this.nested(|this| this.uniform_statements(depth - 1)),
                )
            }
            3 | 4 => this.meeting_call().unwrap_or_default() + &this.exchange_on_new_condition(),
            _ => this.statements(0..=3) + &this.exchange_on_new_condition(),
        });
        statements.concat()
    }

    fn uniform_loop(&mut self, depth: u32) -> String {
        let bound = self.expression(U32, Spread::Uniform, 1);
        self.nested(|this| {
            this.scope.repeats *= TRIPS;
            let counter = this.declare("round", U32, Spread::Uniform);
            let mut body = this.uniform_statements(depth);
            if this.one_in(3) {
                let head = format!("if {}", this.expression(BOOL, Spread::Uniform, 1));
                body += &(braces(&head, "break;") + &this.statements(1..=1));
            }
            braces(&format!("for {counter} in 0..1 + {bound} % {TRIPS}"), &body)
        })
    }

    fn exchange_on_new_condition(&mut self) -> String {
        let condition = self.lane_condition();
        let flag = self.declare("flag", BOOL, Spread::Divergent);
        let wait = match self.one_in(3) {
            true => self.meeting_call(),
            false => None,
        };
        let exchange = self.exchange(&flag, wait.as_deref().unwrap_or("barrier();\n"));
        format!("let {flag} = {condition};\n{exchange}")
    }

    /// Some threads store, all `wait`, and the same threads or the others load what another
    /// stored. A compiler that joins the two branches must copy the barrier between them.
    ///
    /// A last barrier keeps these loads apart from the stores of the next exchange.
    fn exchange(&mut self, flag: &str, wait: &str) -> String {
        let value = self.expression(U32, Spread::Divergent, 1);
        let mut store = format!("unsafe {{ shared.store(thread(), {value}) }};\n");
        store += &self.nested(|this| this.statements(0..=1));

        let partner = self.random.u32(1..THREADS);
        let loaded = format!("(unsafe {{ shared.load(thread() + {partner}) }})");
        let load = match self.one_in(2) {
            true => self.rust_print(vec![("{}", loaded)]),
            false => self.accumulate(&loaded, U32),
        };
        let store = braces(&format!("if {flag}"), &store);
        let load = braces(&format!("if {}{flag}", self.pick(&["", "!"])), &load);
        format!("{store}{wait}{load}barrier();\n")
    }

    /// A call with a barrier in it. It can stand for the wait of an exchange, since a thread stores
    /// only to its own word, and only before the callee's first barrier.
    fn meeting_call(&mut self) -> Option<String> {
        let meeting = self.random.choice(self.meetings.clone())?;
        let mut callee = self.callee(&meeting, Spread::Uniform);
        if self.one_in(4) {
            callee = format!("core::hint::black_box({callee} as {MEETING})");
        }
        let flag = self.lane_condition();
        let word = self.expression(U32, Spread::Divergent, 0);
        Some(self.accumulate(&format!("{callee}(shared, {flag}, {word})"), U32))
    }
}
