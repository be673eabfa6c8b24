//! C's library, with C's names and glibc's results. `docs/reference/libc.md` has the differences.
//!
//! An `unsafe` function has C's own rules for its pointers. On the CPU the functions that need no
//! host are the same code, the others are the system's, and those on files, signals and threads do not exist.
//!
//! ```
//! use wavelibc::libc::{ERANGE, errno, strtol};
//!
//! // SAFETY: the text is a C string, and the end is not wanted.
//! let number = unsafe { strtol(c"99999999999999999999".as_ptr(), core::ptr::null_mut(), 10) };
//! assert_eq!((number, errno()), (i64::MAX, ERANGE));
//! ```

#![allow(
    non_snake_case,
    non_camel_case_types,
    non_upper_case_globals,
    reason = "the names are C's"
)]
#![allow(clippy::missing_safety_doc, reason = "the rules are C's")]

/// Defines a group of C's constants. A second line of the comment says when the header shows them.
#[cfg(gpu)]
macro_rules! constants {
    ($(#[doc = $doc:literal] $(#[doc = $condition:literal])? $ty:ty: $($name:ident = $value:literal),+;)*) => {
        $($(#[doc = $doc] pub const $name: $ty = $value;)+)*
    };
}

/// A module for each header. `cargo xtask headers` derives the headers and `c_names` from their public
/// functions, variables, structures and `constants!`.
macro_rules! headers {
    ($($(#[$condition:meta])? $name:ident)*) => {$(
        $(#[$condition])? mod $name;
        $(#[$condition])? pub use self::$name::*;
    )*};
}

headers! {
    complex ctype errno inttypes libgen math stdlib string strings time uchar wchar
    #[cfg(gpu)] dlfcn
    #[cfg(gpu)] fcntl
    #[cfg(gpu)] fenv
    #[cfg(gpu)] getopt
    #[cfg(gpu)] locale
    #[cfg(gpu)] pthread
    #[cfg(gpu)] signal
    #[cfg(gpu)] stdio
    #[cfg(gpu)] sys
    #[cfg(gpu)] sched
    #[cfg(gpu)] unistd
    #[cfg(gpu)] utime
    #[cfg(gpu)] wctype
}

// The header's own name is that of its structure.
#[cfg(gpu)]
#[path = "libc/dirent.rs"]
mod dirent_h;
#[cfg(gpu)]
pub use self::dirent_h::*;

#[cfg(gpu)]
mod buffer;
#[cfg(gpu)]
mod c_names;
mod constants;
#[cfg(gpu)]
#[doc(hidden)]
pub mod cxx;
#[cfg(gpu)]
mod host;
#[cfg(gpu)]
#[doc(hidden)]
pub mod lock;
#[cfg(gpu)]
#[doc(hidden)]
pub mod openmp;
// Rust may not call these.
#[cfg(gpu)]
#[doc(hidden)]
pub mod setjmp;
#[cfg(not(gpu))]
mod system;
mod text;
mod types;
mod utf8;
mod writer;

pub use self::constants::*;
#[cfg(not(gpu))]
pub use self::system::*;
pub use self::types::*;
pub use crate::stream::{FILE, Stream, stderr, stdin, stdout};
