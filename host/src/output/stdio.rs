//! The sink for the process's own standard streams.

use std::io::{self, IsTerminal};

use super::{BATCH, Call, Sink, Stream};
use crate::process::stdout::{Turn, line, write_whole};

/// Writes to the process's standard output and standard error.
///
/// The two streams keep their order, and no other server's text lands inside a call. A stream that
/// fails does not stop the other: its error comes from the next [`flush`](Sink::flush).
#[derive(Debug, Default)]
pub struct Stdio {
    pending: Vec<u8>,
    stream: Stream,
    /// Kept between the pieces of a huge call.
    turn: Option<Turn>,
    within_call: bool,
    /// The streams that have failed since the last flush. They get no text until it.
    failed: Option<FailedStreams>,
}

/// An error that spares the other stream.
#[derive(Debug, thiserror::Error)]
#[error("{first}")]
pub(crate) struct FailedStreams {
    streams: [bool; 2],
    first: io::Error,
}

impl FailedStreams {
    /// The streams that a sink's error concerns.
    pub(crate) fn of(error: &io::Error) -> [bool; 2] {
        let ours = error
            .get_ref()
            .and_then(|inner| inner.downcast_ref::<Self>());
        ours.map_or([true; 2], |ours| ours.streams)
    }

    /// The same error, for both streams.
    pub(crate) fn widen(error: io::Error) -> io::Error {
        error
            .downcast::<Self>()
            .map_or_else(|other| other, |ours| ours.first)
    }
}

impl Stdio {
    /// A sink with nothing buffered.
    pub fn new() -> Stdio {
        Stdio::default()
    }

    fn send(&mut self, last: &[u8]) {
        let (turn, index) = (self.turn.take(), self.stream as usize);
        if !self
            .failed
            .as_ref()
            .is_some_and(|failed| failed.streams[index])
        {
            let turn = turn.unwrap_or_else(Turn::wait);
            match write_whole(self.stream, [&self.pending, last]) {
                Ok(()) => self.turn = self.within_call.then_some(turn),
                Err(first) => {
                    let streams = [false; 2];
                    let failed = self.failed.get_or_insert(FailedStreams { streams, first });
                    failed.streams[index] = true;
                }
            }
        }
        self.pending.clear();
    }

    fn send_pending(&mut self) {
        // The rest of a huge call may never come, and other servers must not wait for it.
        self.within_call = false;
        match self.pending.is_empty() {
            true => self.turn = None,
            false => self.send(&[]),
        }
    }
}

impl Sink for Stdio {
    fn wants_only_text(&self) -> bool {
        true
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Stdout => io::stdout().is_terminal(),
            Stream::Stderr => io::stderr().is_terminal(),
        }
    }

    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        if call.stream != self.stream {
            self.send_pending();
            self.stream = call.stream;
        }
        self.within_call = call.more;
        if self.turn.is_some() || self.pending.len() + call.text.len() > BATCH {
            self.send(call.text);
        } else {
            self.pending.extend_from_slice(call.text);
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send_pending();
        let error = |failed: FailedStreams| io::Error::new(failed.first.kind(), failed);
        self.failed.take().map(error).map_or(Ok(()), Err)
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        self.send_pending();
        self.stream = Stream::Stderr;
        self.send(line(message).as_bytes());
        Ok(())
    }
}

impl Drop for Stdio {
    fn drop(&mut self) {
        // Whoever cares about errors has flushed already.
        self.send_pending();
    }
}
