//! `<unistd.h>`.

mod descriptors;
mod paths;
mod process;

pub use self::descriptors::*;
pub use self::paths::*;
pub use self::process::*;
