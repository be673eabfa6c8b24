//! The sink that keeps output in memory.

use std::io;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::{Call, Sink, Stream};

/// Keeps everything in memory. Clones share it: give one to the server and read another, at any
/// time.
#[derive(Clone, Debug, Default)]
pub struct Capture(Arc<Mutex<Captured>>);

#[derive(Debug, Default)]
struct Captured {
    streams: [Vec<u8>; 2],
    reports: Vec<String>,
}

impl Capture {
    /// An empty capture.
    pub fn new() -> Capture {
        Capture::default()
    }

    /// The kernel's standard output, with U+FFFD for what is not UTF-8.
    pub fn stdout(&self) -> String {
        self.text(Stream::Stdout)
    }

    /// The kernel's standard error, with U+FFFD for what is not UTF-8.
    pub fn stderr(&self) -> String {
        self.text(Stream::Stderr)
    }

    /// The exact bytes of a stream.
    pub fn bytes(&self, stream: Stream) -> Vec<u8> {
        self.lock().streams[stream as usize].clone()
    }

    /// wavelibc's own messages, panic reports among them.
    pub fn reports(&self) -> Vec<String> {
        self.lock().reports.clone()
    }

    /// Forgets what has been captured.
    pub fn clear(&self) {
        *self.lock() = Captured::default();
    }

    fn text(&self, stream: Stream) -> String {
        String::from_utf8_lossy(&self.lock().streams[stream as usize]).into_owned()
    }

    fn lock(&self) -> MutexGuard<'_, Captured> {
        self.0.lock()
    }
}

impl Sink for Capture {
    fn wants_only_text(&self) -> bool {
        true
    }

    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        let stream = &mut self.lock().streams[call.stream as usize];
        stream.try_reserve(call.text.len())?;
        stream.extend_from_slice(call.text);
        Ok(())
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        self.lock().reports.push(message.to_owned());
        Ok(())
    }
}
