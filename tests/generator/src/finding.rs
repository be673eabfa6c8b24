//! What went wrong with a kernel.

use std::fmt;

use wavelibc_wire::target::TargetId;

use crate::{THREADS, Transcript};

/// A kernel that works on the CPU, and not on an emulated processor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The kernel's seed. There are several if they build apart but not together.
    pub seeds: Vec<u64>,
    /// The processor.
    pub gpu: TargetId,
    /// How it failed.
    pub problem: Problem,
}

/// How a kernel failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// It does not build. This is what the compiler said.
    Build(String),
    /// It does not load, or it faults, traps or hangs.
    Launch(String),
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

pub(crate) fn first_difference(expected: &Transcript, got: &Transcript) -> Option<Problem> {
    let mut threads = (0..).zip(expected.iter().zip(got));
    let (index, (expected, got)) = threads.find(|(_, (expected, got))| expected != got)?;
    let lines = |text: &str| text.split_inclusive('\n').map(String::from).collect();
    let (expected, got): (Vec<_>, Vec<_>) = (lines(expected), lines(got));
    let same = expected
        .iter()
        .zip(&got)
        .take_while(|(a, b)| a == b)
        .count();
    Some(Problem::Output {
        block: index / THREADS,
        thread: index % THREADS,
        line: same + 1,
        expected: expected.get(same).cloned(),
        got: got.get(same).cloned(),
    })
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seeds[..] {
            [seed] => write!(f, "seed {seed}")?,
            _ => write!(f, "seeds {:?} together", self.seeds)?,
        }
        write!(f, " on {}: {}", self.gpu, self.problem)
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
