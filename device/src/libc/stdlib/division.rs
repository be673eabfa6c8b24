//! Quotients with their remainders. Clang and rustc return a structure in different ways, so C has
//! its own in the headers.

use core::ffi::{c_int, c_long};

/// What [`div`] and its kin return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[allow(non_camel_case_types, reason = "the name is C's")]
pub struct div_t<T = c_int> {
    /// The quotient, rounded towards zero.
    pub quot: T,
    /// The remainder.
    pub rem: T,
}

macro_rules! divisions {
    ($($name:ident: $type:ty),*) => {$(
        /// The quotient and the remainder. Panics where `/` does.
        #[inline]
        pub const fn $name(dividend: $type, divisor: $type) -> div_t<$type> {
            div_t {
                quot: dividend / divisor,
                rem: dividend % divisor,
            }
        }
    )*};
}

divisions!(div: c_int, ldiv: c_long, lldiv: i64, imaxdiv: i64);
