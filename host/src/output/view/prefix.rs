//! Starts each line with who printed it, and where.

use std::io::{self, Write};

use super::{Call, Sink, forward};

/// Takes whole lines.
pub struct Prefix {
    next: Box<dyn Sink>,
    line: Vec<u8>,
}

impl Prefix {
    pub fn new(next: Box<dyn Sink>) -> Prefix {
        Prefix {
            next,
            line: Vec::new(),
        }
    }
}

impl Sink for Prefix {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        self.line.clear();
        match call.site {
            Some(site) => write!(
                self.line,
                "[{} {}:{}] ",
                call.origin,
                site.file(),
                site.line()
            )?,
            None => write!(self.line, "[{}] ", call.origin)?,
        }
        self.line.extend_from_slice(call.text);
        if !call.text.ends_with(b"\n") {
            self.line.push(b'\n');
        }
        self.next.write(&Call {
            text: &self.line,
            ..*call
        })
    }

    forward!(flush, report, finish);
}
