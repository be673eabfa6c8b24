//! What keeps a comparison from being made.

use std::io;
use std::path::{Path, PathBuf};

/// A failure that says nothing about the GPU's compiler, unlike a [`Finding`](crate::Finding).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The CPU's side did not compile or run, so the cases themselves are wrong.
    #[error("the batch that starts with {first} failed on the CPU: {cause}")]
    Cpu {
        /// The batch's first case.
        first: crate::Id,
        /// What the compiler or the program said.
        cause: String,
    },
    /// No kernel can be built.
    #[error(transparent)]
    Build(#[from] wavelibc_build::Error),
    /// The emulator does not start.
    #[error(transparent)]
    Emulator(#[from] wavelibc_host::Error),
    /// A file could not be written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
