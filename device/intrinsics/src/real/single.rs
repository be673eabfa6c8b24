//! The functions for `f32`.

mod expm1;
#[path = "functions.rs"]
mod functions;
#[cfg(not(target_arch = "nvptx64"))]
mod quick;

pub use self::expm1::expm1;
pub use self::functions::*;
#[cfg(not(target_arch = "nvptx64"))]
pub use self::quick::{exp, exp2, exp10, log, log2, log10};
use super::coefficients::single as constants;
use super::hardware::single as hardware;
pub use super::hardware::single::{ceil, floor, fma, rint, round, sqrt, trunc};

/// What NVIDIA runs in place of the functions that start from AMD's estimates.
pub mod plain {
    pub use super::functions::{exp, exp2, exp10, log, log2, log10};
}

type Real = f32;

/// The integer of the same size.
pub type Bits = u32;

macro_rules! through_double {
    ($($name:ident),*) => {$(
        /// The function for `f64`, rounded.
        #[inline]
        pub fn $name(x: f32) -> f32 {
            super::double::$name(x.into()) as f32
        }
    )*};
}

through_double!(erfc, lgamma, tgamma);
