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
mod cache;
mod embed;
mod error;
mod files;
mod link;
mod linker_inputs;
mod llvm;
mod passes;
mod progress;
#[doc(hidden)]
pub mod pruning;
mod toolchain;

pub use artifact::Artifact;
pub use builder::Builder;
pub use error::Error;
#[doc(hidden)]
pub use linker_inputs::LinkerInputs;
#[doc(hidden)]
pub use toolchain::clang::{driver, is_for_clang, known_extensions};
#[doc(hidden)]
pub use toolchain::package::{Kind as TargetKind, Target};
pub use wavelibc_wire::target::{TargetError, TargetId};

wavelibc_wire::source!(
    "src" = "$CARGO_MANIFEST_DIR/src",
    "c" = "$CARGO_MANIFEST_DIR/c",
    "cpp" = "$CARGO_MANIFEST_DIR/cpp",
    "std" = "$CARGO_MANIFEST_DIR/std"
);
