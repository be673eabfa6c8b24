//! The functions for `f64`.

mod erfc;
mod expm1;
#[path = "functions.rs"]
mod functions;
mod gamma;

pub use self::erfc::erfc;
pub use self::expm1::expm1;
pub use self::functions::*;
pub use self::gamma::{lgamma, tgamma};
use super::coefficients::double as constants;
use super::hardware::double as hardware;
pub use super::hardware::double::{ceil, floor, fma, rint, round, sqrt, trunc};

type Real = f64;

/// The integer of the same size.
pub type Bits = u64;
