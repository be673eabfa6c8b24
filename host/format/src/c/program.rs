//! A format as a list of steps, and the loop that runs them.

use std::mem;

use wavelibc_wire::c_format::{ArgType, Conversion, Count, Flags, Piece, Pieces};

use super::arguments::{Arguments, Lane};
use super::columns::Columns;
use super::field::Field;
use super::shortcut::{Calls, Shortcut};
use super::{float, integer, text};
use crate::cell::{Cell, Pen};
use crate::literal::Literal;
use crate::writer::Writer;
use crate::{Error, Out, Value};

#[derive(Clone, Debug)]
pub(super) struct Program {
    steps: Box<[Step]>,
    tail: Literal,
}

#[derive(Clone, Debug)]
struct Step {
    before: Literal,
    conversion: Conversion,
    /// The options that are written in the format.
    field: Field,
    shortcut: Shortcut,
    /// How many string conversions come earlier.
    string_ordinal: usize,
}

/// Appends one call's conversion, after the text that precedes it.
struct OneCall<'a> {
    buffer: &'a mut Vec<u8>,
    before: &'a Literal,
    payload: &'a [u8],
}

impl Calls for OneCall<'_> {
    #[inline(always)]
    fn each(self, convert: impl Fn(&mut Pen, &[u8]) -> Option<()>) -> Option<()> {
        let mut cell = Cell::default();
        cell.set(
            #[inline(always)]
            |pen| convert(pen, self.payload),
        )?;
        self.before.write_short(self.buffer);
        cell.append_to(self.buffer);
        Some(())
    }
}

impl Program {
    /// `format` has been checked.
    pub(super) fn compile(format: &[u8]) -> Self {
        let mut steps = Vec::new();
        let mut literal = Literal::default();
        let mut strings = 0;
        for piece in Pieces::new(format).flatten() {
            match piece {
                Piece::Text(bytes) => literal.push(bytes),
                Piece::Conversion(conversion) => {
                    steps.push(Step::new(mem::take(&mut literal), conversion, strings));
                    strings += usize::from(conversion.letter == b's');
                }
            }
        }
        Self {
            steps: steps.into(),
            tail: literal,
        }
    }

    #[inline(always)]
    pub(super) fn render(&self, arguments: &Arguments, out: &mut dyn Out) -> Result<usize, Error> {
        Writer::run(out, |writer| {
            for step in &self.steps {
                let call = OneCall {
                    buffer: writer.buffer,
                    before: &step.before,
                    payload: arguments.bytes,
                };
                let place = arguments.place(step.conversion.argument);
                if step.shortcut.apply(call, place).is_none() {
                    step.write(writer, arguments)?;
                }
            }
            self.tail.write(writer);
            Ok(())
        })
    }

    /// Fills `columns` with these calls, if every conversion has a shortcut. They are laid out as
    /// `layout` is.
    pub(super) fn fill(&self, columns: &mut Columns, layout: &Arguments, payloads: &[&[u8]]) {
        let has_shortcut = |step: &Step| !matches!(step.shortcut, Shortcut::None);
        if self.steps.iter().all(has_shortcut) {
            let steps = (self.steps.iter()).map(|step| {
                (
                    &step.before,
                    step.shortcut,
                    layout.place(step.conversion.argument),
                )
            });
            columns.fill(steps, &self.tail, payloads);
        }
    }

    /// An argument that is printed more than once has the type of its first conversion.
    pub(super) fn values(&self, arguments: &Arguments) -> Result<Vec<Value>, Error> {
        let mut printed = vec![None; arguments.offsets.len()];
        for step in &self.steps {
            printed[usize::from(step.conversion.argument)].get_or_insert(step);
        }
        let value = |(step, index): (Option<&Step>, u16)| match step {
            Some(step) => step.value(arguments),
            None => Ok(Value::Signed((arguments.int(index)? as i32).into())),
        };
        printed.into_iter().zip(0..).map(value).collect()
    }
}

impl Step {
    fn new(before: Literal, conversion: Conversion, string_ordinal: usize) -> Self {
        let fixed = |count| {
            if let Count::Fixed(number) = count {
                Some(number as usize)
            } else {
                None
            }
        };
        let Conversion {
            flags,
            width,
            precision,
            letter,
            ..
        } = conversion;
        let field = Field {
            flags,
            letter,
            width: fixed(width).unwrap_or(0),
            precision: fixed(precision),
        };
        let shortcut = Shortcut::of(&conversion, &field, &before);
        Self {
            before,
            conversion,
            field,
            shortcut,
            string_ordinal,
        }
    }

