//! The default panic handler.

#[cfg(feature = "panic-message")]
mod formatted;
#[cfg(not(feature = "panic-message"))]
mod unformatted;

use core::panic::Location;

use wavelibc_wire::call::Op;

use crate::request::Ending;

#[inline(always)]
fn ending<'a>(place: Option<&'a Location>, message: &'a [u8]) -> Ending<'a> {
    let (file, line, column) = match place {
        Some(place) => (place.file(), place.line(), place.column()),
        None => ("", 0, 0),
    };
    Ending {
        number: line,
        column,
        texts: [file.as_bytes(), message, &[]],
        ..Ending::new(Op::Panic)
    }
}
