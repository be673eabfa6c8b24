//! Shows the results as libtest does.

use std::time::Instant;

use super::case::Case;
use super::harness::HarnessFlags;
use super::isolation::Finished;
use super::verdict::Verdict;
use crate::error::{Error, Result};
use crate::print;

/// How many results libtest puts on a line under `--quiet`.
const TERSE_LINE: usize = 87;

/// The terminal's numbers for them.
#[derive(Clone, Copy)]
enum Color {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

pub struct Summary<'a> {
    flags: &'a HarnessFlags,
    start: Instant,
    selected: usize,
    filtered_out: usize,
    ignored: usize,
    /// The names, each with the output to show.
    passed: Vec<(&'a str, String)>,
    failed: Vec<(&'a str, String)>,
    /// The results on the current line under `--quiet`.
    column: usize,
}

pub fn list(cases: &[Case], flags: &HarnessFlags) -> Result {
    let mut text: String = (cases.iter().map(|case| format!("{}: test\n", case.name))).collect();
    if !flags.terse {
        let gap = if cases.is_empty() { "" } else { "\n" };
        text += &format!("{gap}{}, 0 benchmarks\n", tests(cases.len()));
    }
    print(text)
}

fn tests(count: usize) -> String {
    format!("{count} test{}", if count == 1 { "" } else { "s" })
}

impl<'a> Summary<'a> {
    pub fn start(flags: &'a HarnessFlags, selected: usize, filtered_out: usize) -> Result<Self> {
        print(format!("\nrunning {}\n", tests(selected)))?;
        Ok(Summary {
            flags,
            start: Instant::now(),
            selected,
            filtered_out,
            ignored: 0,
            passed: Vec::new(),
            failed: Vec::new(),
            column: 0,
        })
    }

    pub fn ignore(&mut self, case: &Case, reason: &str) -> Result {
        self.announce(&case.name, "")?;
        self.ignored += 1;
        let comma = if reason.is_empty() { "" } else { ", " };
        self.show(&format!("ignored{comma}{reason}"), "i", Color::Yellow)
    }

    /// Names the test before it runs, so that a slow one can be told.
    pub fn run(&mut self, case: &'a Case, run: impl FnOnce() -> Result<Finished>) -> Result {
        let mode = case.should_panic.as_ref().map_or("", |_| " - should panic");
        self.announce(&case.name, mode)?;
        let Finished {
            verdict,
            mut output,
        } = run()?;
        let Verdict::Failed(note) = verdict else {
            let shown = self.flags.show_output.then_some(output);
            self.passed.push((&case.name, shown.unwrap_or_default()));
            return self.show("ok", ".", Color::Green);
        };
        if !note.is_empty() {
            if !output.is_empty() && !output.ends_with('\n') {
                output.push('\n');
            }
            output += &format!("note: {note}");
        }
        let failed = self.paint("FAILED", Color::Red);
        if self.flags.terse {
            self.end_terse_line()?;
            print(format!("{} --- ", case.name))?;
        }
        self.failed.push((&case.name, output));
        print(failed + "\n")
    }

    /// Fails unless every test has run, and none has failed.
    pub fn finish(self) -> Result {
        let not_run = self.selected - self.done();
        let mut text = String::new();
        if self.flags.show_output {
            text += &section("successes", &self.passed);
        }
        if !self.failed.is_empty() {
            text += &section("failures", &self.failed);
        }
        let result = match self.failed.len() + not_run {
            0 => self.paint("ok", Color::Green),
            _ => self.paint("FAILED", Color::Red),
        };
        print(format!(
            "{text}\ntest result: {result}. {} passed; {} failed; {} ignored; 0 measured; \
             {} filtered out; finished in {:.2}s\n\n",
            self.passed.len(),
            self.failed.len(),
            self.ignored,
            self.filtered_out,
            self.start.elapsed().as_secs_f64()
        ))?;
        match (self.failed.len(), not_run) {
            (0, 0) => Ok(()),
            (failed, 0) => Err(Error::failed(format!("{} failed", tests(failed)))),
            _ => Err(Error::failed(format!(
                "interrupted, with {} still to run",
                tests(not_run)
            ))),
        }
    }

    fn done(&self) -> usize {
        self.passed.len() + self.failed.len() + self.ignored
    }

    fn announce(&self, name: &str, mode: &str) -> Result {
        match self.flags.terse {
            true => Ok(()),
            false => print(format!("test {name}{mode} ... ")),
        }
    }

    fn show(&mut self, long: &str, short: &str, color: Color) -> Result {
        if !self.flags.terse {
            return print(self.paint(long, color) + "\n");
        }
        print(self.paint(short, color))?;
        self.column += 1;
        match self.column {
            TERSE_LINE => self.end_terse_line(),
            _ => Ok(()),
        }
    }

    fn end_terse_line(&mut self) -> Result {
        match std::mem::take(&mut self.column) {
            0 => Ok(()),
            _ => print(format!(" {}/{}\n", self.done(), self.selected)),
        }
    }

    fn paint(&self, text: &str, color: Color) -> String {
        match self.flags.uses_color() {
            true => format!("\x1b[{}m{text}\x1b[0m", color as u8),
            false => text.to_owned(),
        }
    }
}

/// The tests' output, then their names.
fn section(heading: &str, tests: &[(&str, String)]) -> String {
    let outputs: String = (tests.iter().filter(|(_, output)| !output.is_empty()))
        .map(|(name, output)| format!("---- {name} stdout ----\n{output}\n"))
        .collect();
    let names: String = (tests.iter().map(|(name, _)| format!("    {name}\n"))).collect();
    let gap = if outputs.is_empty() { "" } else { "\n" };
    format!("\n{heading}:\n{gap}{outputs}\n{heading}:\n{names}")
}
