//! Sinks made from a writer or a closure.

use std::io::{self, BufWriter, Write};

use super::{BATCH, Call, Sink};

/// Writes the text of both streams to any [`Write`], buffered.
///
/// wavelibc's own messages go to standard error, so the writer gets the kernel's bytes alone.
#[derive(Debug)]
pub struct Writer<W: Write>(BufWriter<W>);

impl<W: Write + Send> Writer<W> {
    /// Takes a file, a socket or any other writer.
    pub fn new(writer: W) -> Writer<W> {
        Writer(BufWriter::with_capacity(BATCH, writer))
    }
}

impl<W: Write + Send> Sink for Writer<W> {
    fn wants_only_text(&self) -> bool {
        true
    }

    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        self.0.write_all(call.text)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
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
