//! Writes to the process's standard output and standard error, between the host program's own lines.

use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::signals::without_signals;
use crate::output::Stream;

/// How long a write waits for the host program to let go of std's lock.
const PATIENCE: Duration = Duration::from_millis(100);

static HOLDERS: [LazyLock<Mutex<Holder>>; 2] = [
    LazyLock::new(|| Holder::start(|| io::stdout().lock())),
    LazyLock::new(|| Holder::start(|| io::stderr().lock())),
];

/// A thread that holds std's lock during our writes. The lock's owner may be waiting for the very
/// launch that wants to write, and std has no way to only try for it.
struct Holder {
    /// Each request lasts until the other end of its channel is dropped.
    requests: Sender<Receiver<()>>,
    has_locked: Receiver<()>,
    /// The last request is still waiting, so text is written without the lock.
    is_late: bool,
}

impl Holder {
    fn start<Lock: Write + AsRawFd + 'static>(take_lock: fn() -> Lock) -> Mutex<Holder> {
        let ((requests, asked), (locked, has_locked)) =
            (mpsc::channel::<Receiver<()>>(), mpsc::channel());
        let serve = move || {
            for request in asked {
                let mut lock = take_lock();
                // If the stream has failed, our own write says so.
                _ = retry(lock.as_raw_fd(), || lock.flush());
                _ = (locked.send(()), request.recv());
            }
        };
        // With no thread, each request fails at once.
        _ = without_signals(|| {
            thread::Builder::new()
                .name("wavelibc-lock".into())
                .spawn(serve)
        });
        Mutex::new(Holder {
            requests,
            has_locked,
            is_late: false,
        })
    }

    /// The lock is held until the result is dropped, if it could be had in time.
    fn ask(&mut self) -> Sender<()> {
        let (guard, request) = mpsc::channel();
        if !self.is_late || self.has_locked.try_recv().is_ok() {
            _ = self.requests.send(request);
            self.is_late = self.has_locked.recv_timeout(PATIENCE).is_err();
        }
        guard
    }
}

/// One of wavelibc's own messages, as it is shown.
pub(crate) fn line(message: &str) -> String {
    format!("wavelibc: {message}\n")
}

/// Writes one of wavelibc's own messages to standard error.
pub(crate) fn report(message: &str) -> io::Result<()> {
    write_whole(Stream::Stderr, [line(message).as_bytes(), &[]])
}

/// Goes round std's line buffer, which would split the text.
pub(crate) fn write_whole(stream: Stream, parts: [&[u8]; 2]) -> io::Result<()> {
    let mut holder = HOLDERS[stream as usize].lock();
    let _lock = holder.ask();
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
pub(crate) struct Turn;

static TAKEN: Mutex<bool> = Mutex::new(false);
static FREED: Condvar = Condvar::new();

impl Turn {
    pub(crate) fn wait() -> Turn {
        let mut taken = TAKEN.lock();
        FREED.wait_while(&mut taken, |taken| *taken);
        *taken = true;
        Turn
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *TAKEN.lock() = false;
        FREED.notify_one();
    }
}
