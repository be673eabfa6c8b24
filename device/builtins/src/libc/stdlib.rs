//! `<stdlib.h>`. The device crate has `abort` and `exit`.

mod floats;
pub mod integers;
mod memory;
mod multibyte;
mod process;
mod random;
mod sort;

pub use self::integers::{strtol, strtoul};
pub use self::memory::{aligned_alloc, free, malloc, realloc};
