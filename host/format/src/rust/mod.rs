//! Rust's formats, equal to `std`'s.

mod composite;
mod half;
mod number;
mod printer;
mod reader;
mod shape;

use std::mem;

use wavelibc_wire::rust_format::{Count, Options, Piece, Pieces};

use self::printer::Printer;
use self::reader::Reader;
pub(crate) use self::shape::Shape;
use crate::literal::Literal;
use crate::writer::Writer;
use crate::{Error, Out, Value};

/// A parsed format of `println!` and its kin.
///
/// The macro has put the values in the order of their use, so which argument a placeholder names
/// does not matter here.
#[derive(Clone, Debug)]
pub(crate) struct RustFormat {
    steps: Box<[Step]>,
    tail: Literal,
}

#[derive(Clone, Debug)]
struct Step {
    before: Literal,
    options: Options,
    width: Count<'static>,
    precision: Count<'static>,
}

impl RustFormat {
    /// `prefix` is printed first, as it is.
    pub(crate) fn parse(prefix: &str, format: &[u8]) -> Result<Self, Error> {
        let text =
            str::from_utf8(format).map_err(|_| Error::format(format, b"", "it is not UTF-8"))?;
        let mut steps = Vec::new();
        let mut literal = Literal::default();
        literal.push(prefix.as_bytes());
        for piece in Pieces::new(text) {
            match piece
                .map_err(|error| Error::format(format, error.culprit.as_bytes(), error.problem))?
            {
                Piece::Text(text) => literal.push(text.as_bytes()),
                Piece::Placeholder(placeholder) => steps.push(Step {
                    before: mem::take(&mut literal),
                    options: placeholder.options,
                    width: without_name(placeholder.width),
                    precision: without_name(placeholder.precision),
                }),
            }
        }
        Ok(Self {
            steps: steps.into(),
            tail: literal,
        })
    }

    pub(crate) fn render(
        &self,
        shapes: &[Shape],
        payload: &[u8],
        out: &mut dyn Out,
    ) -> Result<usize, Error> {
        Writer::run(out, |writer| {
            let mut reader = Reader::new(payload, shapes);
            for step in &self.steps {
                step.before.write(writer);
                let width = reader.count(step.width)?;
                let precision = reader.count(step.precision)?;
                Printer {
                    writer,
                    options: step.options,
                    width,
                    precision,
                    depth: 0,
                    indents: 0,
                }
                .value(&mut reader, None)?;
            }
            self.tail.write(writer);
            Ok(())
        })
    }

    pub(crate) fn arguments(&self, shapes: &[Shape], payload: &[u8]) -> Result<Vec<Value>, Error> {
        let mut reader = Reader::new(payload, shapes);
        let value = |step: &Step| {
            reader.count(step.width)?;
            reader.count(step.precision)?;
            reader.value(None, 0)
        };
        self.steps.iter().map(value).collect()
    }
}

fn without_name(count: Count) -> Count<'static> {
    match count {
        Count::None => Count::None,
        Count::Fixed(number) => Count::Fixed(number),
        Count::Argument(_) => Count::Argument(wavelibc_wire::rust_format::Argument::Next),
    }
}
