//! The sinks of a program that is not Rust's.

use std::ffi::{c_char, c_int, c_void};
use std::io;

use wavelibc_host::output::{Call, Sink, Stdio, Stream};

/// Takes its data, a stream and some text.
pub type Callback = unsafe extern "C" fn(*mut c_void, c_int, *const c_char, usize) -> c_int;

const MESSAGE: c_int = 0;

/// Calls a function of the user's.
pub struct Calling(Callback, *mut c_void);

// SAFETY: the C API says that the callback runs on any thread.
unsafe impl Send for Calling {}

impl Calling {
    /// # Safety
    /// The function can be called with `data` for as long as the sink lasts.
    pub unsafe fn new(callback: Callback, data: *mut c_void) -> Self {
        Self(callback, data)
    }

    fn pass(&mut self, stream: c_int, text: &[u8]) -> io::Result<()> {
        // SAFETY: `new`'s promise, and the text outlives the call.
        match unsafe { (self.0)(self.1, stream, text.as_ptr().cast(), text.len()) } {
            0 => Ok(()),
            result => Err(io::Error::other(format!("the callback returned {result}"))),
        }
    }
}

impl Sink for Calling {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        let descriptor = match call.stream {
            Stream::Stdout => libc::STDOUT_FILENO,
            Stream::Stderr => libc::STDERR_FILENO,
        };
        self.pass(descriptor, call.text)
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        self.pass(MESSAGE, message.as_bytes())
    }

    fn wants_only_text(&self) -> bool {
        true
    }
}

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    fn ftrylockfile(stream: *mut libc::FILE) -> c_int;
    fn funlockfile(stream: *mut libc::FILE);
}

/// The process's streams, after what C's `stdout` holds.
#[derive(Default)]
pub struct AfterC {
    stdio: Stdio,
    is_flushed: bool,
}

impl Sink for AfterC {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        // SAFETY: C's `stdout` is always there. A thread that holds it may be waiting for the kernel.
        unsafe {
            if !self.is_flushed && ftrylockfile(stdout) == 0 {
                libc::fflush(stdout);
                funlockfile(stdout);
            }
        }
        self.is_flushed = true;
        self.stdio.write(call)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.is_flushed = false;
        self.stdio.flush()
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        self.stdio.report(message)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.stdio.finish()
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.stdio.is_terminal(stream)
    }

    fn wants_only_text(&self) -> bool {
        true
    }
}
