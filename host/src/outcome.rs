//! How a launch ended.

use std::time::Duration;

use crate::report::Report;

/// What a launch did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The server's counts. All zero when none was attached.
    pub report: Report,
    /// The time from the dispatch to the kernel's end, without the final drain.
    pub elapsed: Duration,
    /// Present on the emulator.
    pub emulator: Option<EmulatorStats>,
    /// Where the waves were, if the emulator was interrupted.
    pub(crate) waves: Option<String>,
}

/// The emulator's exact counts for one launch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmulatorStats {
    /// Instructions executed, each counted once per wave.
    pub wave_instructions: u64,
    pub(crate) counts: Vec<(&'static str, u64)>,
}

impl EmulatorStats {
    /// Every count, named as in `wavelibc_emulator::Statistics`.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.counts.iter().copied()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.wave_instructions += other.wave_instructions;
        for ((_, count), (_, more)) in self.counts.iter_mut().zip(&other.counts) {
            *count += more;
        }
    }

    /// The count with this name.
    pub fn get(&self, name: &str) -> Option<u64> {
        self.fields()
            .find(|field| field.0 == name)
            .map(|field| field.1)
    }
}

/// Why a kernel that started did not end well.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// A thread panicked, or an assertion failed.
    #[error("the kernel panicked")]
    Panic,
    /// A thread called `abort`.
    #[error("the kernel called abort")]
    Abort,
    /// A thread called `exit` with this status, which is not 0, or returned it from `main`.
    #[error("the kernel called exit({0})")]
    Exit(i32),
    /// A trap that did not come from wavelibc, in the back end's words.
    #[error("the kernel trapped: {0}")]
    Trap(String),
    /// A wild access, an illegal instruction or the like, in the back end's words.
    #[error("the kernel faulted: {0}")]
    Fault(String),
    /// The kernel ran longer than this.
    #[error("the kernel timed out after {0:?}")]
    Timeout(Duration),
    /// The launch's cancel flag was set.
    #[error("the kernel was interrupted")]
    Cancelled,
    /// The kernel ended, and the sink had failed with this message.
    #[error("cannot write the kernel's output: {0}")]
    Output(String),
}
