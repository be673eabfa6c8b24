//! What went wrong with a case.

use std::fmt;
use std::path::{Path, PathBuf};

use wavelibc_wire::target::TargetId;

use crate::package::Package;
use crate::{Case, Error, Id};

/// A case that works on the CPU, and not on an emulated processor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The case.
    pub id: Id,
    /// What it takes to see the problem: the case alone, or else with its neighbours.
    pub cases: Vec<Case>,
    /// The processor.
    pub gpu: TargetId,
    /// How it failed.
    pub problem: Problem,
}

/// How a value's inputs reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// A workgroup of one thread for each row, so that the scalar unit computes.
    Uniform,
    /// A lane for each row.
    PerLane,
}

/// How a case failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// It does not build. This is what the compiler said.
    Build(String),
    /// It does not load, or it faults, traps or hangs.
    Launch(String),
    /// It computes something else. This is the first wrong row.
    Value {
        /// Which of its two kernels are wrong. The row is that of the first.
        spreads: Vec<Spread>,
        /// Its expression.
        text: String,
        /// The row's number and inputs.
        inputs: String,
        /// The CPU's value.
        expected: String,
        /// The emulator's value.
        got: String,
    },
    /// It prints something else. This is the first wrong line of the first thread that has one.
    Output {
        /// The workgroup.
        block: u32,
        /// The thread in it.
        thread: u32,
        /// Which of the thread's lines, from 1.
        line: usize,
        /// The CPU's line, unless its thread had ended.
        expected: Option<String>,
        /// The emulator's line, unless its thread had ended.
        got: Option<String>,
    },
}

impl Finding {
    /// Writes a crate that shows the problem into a folder of `parent`, and returns that folder.
    pub fn save(&self, parent: &Path) -> Result<PathBuf, Error> {
        let folder = parent.join(self.id.to_string());
        let per_kernel = self.id.kind.per_kernel().min(self.cases.len());
        Package::new(&self.cases, per_kernel).write(&folder)?;
        Ok(folder)
    }
}

impl Spread {
    pub(crate) const BOTH: [Spread; 2] = [Spread::Uniform, Spread::PerLane];

    /// It ends the name of a kernel.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Spread::Uniform => "uniform",
            Spread::PerLane => "per_lane",
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.id, self.gpu)?;
        if self.cases.len() > 1 {
            write!(f, ", only beside {} others", self.cases.len() - 1)?;
        }
        write!(f, ": {}", self.problem)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |line: &Option<String>| match line {
            Some(line) => format!("{line:?}"),
            None => "no more lines".to_owned(),
        };
        match self {
            Problem::Build(diagnostics) => write!(f, "the build failed\n{diagnostics}"),
            Problem::Launch(error) => write!(f, "the launch failed: {error}"),
            Problem::Value {
                spreads,
                text,
                inputs,
                expected,
                got,
            } => {
                let spreads: Vec<_> = spreads.iter().map(|spread| spread.name()).collect();
                writeln!(f, "a wrong value, {}", spreads.join(" and "))?;
                write!(
                    f,
                    "    {text}\n    {inputs}\n    expected {expected}, got {got}"
                )
            }
            Problem::Output {
                block,
                thread,
                line,
                expected,
                got,
            } => write!(
                f,
                "block {block}, thread {thread}, line {line}: expected {}, got {}",
                quoted(expected),
                quoted(got)
            ),
        }
    }
}
