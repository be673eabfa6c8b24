//! Standard input. A read may wait for a person, so workers make them, one at a time.
//!
//! The process's is one stream for all servers. What a server offers to `getc` is read ahead: the bytes
//! stay in the stream until its kernel says how many it has used, or another server wants to read.

mod of_c;
mod of_rust;

use std::fs::File;
use std::io::{BufReader, Read};
use std::mem::{self};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::{Mutex, MutexGuard};

use super::reader::{Indicators, Reader, Reading, Want};
use super::source::Source;
use crate::process::stdin::{self, DESCRIPTOR};
use crate::server::calls::reply::{Job, Refusal, Reply};

/// What a kernel gets as its standard input.
pub(crate) enum Input {
    /// The process's, shared with `std::io::stdin`.
    OfRust,
    /// The process's, shared with C's `stdin` and with whatever reads the descriptor.
    OfC,
    Own(Box<dyn Read + Send>),
}

fn is_regular() -> bool {
    DESCRIPTOR.metadata().is_ok_and(|found| found.is_file())
}

struct Stream {
    reader: Reader,
    source: Box<dyn Source>,
    read_aheads: Vec<ReadAhead>,
}

/// The bytes that a server's `getc` has in its window.
struct ReadAhead {
    server: u64,
    /// The first has been read for certain.
    bytes: Vec<u8>,
    is_in_stream: bool,
}

pub(crate) struct Stdin(Arc<Shared>);

/// The serving thread never waits for the stream's lock. The workers' queue orders its other accesses.
struct Shared {
    stream: Arc<Mutex<Stream>>,
    server: u64,
    is_the_processes: bool,
    indicators: Indicators,
    /// How much of its read-ahead `getc` has used beyond the first byte, once that is known.
    used: Mutex<Option<usize>>,
    /// `fflush` has been called since the last read.
    is_flushed: AtomicBool,
    /// A read that outlasts its launch leaves its bytes to the next.
    launch: AtomicU64,
}

impl Stdin {
    pub(crate) fn new(input: Input) -> Self {
        let is_the_processes = !matches!(input, Input::Own(_));
        let stream = match input {
            Input::OfRust => stdin::stream(|| Stream::of(of_rust::Stdin)),
            Input::OfC => stdin::stream(|| Stream::of(of_c::Stdin)),
            Input::Own(input) => Stream::of(BufReader::with_capacity(64 << 10, input)),
        };
        Self(Arc::new(Shared {
            stream,
            server: stdin::new_reader(),
            is_the_processes,
            indicators: Indicators::default(),
            used: Mutex::new(None),
            is_flushed: AtomicBool::new(false),
            launch: AtomicU64::new(0),
        }))
    }

    pub(crate) fn indicators(&self) -> &Indicators {
        &self.0.indicators
    }

    /// The system's file behind it, if there is one.
    pub(crate) fn file(&self) -> Option<&'static File> {
        self.0.is_the_processes.then(|| &**DESCRIPTOR)
    }

    /// `getc` has taken this many bytes from its window.
    pub(crate) fn skip(&self, len: usize) {
        *self.0.used().get_or_insert(0) += len;
    }

    pub(crate) fn flush(&self) {
        self.0.is_flushed.store(true, Relaxed);
    }

    /// A kernel that was killed has not said how much of its read-ahead it used. Nobody else gets those bytes.
    pub(crate) fn end_launch(&self) {
        self.0.launch.fetch_add(1, Relaxed);
        // A read that holds the lock has done the same.
        if let Some(mut stream) = self.0.stream.try_lock() {
            if let Some(used) = self.0.used().take() {
                stream.settle(self.0.server, used, None);
            }
            stream.take_out(|ahead| ahead.server == self.0.server);
        }
    }

    pub(crate) fn job(&self, reading: Reading) -> Job {
        let (shared, launch) = (Arc::clone(&self.0), self.0.launch.load(Relaxed));
        Job {
            bytes: mem::size_of_val(&reading),
            run: Box::new(move || shared.serve(reading, launch)),
        }
    }
}

impl Drop for Stdin {
    /// A file is left at the first byte that no kernel has read, as by glibc's `exit`.
    fn drop(&mut self) {
        if let Some(mut stream) = self.0.stream.try_lock() {
            stream
                .read_aheads
                .retain(|ahead| ahead.server != self.0.server);
            stream.give_back();
        }
    }
}

impl Shared {
    fn used(&self) -> MutexGuard<'_, Option<usize>> {
        self.used.lock()
    }

    fn serve(&self, mut reading: Reading, launch: u64) -> Result<Reply, Refusal> {
        let stream = &mut *self.stream.lock();
        let put_back = match reading.want {
            Want::PutBack(byte) => Some(byte),
            _ => None,
        };
        let used = self.used().take().unwrap_or(0);
        if let Some(byte) = stream.settle(self.server, used, put_back) {
            self.indicators.ended.store(false, Relaxed);
            return Ok(Reply::of(byte.into()));
        }
        stream.take_out(|_| true);
        if self.is_flushed.swap(false, Relaxed) {
            stream.give_back();
        }
        let reads_ahead = matches!(reading.want, Want::Byte) && reading.room > 0;
        if reads_ahead {
            reading.want = Want::Glance;
        }
        let is_wanted = || self.launch.load(Relaxed) == launch;
        let source = &mut *stream.source;
        let reply = (stream.reader).serve(source, &self.indicators, reading, is_wanted)?;
        if reads_ahead && let Ok(first) = u8::try_from(reply.value) {
            stream.read_aheads.push(ReadAhead {
                server: self.server,
                bytes: [&[first], &reply.output[..]].concat(),
                is_in_stream: true,
            });
        }
        Ok(reply)
    }
}

impl Stream {
    fn of(source: impl Source + 'static) -> Arc<Mutex<Self>> {
        Arc::new(Mutex::new(Self {
            reader: Reader::default(),
            source: Box::new(source),
            read_aheads: Vec::new(),
        }))
    }

    /// Ends a server's read-ahead. If the last byte that it used is being put back, that one never leaves
    /// the source, where the host finds it too, and is returned.
    fn settle(&mut self, server: u64, used: usize, put_back: Option<u8>) -> Option<u8> {
        let index = self
            .read_aheads
            .iter()
            .position(|ahead| ahead.server == server)?;
        let ahead = self.read_aheads.swap_remove(index);
        let last = used.min(ahead.bytes.len() - 1);
        let unused = put_back.filter(|&byte| byte == ahead.bytes[last]);
        let taken = last + usize::from(unused.is_none());
        match ahead.is_in_stream {
            true => self.reader.skip(&mut *self.source, taken),
            false => {
                self.take_out(|_| true);
                self.reader.put_back(&ahead.bytes[taken..]);
            }
        }
        unused
    }

    /// Takes a read-ahead's bytes out of the stream, so that nobody reads them a second time.
    fn take_out(&mut self, is_chosen: impl Fn(&ReadAhead) -> bool) {
        for ahead in self.read_aheads.iter_mut().filter(|ahead| is_chosen(ahead)) {
            if mem::take(&mut ahead.is_in_stream) {
                self.reader.skip(&mut *self.source, ahead.bytes.len());
            }
        }
    }

    fn give_back(&mut self) {
        if self.read_aheads.iter().all(|ahead| !ahead.is_in_stream) {
            // A pipe takes nothing back, so its bytes stay here.
            _ = self.reader.give_back(&mut *self.source);
        }
    }
}
