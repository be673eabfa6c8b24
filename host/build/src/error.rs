//! Why a build failed.

use std::io;
use std::path::{Path, PathBuf};

use wavelibc_wire::target::{TargetError, TargetId};

/// Why a build failed. All but [`Error::Compile`] display as one line.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The target ID is wrong.
    #[error(transparent)]
    Target(#[from] TargetError),
    /// The folder holds no kernel crate.
    #[error("{} is not a kernel crate: {reason}", path.display())]
    NotACrate {
        /// The folder.
        path: PathBuf,
        /// What is missing.
        reason: String,
    },
    /// The toolchain lacks the source of `core`.
    #[error(
        "rust-src is missing (no `core` in {}): run `rustup component add rust-src`",
        .0.display()
    )]
    MissingRustSrc(PathBuf),
    /// A compiler is absent, too old or does not work.
    #[error("{0}")]
    Toolchain(String),
    /// The settings do not go together.
    #[error("{0}")]
    Unsupported(String),
    /// The code does not compile or link.
    #[error("could not build {} for {gpu}\n{diagnostics}", path.display())]
    Compile {
        /// What was being built.
        path: PathBuf,
        /// For which GPU.
        gpu: TargetId,
        /// The compiler's messages, as it would print them.
        diagnostics: String,
    },
    /// The result is for another target ID than the one asked for.
    #[error(
        "asked for {wanted} but the code object is for {found}: the toolchain ignored the \
         request, or a linked object forced another mode"
    )]
    WrongTarget {
        /// What was asked for.
        wanted: TargetId,
        /// What the ELF flags say.
        found: TargetId,
    },
    /// A file could not be read or written.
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

/// The same as `Display`, so that `unwrap` and `?` in `main` show compiler messages readably.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}
