//! The sink for the process's own standard streams.

use std::io::{self, ErrorKind};
use std::sync::{Condvar, Mutex, PoisonError};

use super::{BATCH, Call, Sink, Stream, std_lock};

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

    fn finish(&mut self) -> io::Result<()> {
        let flushed = self.flush();
        std_lock::give_back();
        flushed
    }
}

impl Drop for Stdio {
    fn drop(&mut self) {
        // Whoever cares about errors has flushed already.
        self.send_pending();
    }
}

fn line(message: &str) -> String {
    format!("wavelibc: {message}\n")
}

/// Writes one of wavelibc's own messages to standard error.
pub(crate) fn report(message: &str) -> io::Result<()> {
    write_whole(Stream::Stderr, [line(message).as_bytes(), &[]])
}

/// Goes round std's line buffer, which would split the text.
fn write_whole(stream: Stream, parts: [&[u8]; 2]) -> io::Result<()> {
    let _lock = std_lock::borrow(stream);
    let fd = match stream {
        Stream::Stdout => libc::STDOUT_FILENO,
        Stream::Stderr => libc::STDERR_FILENO,
    };
    for mut rest in parts {
        while !rest.is_empty() {
            let written = retry(fd, || {
                // SAFETY: `rest` is valid for its length.
                let written = unsafe { libc::write(fd, rest.as_ptr().cast(), rest.len()) };
                usize::try_from(written).map_err(|_| io::Error::last_os_error())
            })?;
            if written == 0 {
                return Err(ErrorKind::WriteZero.into());
            }
            rest = &rest[written..];
        }
    }
    Ok(())
}

/// A parent process may have made the stream non-blocking; a slow reader is still no error.
pub(super) fn retry<T>(fd: i32, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                let mut writable = libc::pollfd {
                    fd,
                    events: libc::POLLOUT,
                    revents: 0,
                };
                // SAFETY: the pointer is to one `pollfd`, and the count is one.
                unsafe { libc::poll(&mut writable, 1, -1) };
            }
            result => return result,
        }
    }
}

/// The right to write, which one sink in the process has at a time. Unlike a mutex guard it may
/// move to another thread with its sink.
#[derive(Debug)]
struct Turn;

static TAKEN: Mutex<bool> = Mutex::new(false);
static FREED: Condvar = Condvar::new();

impl Turn {
    fn wait() -> Turn {
        let taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
        let freed = FREED.wait_while(taken, |taken| *taken);
        *freed.unwrap_or_else(PoisonError::into_inner) = true;
        Turn
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *TAKEN.lock().unwrap_or_else(PoisonError::into_inner) = false;
        FREED.notify_one();
    }
}