    #[inline]
    fn field(&self, arguments: &Arguments) -> Result<Field, Error> {
        let mut field = self.field;
        if let Count::Argument(index) = self.conversion.width {
            let width = arguments.int(index)? as i32;
            field.width = width.unsigned_abs() as usize;
            if width < 0 {
                field.flags |= Flags::LEFT;
            }
        }
        if let Count::Argument(index) = self.conversion.precision {
            field.precision = usize::try_from(arguments.int(index)? as i32).ok();
        }
        Ok(field)
    }

    #[inline(never)]
    fn write(&self, writer: &mut Writer, arguments: &Arguments) -> Result<(), Error> {
        self.before.write(writer);
        let field = &self.field(arguments)?;
        let Conversion {
            argument: index,
            integer_bytes,
            ..
        } = self.conversion;
        match self.conversion.arg_type {
            ArgType::Int => {
                integer::write(writer, field, arguments.int(index)?.into(), integer_bytes)
            }
            ArgType::Long | ArgType::Pointer => {
                integer::write(writer, field, arguments.long(index)?, 8)
            }
            ArgType::Double => float::write(writer, field, arguments.float(index)?),
            ArgType::Char | ArgType::WideChar => {
                field.text(writer, None, arguments.character(&self.conversion)?.bytes());
            }
            ArgType::String => {
                text::write_string(writer, field, arguments.string(index, self.string_ordinal)?)
            }
            ArgType::WideString => text::write_wide_string(
                writer,
                field,
                arguments.string(index, self.string_ordinal)?,
            )?,
            ArgType::Vector(element, lanes) => {
                for lane in 0..lanes {
                    if lane > 0 {
                        writer.buffer.push(b',');
                    }
                    match arguments.lane(index, element, lane)? {
                        Lane::Integer(bits) => integer::write(writer, field, bits, integer_bytes),
                        Lane::Single(value) => float::write(writer, field, value.into()),
                        Lane::Double(value) => float::write(writer, field, value),
                    }
                }
            }
        }
        writer.checkpoint()
    }

    fn value(&self, arguments: &Arguments) -> Result<Value, Error> {
        let Conversion {
            argument: index,
            integer_bytes,
            letter,
            arg_type,
            ..
        } = self.conversion;
        let integer = |bits| match letter {
            b'd' | b'i' => Value::Signed(integer::signed(bits, integer_bytes).into()),
            _ => Value::Unsigned(integer::unsigned(bits, integer_bytes).into()),
        };
        Ok(match arg_type {
            ArgType::Int => integer(arguments.int(index)?.into()),
            ArgType::Long => integer(arguments.long(index)?),
            ArgType::Pointer => Value::Pointer(arguments.long(index)?),
            ArgType::Double if arguments.floats_are_single() => {
                Value::F32(f32::from_bits(arguments.int(index)?))
            }
            ArgType::Double => Value::F64(arguments.float(index)?),
            ArgType::Char | ArgType::WideChar => {
                Value::Text(arguments.character(&self.conversion)?.bytes().to_vec())
            }
            ArgType::String | ArgType::WideString => self.string_value(arguments)?,
            ArgType::Vector(element, lanes) => {
                let value = |lane| match lane {
                    Lane::Integer(bits) => integer(bits),
                    Lane::Single(value) => Value::F32(value),
                    Lane::Double(value) => Value::F64(value),
                };
                Value::List(
                    (0..lanes)
                        .map(|lane| arguments.lane(index, element, lane).map(value))
                        .collect::<Result<_, _>>()?,
                )
            }
        })
    }

    fn string_value(&self, arguments: &Arguments) -> Result<Value, Error> {
        let Some(string) = arguments.string(self.conversion.argument, self.string_ordinal)? else {
            return Ok(Value::Null);
        };
        let precision = self.field(arguments)?.precision;
        let mut bytes = Vec::new();
        if self.conversion.arg_type == ArgType::WideString {
            text::each_wide(string, precision, |character| {
                bytes.extend_from_slice(character);
                Ok(())
            })?;
        } else {
            bytes.extend(string.iter().take(precision.unwrap_or(usize::MAX)));
        }
        Ok(Value::Text(bytes))
    }
}
