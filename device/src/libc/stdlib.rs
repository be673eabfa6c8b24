//! `<stdlib.h>`.

mod division;
#[cfg(gpu)]
mod environment;
#[cfg(gpu)]
mod exit;
#[cfg(gpu)]
mod floats;
mod integers;
#[cfg(gpu)]
mod memory;
mod multibyte;
mod random;
mod sort;

pub use self::division::*;
#[cfg(gpu)]
pub use self::environment::*;
#[cfg(gpu)]
pub use self::exit::*;
#[cfg(gpu)]
pub use self::floats::*;
pub use self::integers::*;
#[cfg(gpu)]
pub use self::memory::*;
pub use self::multibyte::*;
pub use self::random::*;
pub use self::sort::*;
