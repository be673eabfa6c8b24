//! The functions that are written once for both types.

mod arcs;
pub(super) mod arithmetic;
mod erf;
mod exact;
pub(super) mod exponential;
mod huge_angles;
mod hyperbolic;
pub(super) mod logarithm;
pub(super) mod pair;
mod powers;
mod remainders;
pub(super) mod trigonometric;

pub use self::arcs::{acos, asin, atan, atan2};
pub use self::erf::erf;
pub use self::exact::{fdim, frexp, ilogb, modf, nextafter, scalbln, scalbn};
pub use self::exponential::{exp, exp2, exp10};
pub use self::hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use self::logarithm::{log, log1p, log2, log10};
pub use self::powers::{cbrt, hypot, pow};
pub use self::remainders::{fmod, remainder, remquo};
pub use self::trigonometric::{cos, sin, sincos, tan};
use super::{Bits, Real, constants, hardware};
