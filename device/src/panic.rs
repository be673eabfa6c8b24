//! The default panic handler. `std` brings its own, which makes the same reports.

#[cfg(all(feature = "panic-message", not(wavelibc_std)))]
mod formatted;
#[cfg(any(not(feature = "panic-message"), wavelibc_std))]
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
