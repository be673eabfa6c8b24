//! Turns the arguments of wavelibc calls into text.
//!
//! [`Sites`] renders the calls of the macros, and [`CFormat`] those of the C functions. Formats are
//! parsed once, rendering allocates nothing, and no input is trusted.

#![forbid(unsafe_code)]

mod c;
mod cell;
mod decimal;
mod digits;
mod error;
mod leading_digits;
mod literal;
mod prefix;
mod rust;
mod sites;
mod value;
mod writer;

pub use c::{CFormat, Columns};
pub use error::Error;
pub use sites::{Site, Sites};
pub use value::Value;
pub use writer::Out;

#[cfg(feature = "source")]
wavelibc_wire::source!("src" = "$CARGO_MANIFEST_DIR/src");
