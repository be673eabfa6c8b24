//! Large bodies that hold more uniform values than a wave has scalar registers.

use std::ops::RangeInclusive;

use super::Generator;
use super::function::Function;
use super::scope::Spread;
use super::types::U32;

impl Generator {
    pub(super) fn define_large_function(&mut self) -> Function {
        let function = self.define("#[cold]", |this| {
            this.under_pressure() + &this.print_accumulators()
        });
        self.hidden(function)
    }

    /// A divergent loop with inner loops, exits and calls, across all of which ballast is live.
    pub(super) fn under_pressure(&mut self) -> String {
        let before = self.ballast(100..=130, "0");
        let main_loop = self.divergent_loop(|this| {
            // Values that are born in the loop get spill slots that nothing outside it writes.
            let counter = this
                .scope
                .variables
                .last()
                .expect("a loop has one")
                .name
                .clone();
            let outer = this.scope.ballast.len();
            let mut body = this.ballast(0..=70, &counter);
            let inner = this.scope.ballast[outer..].to_vec();
            body += &this.several(3..=5, Self::section).concat();
            body + &this.fold(&inner)
        });
        before + &main_loop + &self.fold(&self.scope.ballast.clone())
    }

    fn section(&mut self) -> String {
        let inner_loop = self.divergent_loop(|this| {
            let call = this.affordable_call().unwrap_or_else(|| this.print());
            this.statements(1..=4) + &this.early_exit() + &call + &this.early_exit()
        });
        inner_loop + &self.fold_some_ballast()
    }

    /// Declares uniform values that depend on `offset`. A function's parameters come in vector
    /// registers, so these come from the workgroup's number and a table.
    fn ballast(&mut self, count: RangeInclusive<u32>, offset: &str) -> String {
        let row = self.name("row");
        let mut text = format!("let {row} = &WORDS[(block() + {offset}) as usize % 8 * 64..];\n");
        for index in 0..self.random.u32(count) {
            let name = self.name("held");
            let mask = self.random.u32(1..64);
            text += &format!("let {name} = {row}[{index}] ^ {mask};\n");
            self.scope.ballast.push(name);
        }
        text
    }

    pub(super) fn fold_some_ballast(&mut self) -> String {
        let ballast = self.scope.ballast.clone();
        let words = self.several(10..=40, |this| this.pick(&ballast));
        self.fold(&words)
    }

    fn fold(&mut self, words: &[String]) -> String {
        let first = self.expression(U32, Spread::Divergent, 0);
        let folded = format!("fold!({first} ^ thread(); {})", words.join(", "));
        self.accumulate(&folded, U32)
    }
}
