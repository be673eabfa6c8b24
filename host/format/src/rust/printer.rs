//! Prints one placeholder's value: its nesting, its text and its padding.

use std::fmt::{self, Write};

use wavelibc_wire::rust_format::{Align, Options, Style};
use wavelibc_wire::value::Tag;

use super::reader::{Group, GroupKind, Node, Reader};
use crate::Error;
use crate::writer::Writer;

const INDENT: usize = 4;

/// As in `std`, the options apply to every scalar inside the value.
pub(super) struct Printer<'a, 'out> {
    pub(super) writer: &'a mut Writer<'out>,
    pub(super) options: Options,
    pub(super) width: Option<usize>,
    pub(super) precision: Option<usize>,
    /// How many values this one lies in, and how many of those indent it.
    pub(super) depth: usize,
    pub(super) indents: usize,
}

impl Printer<'_, '_> {
    pub(super) fn value(&mut self, reader: &mut Reader, known: Option<Tag>) -> Result<(), Error> {
        let display = self.options.style == Style::Display;
        match reader.node(known, self.depth)? {
            Node::Integer(integer) => self.integer(integer),
            Node::F16(bits) => self.half(bits),
            Node::F32(value) => self.float(value.into(), value.abs()),
            Node::F64(value) => self.float(value, value.abs()),
            Node::Pointer(address) => self.pointer(address),
            Node::Bool(value) => self.text(if value { "true" } else { "false" }),
            Node::Char(value) if display => self.text(value.encode_utf8(&mut [0; 4])),
            Node::Str(text) if display => self.text(text),
            Node::Char(value) => self.quoted(&value),
            Node::Str(text) => self.quoted(&text),
            Node::CStr(text) => self.quoted(&text),
            Node::Text(text) => self.verbatim(text),
            Node::Duration(duration) => self.duration(duration),
            Node::Complex => self.complex(reader)?,
            Node::Plain => self.plain(reader)?,
            Node::Group(group) => self.group(reader, &group)?,
        }
        self.writer.checkpoint()
    }

    fn text(&mut self, text: &str) {
        let end = self
            .precision
            .and_then(|chars| text.char_indices().nth(chars));
        let text = end.map_or(text, |(end, _)| &text[..end]);
        let (before, after) = self.padding(
            text.chars().take(self.width.unwrap_or(0)).count(),
            Align::Left,
        );
        self.pad(before);
        self.writer.bytes(text.as_bytes());
        self.pad(after);
    }

    /// Within `{:#?}`, `std` indents each line of a field's text.
    fn verbatim(&mut self, text: &str) {
        if self.indents == 0 || !self.options.alternate {
            return self.writer.bytes(text.as_bytes());
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.new_line();
            }
            self.writer.bytes(line.as_bytes());
        }
    }

    fn plain(&mut self, reader: &mut Reader) -> Result<(), Error> {
        Printer {
            writer: self.writer,
            options: Options {
                fill: ' ',
                align: None,
                plus: false,
                alternate: false,
                zero: false,
                style: Style::Display,
            },
            width: None,
            depth: self.depth + 1,
            ..*self
        }
        .value(reader, None)
    }

    /// `std` pads neither a quoted string nor a quoted character.
    fn quoted(&mut self, text: &dyn fmt::Debug) {
        // Writing to a `Printer` cannot fail.
        let _ = write!(self, "{text:?}");
    }

    /// How many fill characters go before and after a value of `len` characters.
    pub(super) fn padding(&self, len: usize, default: Align) -> (usize, usize) {
        let padding = self.width.unwrap_or(0).saturating_sub(len);
        let before = match self.options.align.unwrap_or(default) {
            Align::Left => 0,
            Align::Center => padding / 2,
            Align::Right => padding,
        };
        (before, padding - before)
    }

    pub(super) fn pad(&mut self, count: usize) {
        match self.options.fill {
            '\n' if self.options.alternate => (0..count).for_each(|_| self.new_line()),
            fill if fill.is_ascii() => self.writer.fill(fill as u8, count),
            fill => self
                .writer
                .repeat(fill.encode_utf8(&mut [0; 4]).as_bytes(), count),
        }
    }

    fn new_line(&mut self) {
        self.writer.bytes(b"\n");
        self.writer.fill(b' ', INDENT * self.indents);
    }

    fn group(&mut self, reader: &mut Reader, group: &Group) -> Result<(), Error> {
        let pretty = self.options.alternate;
        let (name, field_names, open, close) = match group.kind {
            GroupKind::Joined => {
                self.depth += 1;
                (0..group.len).try_for_each(|_| self.value(reader, None))?;
                self.depth -= 1;
                return Ok(());
            }
            GroupKind::Tuple if group.len == 0 => {
                self.text("()");
                return Ok(());
            }
            GroupKind::Named { name, .. } if group.len == 0 => (name, &[][..], "", ""),
            GroupKind::List => ("", &[][..], "[", "]"),
            GroupKind::Tuple if group.len == 1 && !pretty => ("", &[][..], "(", ",)"),
            GroupKind::Tuple => ("", &[][..], "(", ")"),
            GroupKind::Named {
                name,
                field_names: [],
            } => (name, &[][..], "(", ")"),
            GroupKind::Named { name, field_names } if pretty => (name, field_names, " {", "}"),
            GroupKind::Named { name, field_names } => (name, field_names, " { ", " }"),
        };
        self.writer.bytes(name.as_bytes());
        self.writer.bytes(open.as_bytes());
        (self.depth, self.indents) = (self.depth + 1, self.indents + 1);
        for i in 0..group.len {
            if pretty {
                self.new_line();
            } else if i > 0 {
                self.writer.bytes(b", ");
            }
            if let Some(name) = field_names.get(i) {
                self.writer.bytes(name.as_bytes());
                self.writer.bytes(b": ");
            }
            self.value(reader, group.element)?;
            if pretty {
                self.writer.bytes(b",");
            }
        }
        (self.depth, self.indents) = (self.depth - 1, self.indents - 1);
        if pretty && group.len > 0 {
            self.new_line();
        }
        self.writer.bytes(close.as_bytes());
        Ok(())
    }
}

impl Write for Printer<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.writer.bytes(text.as_bytes());
        Ok(())
    }
}
