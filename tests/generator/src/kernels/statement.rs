//! Statements without barriers, in which the threads of a wave may part.

use std::ops::RangeInclusive;

use super::scope::Spread;
use super::types::{BOOL, U32};
use super::{Generator, braces};

/// No loop goes round more often.
pub const TRIPS: u32 = 4;
/// No place in a function runs more often in one call.
const MOST_REPEATS: u32 = TRIPS.pow(3);

impl Generator {
    /// So many statements in all, with those inside branches and loops counted.
    pub(super) fn statements(&mut self, count: RangeInclusive<u32>) -> String {
        let mut left = self.random.u32(count);
        let mut text = String::new();
        while left > 0 {
            left -= 1;
            self.scope.cost += self.scope.repeats;
            if left < 2 || self.one_in(2) {
                text += &self.simple_statement();
                continue;
            }
            let inner = self.random.u32(2..=left.min(12));
            left -= inner;
            text += &match self.scope.repeats < MOST_REPEATS && !self.one_in(3) {
                true => self.divergent_loop(|this| this.statements(inner..=inner)),
                false => self.branch(inner),
            };
        }
        text
    }

    fn simple_statement(&mut self) -> String {
        let in_loop = !self.scope.labels.is_empty();
        match self.random.u32(..16) {
            0..=2 => self.print(),
            3..=5 => self.affordable_call().unwrap_or_else(|| self.arithmetic()),
            6..=9 if in_loop => self.early_exit(),
            10 if !self.scope.ballast.is_empty() => self.fold_some_ballast(),
            11 => {
                let ty = if self.one_in(4) {
                    BOOL
                } else {
                    self.integer_type()
                };
                let spread = self.pick(&[Spread::Uniform, Spread::Divergent]);
                let value = self.expression(ty, spread, 2);
                format!("let {} = {value};\n", self.declare("value", ty, spread))
            }
            12 if self.one_in(2) => self.byte_array(),
            _ => self.arithmetic(),
        }
    }

    pub(super) fn arithmetic(&mut self) -> String {
        let ty = self.integer_type();
        // The scalar unit has instructions of its own, which only uniform values reach.
        let spread = self.pick(&[Spread::Uniform, Spread::Divergent, Spread::Divergent]);
        let depth = self.random.u32(1..=3);
        let value = self.expression(ty, spread, depth);
        self.accumulate(&value, ty)
    }

    fn condition(&mut self) -> String {
        match self.one_in(5) {
            true => self.expression(BOOL, Spread::Uniform, 1),
            false => self.lane_condition(),
        }
    }

    fn branch(&mut self, count: u32) -> String {
        let head = format!("if {}", self.condition());
        let first = self.random.u32(1..=count);
        let mut text = braces(&head, &self.nested(|this| this.statements(first..=first)));
        let second = count - first;
        if second > 0 {
            text += &braces(
                "else",
                &self.nested(|this| this.statements(second..=second)),
            );
        }
        text
    }

    /// A loop that threads leave at different times.
    pub(super) fn divergent_loop(&mut self, body: impl FnOnce(&mut Self) -> String) -> String {
        let label = self.name("'loop");
        let bound = self.expression(U32, Spread::Divergent, 1);
        let trips = match self.random.u32(..4) {
            0 => format!("{bound} % {TRIPS}"),
            1 => format!("1 + {bound} % {TRIPS}"),
            _ => format!("1 + ({bound} ^ thread()) % {TRIPS}"),
        };
        self.nested(|this| {
            this.scope.repeats *= TRIPS;
            this.scope.labels.push(label.clone());
            // The threads that are still in the loop are all on the same trip.
            let counter = this.declare("trip", U32, Spread::Uniform);
            braces(
                &format!("{label}: for {counter} in 0..{trips}"),
                &body(this),
            )
        })
    }

    pub(super) fn early_exit(&mut self) -> String {
        let head = format!("if {}", self.condition());
        let label = self.pick(&self.scope.labels.clone());
        let jump = match (self.random.u32(..8), self.scope.exit.clone()) {
            (0, Some(exit)) => self.print_accumulators() + &exit,
            (0..=3, _) => format!("break {label};"),
            _ => format!("continue {label};"),
        };
        braces(&head, &jump)
    }
}
