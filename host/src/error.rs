//! The one error type of this crate.

use std::io;
use std::path::PathBuf;

use crate::{Failure, Outcome};

/// Why a call failed. Every message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The call itself is wrong: an unknown kernel, arguments that do not fit it, an impossible size.
    #[error("{0}")]
    Invalid(String),
    /// A file could not be read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        source: io::Error,
    },
    /// The bytes are not a code object that can be used.
    #[error("{0}")]
    CodeObject(String),
    /// The code object was built for another GPU.
    #[error("{0}")]
    TargetMismatch(String),
    /// The vendor's runtime library is not installed.
    #[error("{0}")]
    NoRuntime(String),
    /// The vendor's runtime is installed, and the machine has no GPU for it.
    #[error("{0}")]
    NoGpu(String),
    /// A GPU is present and cannot be used, for example for lack of permission.
    #[error("{0}")]
    UnusableGpu(String),
    /// A call into the vendor's runtime or the operating system failed.
    #[error("{0}")]
    Runtime(String),
    /// A kernel started and did not end well. What it printed has been delivered. After a time-out or
    /// a cancellation on the emulator, the message also says where the waves were.
    #[error("{}", describe(failure, outcome))]
    Kernel {
        /// What went wrong.
        failure: Failure,
        /// What the launch did until then.
        outcome: Box<Outcome>,
    },
    /// The sink did not take the kernel's output.
    #[error("cannot write the kernel's output: {0}")]
    Output(#[source] io::Error),
}

fn describe(failure: &Failure, outcome: &Outcome) -> String {
    match (failure, &outcome.waves) {
        (Failure::Timeout(_) | Failure::Cancelled, Some(waves)) => format!("{failure}: {waves}"),
        _ => failure.to_string(),
    }
}

impl Error {
    /// The status a command should exit with: 2 for a wrong call or file, 1 when the kernel or its
    /// output failed, or what the kernel passed to `exit`.
    pub fn exit_status(&self) -> i32 {
        match self {
            Self::Kernel {
                failure: Failure::Exit(status),
                ..
            } => *status,
            Self::Kernel { .. } | Self::Runtime(_) | Self::Output(_) => 1,
            _ => 2,
        }
    }

    /// How the kernel failed, if one started.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Kernel { failure, .. } => Some(failure),
            _ => None,
        }
    }

    /// What the launch did until it failed, if a kernel started.
    pub fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Kernel { outcome, .. } => Some(outcome),
            _ => None,
        }
    }
}
