//! JSON Lines: one object per call.

use std::io::{self, Write};

use super::{Call, Sink, forward};
use crate::output::{FailedStreams, Origin, Stream, Value};

pub struct Json {
    next: Box<dyn Sink>,
    object: Vec<u8>,
    /// The thread whose call is written up to the middle of its text.
    open: Option<Origin>,
    /// Text that is not written yet, since a piece may end within a character.
    text: Vec<u8>,
}

impl Json {
    pub fn new(next: Box<dyn Sink>) -> Json {
        Json {
            next,
            object: Vec::new(),
            open: None,
            text: Vec::new(),
        }
    }

    /// Ends an object whose last piece never came.
    fn close(&mut self) -> io::Result<()> {
        match self.open {
            Some(origin) => self.write(&Call::new(Stream::Stdout, origin, b"")),
            None => Ok(()),
        }
    }
}

impl Sink for Json {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        if self.open.is_some_and(|origin| origin != call.origin) {
            self.close()?;
        }
        let out = &mut self.object;
        out.clear();
        if self.open.is_none() {
            head(out, call)?;
        }
        self.open = call.more.then_some(call.origin);
        self.text.extend_from_slice(call.text);
        let cut = self.text.utf8_chunks().last().filter(|_| call.more);
        let whole = self.text.len() - cut.map_or(0, |chunk| chunk.invalid().len());
        let quote = out.len();
        string(out, &self.text[..whole])?;
        self.text.drain(..whole);
        out.remove(quote);
        out.pop();
        if !call.more {
            out.extend_from_slice(b"\"}\n");
        }
        self.next.write(&Call {
            stream: Stream::Stdout,
            text: out,
            ..*call
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.close()?;
        self.next.finish().map_err(FailedStreams::widen)
    }

    /// Both streams' calls go to standard output, so both fail with it.
    fn flush(&mut self) -> io::Result<()> {
        self.next.flush().map_err(FailedStreams::widen)
    }

    fn wants_arguments(&self) -> bool {
        true
    }

    forward!(report);
}

/// Writes the object as far as the opening quote of its text.
fn head(out: &mut Vec<u8>, call: &Call<'_>) -> io::Result<()> {
    let ([bx, by, bz], [tx, ty, tz]) = (call.origin.block, call.origin.thread);
    let stream = match call.stream {
        Stream::Stdout => "stdout",
        Stream::Stderr => "stderr",
    };
    write!(
        out,
        r#"{{"block":[{bx},{by},{bz}],"thread":[{tx},{ty},{tz}],"stream":"{stream}","file":"#
    )?;
    serde_json::to_writer(&mut *out, &call.site.map(|site| site.file()))?;
    out.extend_from_slice(br#","line":"#);
    serde_json::to_writer(&mut *out, &call.site.map(|site| site.line()))?;
    out.extend_from_slice(br#","format":"#);
    let format = call.site.map(|site| site.format()).or(call.format);
    serde_json::to_writer(&mut *out, &format.map(String::from_utf8_lossy))?;
    out.extend_from_slice(br#","args":"#);
    list(out, *b"[]", call.arguments.unwrap_or_default(), value)?;
    out.extend_from_slice(br#","text":""#);
    Ok(())
}

fn value(out: &mut Vec<u8>, argument: &Value) -> io::Result<()> {
    match argument {
        Value::Signed(number) => write!(out, "{number}"),
        Value::Unsigned(number) => write!(out, "{number}"),
        Value::F32(number) if number.is_finite() => write!(out, "{number:?}"),
        Value::F64(number) if number.is_finite() => write!(out, "{number:?}"),
        // JSON has no such numbers.
        Value::F32(number) => write!(out, "\"{number}\""),
        Value::F64(number) => write!(out, "\"{number}\""),
        Value::Bool(truth) => write!(out, "{truth}"),
        Value::Text(text) => string(out, text),
        Value::Pointer(address) => write!(out, "\"{address:#x}\""),
        Value::List(items) => list(out, *b"[]", items, value),
        Value::Named { name, fields } => named(out, name, fields),
        _ => out.write_all(b"null"),
    }
}

/// As serde writes enums: `"None"`, `{"Some":1}`, `{"Pair":[1,2]}`, `{"Point":{"x":1}}`.
fn named(out: &mut Vec<u8>, name: &str, fields: &[(Option<String>, Value)]) -> io::Result<()> {
    if fields.is_empty() {
        return string(out, name.as_bytes());
    }
    out.push(b'{');
    string(out, name.as_bytes())?;
    out.push(b':');
    match fields {
        [(None, only)] => value(out, only)?,
        [(None, _), ..] => list(out, *b"[]", fields, |out, (_, field)| value(out, field))?,
        _ => list(out, *b"{}", fields, |out, (name, field)| {
            string(out, name.as_deref().unwrap_or_default().as_bytes())?;
            out.push(b':');
            value(out, field)
        })?,
    }
    out.write_all(b"}")
}

fn list<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: &[T],
    write: impl Fn(&mut Vec<u8>, &T) -> io::Result<()>,
) -> io::Result<()> {
    out.push(open);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item)?;
    }
    out.write_all(&[close])
}

fn string(out: &mut Vec<u8>, text: &[u8]) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &String::from_utf8_lossy(text))?)
}
