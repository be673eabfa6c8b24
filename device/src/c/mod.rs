//! C's functions. With the `c-symbols` feature they are exported under C's names.

pub(crate) mod exit;
mod printf;
mod stdio;
#[cfg(all(target_arch = "nvptx64", feature = "c-symbols"))]
mod string;

pub use exit::*;
pub use printf::*;
pub use stdio::*;
