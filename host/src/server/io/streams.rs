//! Finds the stream that a handle names, and sends a call's text to it.

use std::fs::File;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, mem};

use wavelibc_format::{Error, Out};
use wavelibc_wire::call::errno;
use wavelibc_wire::stream::{STDERR, STDIN, STDOUT};

use super::console::Console;
use super::files::Files;
use super::reader::Indicators;
use super::stdin::Stdin;
use super::windows::Windows;
use crate::output::{Call, Stream};
use crate::server::print::rendered::Rendered;

pub(crate) struct Streams {
    pub(crate) console: Console,
    pub(crate) files: Files,
    pub(crate) stdin: Stdin,
    pub(crate) windows: Windows,
    /// What has become of standard input, output and error.
    standard: [Standard; 3],
    /// The text of the call in hand.
    text: Vec<u8>,
    /// Kept for its allocations.
    pub(crate) rendered: Rendered,
    /// The stream with unflushed text of C calls that did not wait.
    unanswered: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Standard {
    #[default]
    Own,
    /// Until the launch ends.
    Closed,
    /// `freopen` has put a file in its place, under the same handle.
    Replaced,
}

/// An open stream.
#[derive(Clone, Copy)]
pub(crate) enum Open {
    Stdin,
    Standard(Stream),
    File(u32),
}

/// One that takes text.
#[derive(Clone, Copy)]
pub(crate) enum Destination {
    Standard(Stream),
    File(u32),
}

impl Streams {
    pub(crate) fn new(console: Console, files: Files, stdin: Stdin) -> Self {
        Self {
            console,
            files,
            stdin,
            windows: Windows::default(),
            standard: Default::default(),
            text: Vec::new(),
            rendered: Rendered::default(),
            unanswered: None,
        }
    }

    fn standard(&mut self, handle: u32) -> Option<&mut Standard> {
        self.standard.get_mut(handle.wrapping_sub(STDIN) as usize)
    }

    /// The stream with this handle, if it is open.
    #[inline]
    pub(crate) fn open(&mut self, handle: u32) -> Option<Open> {
        match (self.standard(handle), handle) {
            (Some(Standard::Own), STDOUT) => Some(Open::Standard(Stream::Stdout)),
            (Some(Standard::Own), STDERR) => Some(Open::Standard(Stream::Stderr)),
            (Some(Standard::Own), _) => Some(Open::Stdin),
            _ => self.files.get(handle).map(|_| Open::File(handle)),
        }
    }

    /// The stream with this handle, if it is open for writing.
    #[inline]
    pub(crate) fn find(&mut self, handle: u32) -> Option<Destination> {
        match self.open(handle)? {
            Open::Standard(stream) => Some(Destination::Standard(stream)),
            Open::File(_) if self.files.get(handle)?.mode.writes() => {
                Some(Destination::File(handle))
            }
            _ => None,
        }
    }

    /// The system's file behind an open stream. The console has none.
    pub(crate) fn system_file(&mut self, handle: u32) -> Option<&File> {
        match self.open(handle)? {
            Open::Stdin => self.stdin.file(),
            Open::Standard(_) => None,
            Open::File(_) => Some(&self.files.get(handle)?.file),
        }
    }

    /// Refuses a call whose stream is not open, or not for what it would `do`.
    pub(crate) fn refuse_handle(&mut self, handle: u32, verb: &str) {
        let Some(open) = self.open(handle) else {
            return (self.console)
                .refuse("a call named a stream that is closed, null or made up".into());
        };
        if let Some(indicators) = self.indicators(open) {
            indicators.failed.store(true, Relaxed);
        }
        (self.console).refuse(format!(
            "a call tried to {verb} a stream that is not open for that"
        ));
    }

    pub(crate) fn indicators(&mut self, open: Open) -> Option<&Indicators> {
        match open {
            Open::Stdin => Some(self.stdin.indicators()),
            Open::Standard(_) => None,
            Open::File(handle) => Some(&self.files.get(handle)?.indicators),
        }
    }

    /// Moves a stream on by what `getc` has taken from its window, given the count in a call on `handle`.
    pub(crate) fn settle(&mut self, handle: u32, count: u32) {
        let Some((owner, len)) = self.windows.settle(handle, count) else {
            return;
        };
        match self.files.get(owner) {
            Some(file) => file.skip(len),
            None => self.stdin.skip(len),
        }
    }

    /// A file has been opened under `handle`.
    pub(crate) fn replace(&mut self, handle: u32) {
        self.standard(handle)
            .into_iter()
            .for_each(|standard| *standard = Standard::Replaced);
    }

    /// Flushes, and opens the standard streams that the kernel has closed.
    pub(crate) fn end_launch(&mut self) {
        self.flush();
        self.stdin.end_launch();
        let closed = self
            .standard
            .iter_mut()
            .filter(|standard| **standard == Standard::Closed);
        closed.for_each(|standard| *standard = Standard::Own);
    }

