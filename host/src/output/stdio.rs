//! The sink for the process's own standard streams.

use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::sync::{Condvar, Mutex, PoisonError};

use super::{BATCH, Call, Sink, Stream};

/// Writes to the process's standard output and standard error.
///
/// The two streams keep their order, and no other server's text lands inside a call.
#[derive(Debug, Default)]
pub struct Stdio {
    pending: Vec<u8>,
    stream: Stream,
    /// Kept between the pieces of a huge call.
    turn: Option<Turn>,
    within_call: bool,
}

impl Stdio {
    /// A sink with nothing buffered.
    pub fn new() -> Stdio {
        Stdio::default()
    }

    fn send(&mut self, last: &[u8]) -> io::Result<()> {
        let turn = self.turn.take().unwrap_or_else(Turn::wait);
        let parts = [&self.pending[..], last];
        let result = match self.stream {
            Stream::Stdout => write_whole(io::stdout().lock(), parts),
            Stream::Stderr => write_whole(io::stderr().lock(), parts),
        };
        self.pending.clear();
        self.turn = (self.within_call && result.is_ok()).then_some(turn);
        result
    }
}

impl Sink for Stdio {
    fn wants_only_text(&self) -> bool {
        true
    }

    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        if call.stream != self.stream {
            self.flush()?;
            self.stream = call.stream;
        }
        self.within_call = call.more;
        if self.turn.is_some() || self.pending.len() + call.text.len() > BATCH {
            return self.send(call.text);
        }
        self.pending.extend_from_slice(call.text);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        // The rest of a huge call may never come, and other servers must not wait for it.
        self.within_call = false;
        if self.pending.is_empty() {
            self.turn = None;
            return Ok(());
        }
        self.send(&[])
    }
}

impl Drop for Stdio {
    fn drop(&mut self) {
        // Whoever cares about errors has flushed already.
        let _ = self.flush();
    }
}

pub(super) fn report(message: &str) -> io::Result<()> {
    let line = format!("wavelibc: {message}\n");
    write_whole(io::stderr().lock(), [line.as_bytes(), &[]])
}

/// Goes round std's line buffer, which would split the text, but after what the host left in it.
fn write_whole(mut stream: impl Write + AsRawFd, parts: [&[u8]; 2]) -> io::Result<()> {
    let fd = stream.as_raw_fd();
    retry(fd, || stream.flush())?;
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
fn retry<T>(fd: i32, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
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
