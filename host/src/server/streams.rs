//! Sends a call's text to the stream that its handle names.

use wavelibc_format::{Error, Out};
use wavelibc_wire::record::stream::{STDERR, STDOUT};

use super::console::Console;
use super::files::Files;
use crate::output::{Call, Stream};

pub(super) struct Streams {
    pub(super) console: Console,
    pub(super) files: Files,
    /// Whether the kernel has closed standard output, and standard error, in this launch.
    pub(super) closed: [bool; 2],
    /// The text in hand.
    pub(super) text: Vec<u8>,
}

/// An open stream.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    Standard(Stream),
    File(u32),
}

impl Streams {
    pub(super) fn new(console: Console, files: Files) -> Self {
        Self {
            console,
            files,
            closed: [false; 2],
            text: Vec::new(),
        }
    }

    /// The stream with this handle, if it is open.
    #[inline]
    pub(super) fn find(&mut self, handle: u32) -> Option<Destination> {
        let stream = match handle {
            STDOUT => Stream::Stdout,
            STDERR => Stream::Stderr,
            _ => return self.files.get(handle).map(|_| Destination::File(handle)),
        };
        (!self.closed[stream as usize]).then_some(Destination::Standard(stream))
    }

    /// As [`Self::find`], but refuses the call if the stream is not open.
    pub(super) fn expect(&mut self, handle: u32) -> Option<Destination> {
        let found = self.find(handle);
        if found.is_none() {
            self.refuse_handle();
        }
        found
    }

    pub(super) fn refuse_handle(&mut self) {
        self.console
            .refuse("a call named a stream that is closed, null or made up".into());
    }

    /// Writes the text that `render` makes as `call`'s. `Ok(None)` if the stream has failed.
    pub(super) fn print(
        &mut self,
        destination: Destination,
        call: Call,
        render: impl FnOnce(&mut dyn Out) -> Result<usize, Error>,
    ) -> Result<Option<usize>, Error> {
        self.text.clear();
        let len = self.render(destination, &|| call, render)?;
        Ok(self.send(destination, call, 1).then_some(len))
    }

    /// Appends a call's text to [`Self::text`]. If it is huge, all but its end is sent at once.
    #[inline(always)]
    pub(super) fn render<'call>(
        &mut self,
        destination: Destination,
        call: &dyn Fn() -> Call<'call>,
        render: impl FnOnce(&mut dyn Out) -> Result<usize, Error>,
    ) -> Result<usize, Error> {
        render(&mut Pieces {
            streams: self,
            destination,
            call,
        })
    }

    /// Whether the text of several calls may be sent as one.
    pub(super) fn takes_batches(&self, destination: Destination) -> bool {
        self.console.wants_only_text || matches!(destination, Destination::File(_))
    }

    /// Writes [`Self::text`], which ends `calls` calls, and says whether that worked. Once a piece
    /// has failed, so does the rest of its call.
    pub(super) fn send(&mut self, destination: Destination, call: Call, calls: u64) -> bool {
        let Self {
            console,
            files,
            text,
            ..
        } = self;
        match destination {
            Destination::Standard(stream) => console.write(
                &Call {
                    stream,
                    text,
                    more: calls == 0,
                    ..call
                },
                calls,
            ),
            Destination::File(handle) => files.write(handle, text, calls, console),
        }
    }

    /// Flushes every stream, and says whether that worked.
    pub(super) fn flush(&mut self) -> bool {
        self.files.flush(&mut self.console) & self.console.flush()
    }

    /// C's error indicator.
    pub(super) fn has_failed(&mut self, destination: Destination) -> bool {
        match destination {
            Destination::Standard(stream) => !self.console.is_working(stream),
            Destination::File(handle) => self.files.get(handle).is_some_and(|file| file.failed),
        }
    }

    pub(super) fn clear_error(&mut self, destination: Destination) {
        match destination {
            Destination::Standard(stream) => self.console.forgive(stream),
            Destination::File(handle) => {
                if let Some(file) = self.files.get(handle) {
                    file.failed = false;
                }
            }
        }
    }

    /// Closes a stream, and says whether all of its text was written.
    pub(super) fn close(&mut self, destination: Destination) -> bool {
        match destination {
            Destination::Standard(stream) => {
                self.closed[stream as usize] = true;
                self.console.flush();
                self.console.is_working(stream)
            }
            Destination::File(handle) => self.files.close(handle, &mut self.console),
        }
    }
}

/// One call on its way out, in several pieces if it is huge.
struct Pieces<'a, 'call> {
    streams: &'a mut Streams,
    destination: Destination,
    call: &'a dyn Fn() -> Call<'call>,
}

impl Out for Pieces<'_, '_> {
    #[inline]
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.streams.text
    }

    fn spill(&mut self) {
        self.streams.send(self.destination, (self.call)(), 0);
        self.streams.text.clear();
    }
}