    /// Comes before a write for which no wave waits. Two streams may lead to one file, so a C call's
    /// text must be out before another stream gets any.
    #[inline]
    pub(crate) fn begin_write(&mut self, handle: u32, is_c_call: bool) {
        if self.unanswered != Some(handle) {
            self.flush_unanswered();
            self.unanswered = is_c_call.then_some(handle);
        }
    }

    /// Flushes if a C call has not waited for that, and says whether one had not.
    #[inline]
    pub(crate) fn flush_unanswered(&mut self) -> bool {
        let any = self.unanswered.is_some();
        if any {
            self.flush();
        }
        any
    }

    /// Writes the text that `render` makes as `call`'s, in pieces if it is huge. `Ok(None)` if the
    /// stream has failed.
    pub(crate) fn print(
        &mut self,
        destination: Destination,
        call: Call,
        render: impl FnOnce(&mut dyn Out) -> Result<usize, Error>,
    ) -> Result<Option<usize>, Error> {
        let mut pieces = Pieces {
            text: mem::take(&mut self.text),
            streams: self,
            destination,
            call,
        };
        let result = render(&mut pieces).map(|len| pieces.send(1).then_some(len));
        pieces.text.clear();
        self.text = pieces.text;
        result
    }

    /// Whether the text of several calls may be sent as one.
    pub(crate) fn takes_batches(&self, destination: Destination) -> bool {
        self.console.wants_only_text || matches!(destination, Destination::File(_))
    }

    /// Writes text that ends `calls` calls, and says whether that worked. Once a piece has failed, so
    /// does the rest of its call.
    #[inline]
    pub(crate) fn send(&mut self, destination: Destination, call: Call, calls: u64) -> bool {
        let (console, more) = (&mut self.console, calls == 0);
        match destination {
            Destination::Standard(stream) => console.write(
                &Call {
                    stream,
                    more,
                    ..call
                },
                calls,
            ),
            Destination::File(handle) => self.files.write(handle, call.text, calls, console),
        }
    }

    /// Flushes every stream, and says whether the standard ones still work.
    pub(crate) fn flush(&mut self) -> bool {
        self.unanswered = None;
        self.files.flush(&mut self.console);
        self.console.flush()
    }

    /// The error number, if the stream has lost text since `clearerr`.
    pub(crate) fn loss(&mut self, handle: u32) -> Option<u32> {
        match self.open(handle)? {
            Open::Stdin => None,
            Open::Standard(stream) => self.console.loss(stream),
            Open::File(_) => self.files.get(handle)?.loss,
        }
    }

    /// The same, for any stream.
    pub(crate) fn any_loss(&mut self) -> Option<u32> {
        (self.loss(STDOUT).or(self.loss(STDERR))).or(self.files.any_loss())
    }

    /// A call's text is beyond a limit, so its stream has lost it.
    #[cold]
    pub(crate) fn lose(&mut self, handle: u32, why: &str) {
        let loss = match self.find(handle) {
            Some(Destination::Standard(stream)) => &mut self.console.losses[stream as usize],
            Some(Destination::File(_)) => &mut self.files.get(handle).expect("it is open").loss,
            None => return,
        };
        *loss = Some(errno::EMSGSIZE);
        self.console.note_error(&io::Error::other(why));
    }

    pub(crate) fn clear_error(&mut self, open: Open) {
        if let Some(Indicators { ended, failed }) = self.indicators(open) {
            ended.store(false, Relaxed);
            failed.store(false, Relaxed);
        }
        match open {
            Open::Stdin => {}
            Open::Standard(stream) => self.console.forgive(stream),
            Open::File(handle) => {
                (self.files.get(handle).into_iter()).for_each(|file| file.loss = None)
            }
        }
    }

    /// Closes a stream, and gives the error number if any of its text was lost.
    pub(crate) fn close(&mut self, handle: u32, open: Open) -> Option<u32> {
        self.forget(handle);
        match open {
            Open::Stdin => None,
            Open::Standard(stream) => {
                self.console.flush();
                self.console.loss(stream)
            }
            Open::File(handle) => self.files.close(handle, &mut self.console),
        }
    }

    /// The stream is about to be closed.
    pub(crate) fn forget(&mut self, handle: u32) {
        self.windows.forget(handle);
        (self.standard(handle).into_iter()).for_each(|standard| *standard = Standard::Closed);
    }
}

/// One call on its way out, in several pieces if it is huge.
struct Pieces<'a, 'call> {
    streams: &'a mut Streams,
    destination: Destination,
    call: Call<'call>,
    text: Vec<u8>,
}

impl Pieces<'_, '_> {
    fn send(&mut self, calls: u64) -> bool {
        let text = &self.text;
        (self.streams).send(self.destination, Call { text, ..self.call }, calls)
    }
}

impl Out for Pieces<'_, '_> {
    #[inline]
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.text
    }

    fn spill(&mut self) {
        self.send(0);
        self.text.clear();
    }
}
