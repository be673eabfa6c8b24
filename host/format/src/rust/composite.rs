//! Durations and complex numbers, which are padded as a whole.

use std::fmt::{self, Display, Write};
use std::time::Duration;

use wavelibc_wire::rust_format::Align;

use super::printer::Printer;
use super::reader::{Node, Reader};
use crate::Error;

impl Printer<'_, '_> {
    pub(super) fn duration(&mut self, duration: Duration) {
        let (sign, precision) = (if self.options.plus { "+" } else { "" }, self.precision);
        let text = fmt::from_fn(|f| match precision {
            Some(places) => write!(f, "{sign}{duration:.places$?}"),
            None => write!(f, "{sign}{duration:?}"),
        });
        let (before, after) = self.padding(chars_in(&text), Align::Left);
        self.pad(before);
        // Writing to a `Printer` cannot fail.
        let _ = write!(self, "{text}");
        self.pad(after);
    }

    /// As num-complex does with `std`: right-aligned with spaces, whatever the placeholder says.
    pub(super) fn complex(&mut self, reader: &mut Reader) -> Result<(), Error> {
        let real = self.part(reader, if self.options.plus { "+" } else { "" })?;
        let imaginary = self.part(reader, "+")?;
        let text = format_args!("{real}{imaginary}i");
        self.writer.fill(
            b' ',
            self.width.unwrap_or(0).saturating_sub(chars_in(&text)),
        );
        // Writing to a `Printer` cannot fail.
        let _ = write!(self, "{text}");
        Ok(())
    }

    /// `plus` goes before all that is not below zero, which a negative zero is not.
    fn part(&self, reader: &mut Reader, plus: &'static str) -> Result<impl Display + use<>, Error> {
        let (single, value) = match reader.node(None, self.depth + 1)? {
            Node::F32(value) => (Some(value), value.into()),
            Node::F64(value) => (None, value),
            _ => {
                return Err(Error::Arguments(
                    "a part of a complex number is not a float",
                ));
            }
        };
        let (sign, precision) = (if value < 0.0 { "" } else { plus }, self.precision);
        Ok(fmt::from_fn(move |f| match (precision, single) {
            (Some(places), _) => write!(f, "{sign}{value:.places$}"),
            (None, Some(single)) => write!(f, "{sign}{single}"),
            (None, None) => write!(f, "{sign}{value}"),
        }))
    }
}

fn chars_in(text: &dyn Display) -> usize {
    struct Count(usize);

    impl Write for Count {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.chars().count();
            Ok(())
        }
    }

    let mut count = Count(0);
    // Counting cannot fail.
    let _ = write!(count, "{text}");
    count.0
}
