//! C's library, a module for each header.
//!
//! An `unsafe` function here has C's own rules for its pointers. The headers and `wavelibc::libc`
//! are generated from the `pub` signatures and their one-line comments.

mod ctype;
mod errno;
mod inttypes;
mod math;
mod stdio;
pub mod stdlib;
mod string;
mod strings;
mod time;
