//! `<time.h>`, in UTC.

mod calendar;
#[cfg(gpu)]
mod clocks;
#[cfg(gpu)]
mod format;
mod text;

pub use self::calendar::*;
#[cfg(gpu)]
pub use self::clocks::*;
#[cfg(gpu)]
pub use self::format::*;
pub use self::text::*;
