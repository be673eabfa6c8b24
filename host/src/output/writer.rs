//! Sinks made from a writer or a closure.

use std::io::{self, Write};

use super::{BATCH, Call, Sink};

/// Writes the text of both streams to any [`Write`], buffered.
///
/// wavelibc's own messages go to standard error, so the writer gets the kernel's bytes alone.
#[derive(Debug)]
pub struct Writer<W: Write> {
    writer: W,
    pending: Vec<u8>,
}

impl<W: Write + Send> Writer<W> {
    /// Takes a file, a socket or any other writer.
    pub fn new(writer: W) -> Writer<W> {
        let pending = Vec::new();
        Writer { writer, pending }
    }
}

impl<W: Write> Writer<W> {
    /// Unlike a `BufWriter` it forgets text that has failed, which the server counts as dropped.
    fn send(&mut self) -> io::Result<()> {
        let mut text = std::mem::take(&mut self.pending);
        self.writer.write_all(&text)?;
        text.clear();
        self.pending = text;
        Ok(())
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        // Whoever cares about errors has flushed already.
        _ = self.send();
    }
}

impl<W: Write + Send> Sink for Writer<W> {
    fn wants_only_text(&self) -> bool {
        true
    }

    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        self.pending.extend_from_slice(call.text);
        match self.pending.len() < BATCH {
            true => Ok(()),
            false => self.send(),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send().and_then(|()| self.writer.flush())
    }
}

/// Hands each call, with its thread, call site, stream and text, to a closure.
#[derive(Debug)]
pub struct Callback<F> {
    receive: F,
    arguments: bool,
}

impl<F: FnMut(&Call<'_>) + Send> Callback<F> {
    /// The closure runs on the serving thread.
    pub fn new(receive: F) -> Callback<F> {
        Callback {
            receive,
            arguments: false,
        }
    }

    /// Also fills in [`Call::arguments`].
    #[must_use]
    pub fn with_arguments(mut self) -> Callback<F> {
        self.arguments = true;
        self
    }
}

impl<F: FnMut(&Call<'_>) + Send> Sink for Callback<F> {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        (self.receive)(call);
        Ok(())
    }

    fn wants_arguments(&self) -> bool {
        self.arguments
    }
}
