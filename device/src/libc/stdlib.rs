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
#[cfg(gpu)]
mod paths;
mod random;
mod random48;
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
#[cfg(gpu)]
pub use self::paths::*;
pub use self::random::*;
pub use self::random48::*;
pub use self::sort::*;
