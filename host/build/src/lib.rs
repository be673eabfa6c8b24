//! Builds a Rust kernel crate for a GPU.
//!
//! ```no_run
//! let built = wavelibc_build::Builder::new("kernels").gpu("gfx942:xnack-").build()?;
//! println!("{} bytes in {}", built.bytes().len(), built.path().display());
//! # Ok::<(), wavelibc_build::Error>(())
//! ```
//!
//! The crate needs no `crate-type` and no profile: the builder sets both, and ignores `RUSTFLAGS`
//! and compiler wrappers. Builds go to `WAVELIBC_TARGET_DIR`, or else to `wavelibc` in the crate's
//! own target folder.

mod artifact;
mod builder;
mod builtins;
mod cache;
mod cargo;
mod clang;
mod cures;
mod embed;
mod error;
mod files;
mod finish;
mod flags;
mod input;
mod llvm;
mod processor_folder;
mod progress;
#[doc(hidden)]
pub mod pruning;
mod rewrites;
mod rustc;
mod settings;
mod toolchain;

pub use artifact::Artifact;
pub use builder::Builder;
#[doc(hidden)]
pub use clang::{is_for_clang, known_extensions};
pub use error::Error;
pub use wavelibc_wire::target::{TargetError, TargetId};
