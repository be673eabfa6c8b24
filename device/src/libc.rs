//! C's library, with C's names and glibc's results. `docs/libc.md` has the differences.
//!
//! The builder supplies these functions, so with cargo alone each is an undefined symbol. On the CPU
//! they are the system's own, and those that take a stream or a `VaList` do not exist.
//!
//! ```
//! use wavelibc::libc::{ERANGE, errno, strtol};
//!
//! // SAFETY: the text is a C string, and the end is not wanted.
//! let number = unsafe { strtol(c"99999999999999999999".as_ptr(), core::ptr::null_mut(), 10) };
//! assert_eq!((number, errno()), (i64::MAX, ERANGE));
//! ```

#![allow(non_snake_case, reason = "the names are C's")]

/// Declares functions of `device/builtins`.
macro_rules! declare {
    ($($(#[$attribute:meta])* $safety:ident fn $name:ident $parameters:tt $(-> $result:ty)?;)*) => {
        // SAFETY: the declarations are generated from the definitions, which have C's types.
        unsafe extern "C" {$(
            $(#[$attribute])*
            #[cfg_attr(gpu, link_name = concat!("__wavelibc_libc_", stringify!($name)))]
            pub $safety fn $name $parameters $(-> $result)?;
        )*}
    };
}

mod constants;
mod generated;
mod types;

use core::ffi::{c_int, c_long};

pub use self::constants::*;
pub use self::generated::*;
pub use self::types::*;
#[cfg(gpu)]
pub use crate::c::*;
pub use crate::stream::{FILE, Stream, stderr, stdin, stdout};

/// This thread's `errno`.
#[inline]
pub fn errno() -> c_int {
    // SAFETY: the address is that of a variable of this thread's.
    unsafe { *__errno_location() }
}

/// Sets this thread's `errno`.
#[inline]
pub fn set_errno(number: c_int) {
    // SAFETY: the address is that of a variable of this thread's.
    unsafe { *__errno_location() = number }
}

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
