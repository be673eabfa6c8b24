//! Where a kernel's text goes.
//!
//! The server hands each call to a [`Sink`]: [`Stdio`] by default, or a [`Writer`], a [`Capture`],
//! a [`Callback`] or one of your own. A [`View`] in front of it filters, sorts and labels.

mod capture;
mod stdio;
#[cfg(test)]
mod tests;
mod view;
mod writer;

use std::cmp::Ordering;
use std::{fmt, io};

pub use capture::Capture;
pub(crate) use stdio::FailedStreams;
pub use stdio::Stdio;
pub use view::{Selection, View};
pub use wavelibc_format::{Site, Value};
pub use writer::{Callback, Writer};

/// Which of the standard streams a call wrote to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stream {
    /// Standard output.
    #[default]
    Stdout,
    /// Standard error.
    Stderr,
}

/// The thread that made a call. Origins sort by workgroup, then thread, with x changing fastest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The workgroup's x, y and z in the grid.
    pub block: [u32; 3],
    /// The thread's x, y and z in its workgroup.
    pub thread: [u32; 3],
}

impl Ord for Origin {
    fn cmp(&self, other: &Origin) -> Ordering {
        let key = |Origin {
                       block: b,
                       thread: t,
                   }: &Origin| [b[2], b[1], b[0], t[2], t[1], t[0]];
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Origin {
    fn partial_cmp(&self, other: &Origin) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As in `block 2,0,0 thread 31,1,0`.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([bx, by, bz], [tx, ty, tz]) = (self.block, self.thread);
        write!(f, "block {bx},{by},{bz} thread {tx},{ty},{tz}")
    }
}

/// What one thread printed with one call.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The stream that it wrote to.
    pub stream: Stream,
    /// The thread.
    pub origin: Origin,
    /// A macro's format and source line. The C functions have none.
    pub site: Option<&'a Site>,
    /// The run-time format of a call to `printf` or its kin.
    pub format: Option<&'a [u8]>,
    /// The text. It need not be UTF-8, nor end a line.
    pub text: &'a [u8],
    /// The call is too large to hold at once, and goes on in the next `Call`.
    pub more: bool,
    /// The typed arguments, if the sink [wants them](Sink::wants_arguments).
    pub arguments: Option<&'a [Value]>,
}

impl<'a> Call<'a> {
    /// A whole call with no site, format or arguments.
    #[inline]
    pub fn new(stream: Stream, origin: Origin, text: &'a [u8]) -> Call<'a> {
        Call {
            stream,
            origin,
            site: None,
            format: None,
            text,
            more: false,
            arguments: None,
        }
    }
}

/// Receives a kernel's output, on the serving thread.
///
/// A slow sink slows the kernel. After an error or a panic the kernel's prints fail and it goes on.
/// A sink must not call the GPU runtime, which may be waiting for the kernel.
pub trait Sink: Send {
    /// Takes one call. Millions may come in a second, so buffer them.
    fn write(&mut self, call: &Call<'_>) -> io::Result<()>;

    /// Passes on what is buffered: nothing more is waiting, or the kernel asked.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Takes one of wavelibc's own messages, such as a panic report, without a line end. By
    /// default it goes to the process's standard error.
    fn report(&mut self, message: &str) -> io::Result<()> {
        // A panic's report must not be lost with a stream that has failed.
        let flushed = self.flush();
        crate::process::stdout::report(message).and(flushed)
    }

    /// A launch has ended: releases whatever was held back, and flushes.
    fn finish(&mut self) -> io::Result<()> {
        self.flush()
    }

    /// Whether the sink looks only at a call's stream and text. One [`Call`] may then carry the
    /// text of several, which is faster.
    fn wants_only_text(&self) -> bool {
        false
    }

    /// What C's `isatty` says of the stream.
    fn is_terminal(&self, _stream: Stream) -> bool {
        false
    }

    /// Whether to fill in [`Call::arguments`], which takes time.
    fn wants_arguments(&self) -> bool {
        false
    }
}

impl<S: Sink + ?Sized> Sink for Box<S> {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        (**self).write(call)
    }

    fn flush(&mut self) -> io::Result<()> {
        (**self).flush()
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        (**self).report(message)
    }

    fn finish(&mut self) -> io::Result<()> {
        (**self).finish()
    }

    fn wants_only_text(&self) -> bool {
        (**self).wants_only_text()
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        (**self).is_terminal(stream)
    }

    fn wants_arguments(&self) -> bool {
        (**self).wants_arguments()
    }
}

/// How much a sink gathers before it writes: one pipe buffer.
const BATCH: usize = 64 << 10;
