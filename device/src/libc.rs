//! C's library, with C's names and glibc's results. `docs/reference/libc.md` has the differences.
//!
//! An `unsafe` function has C's own rules for its pointers. On the CPU the functions that need no
//! host are the same code, the others are the system's, and those of `stdio.h` do not exist.
//!
//! ```
//! use wavelibc::libc::{ERANGE, errno, strtol};
//!
//! // SAFETY: the text is a C string, and the end is not wanted.
//! let number = unsafe { strtol(c"99999999999999999999".as_ptr(), core::ptr::null_mut(), 10) };
//! assert_eq!((number, errno()), (i64::MAX, ERANGE));
//! ```

#![allow(non_snake_case, reason = "the names are C's")]
#![allow(clippy::missing_safety_doc, reason = "the rules are C's")]

// A module for each header. `cargo xtask headers` derives the headers and `c_names` from their
// `pub extern "C"` functions.
mod ctype;
mod errno;
mod inttypes;
mod math;
#[cfg(gpu)]
mod stdio;
mod stdlib;
mod string;
mod strings;
mod time;

#[cfg(gpu)]
mod c_names;
mod constants;
#[cfg(gpu)]
#[doc(hidden)]
pub mod cxx;
#[cfg(gpu)]
#[doc(hidden)]
pub mod openmp;
#[cfg(not(gpu))]
mod system;
mod text;
mod types;
mod writer;

pub use self::constants::*;
pub use self::ctype::*;
pub use self::errno::*;
pub use self::inttypes::*;
pub use self::math::*;
#[cfg(gpu)]
pub use self::stdio::*;
pub use self::stdlib::*;
pub use self::string::*;
pub use self::strings::*;
#[cfg(not(gpu))]
pub use self::system::*;
pub use self::time::*;
pub use self::types::*;
pub use crate::stream::{FILE, Stream, stderr, stdin, stdout};
