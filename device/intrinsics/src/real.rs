//! The functions of `math.h`, with the same names for `f32` and for `f64`. They set no `errno`.
//!
//! One source serves both types: [`single`] and [`double`] each compile `functions.rs` with their own
//! `Real`, constants and hardware. `docs/internals/math.md` has the methods.

#![allow(
    clippy::duplicate_mod,
    clippy::unnecessary_cast,
    clippy::useless_conversion,
    reason = "the source serves two types"
)]

#[rustfmt::skip]
#[cfg_attr(target_arch = "nvptx64", allow(dead_code, reason = "some serve AMD's estimates"))]
mod coefficients;
pub mod double;
mod hardware;
pub mod single;
