//! Standard input. A read may wait for a person, so workers make them, one at a time.
//!
//! The process's is one stream for all servers. What a server offers to `getc` is a loan: the bytes
//! stay in the stream until its kernel says how many it has used, or another server wants to read.

mod of_c;
mod of_rust;

use std::fs::File;
use std::io::{BufReader, Read};
use std::mem::{self, ManuallyDrop};
use std::os::fd::FromRawFd;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use super::reader::{Indicators, Reader, Reading, Want};
use super::reply::{Job, Refusal, Reply};
use super::source::Source;

/// What a kernel gets as its standard input.
pub(crate) enum Input {
    /// The process's, shared with `std::io::stdin`.
    OfRust,
    /// The process's, shared with C's `stdin` and with whatever reads the descriptor.
    OfC,
    Own(Box<dyn Read + Send>),
}

/// The process's descriptor 0.
// SAFETY: std takes the standard descriptors for ever open, and this file is never dropped.
static DESCRIPTOR: LazyLock<ManuallyDrop<File>> =
    LazyLock::new(|| ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDIN_FILENO) }));

fn is_regular() -> bool {
    DESCRIPTOR.metadata().is_ok_and(|found| found.is_file())
}

struct Stream {
    reader: Reader,
    source: Box<dyn Source>,
    loans: Vec<Loan>,
}

struct Loan {
    server: u64,
    /// The first has been read for certain.
    bytes: Vec<u8>,
    is_in_stream: bool,
}

pub(super) struct Stdin(Arc<Shared>);

/// The serving thread never waits for the stream's lock. The workers' queue orders its other accesses.
struct Shared {
    stream: Arc<Mutex<Stream>>,
    server: u64,
    indicators: Indicators,
    /// How much of its loan `getc` has used beyond the first byte, once that is known.
    used: Mutex<Option<usize>>,
    /// `fflush` has been called since the last read.
    is_flushed: AtomicBool,
    /// A read that outlasts its launch leaves its bytes to the next.
    launch: AtomicU64,
}

impl Stdin {
    pub(super) fn new(input: Input) -> Self {
        static OF_THE_PROCESS: OnceLock<Arc<Mutex<Stream>>> = OnceLock::new();
        static SERVERS: AtomicU64 = AtomicU64::new(0);
        let stream = match input {
            Input::OfRust => (OF_THE_PROCESS.get_or_init(|| Stream::of(of_rust::Stdin))).clone(),
            Input::OfC => (OF_THE_PROCESS.get_or_init(|| Stream::of(of_c::Stdin))).clone(),
            Input::Own(input) => Stream::of(BufReader::with_capacity(64 << 10, input)),
        };
        Self(Arc::new(Shared {
            stream,
            server: SERVERS.fetch_add(1, Relaxed),
            indicators: Indicators::default(),
            used: Mutex::new(None),
            is_flushed: AtomicBool::new(false),
            launch: AtomicU64::new(0),
        }))
    }

    pub(super) fn indicators(&self) -> &Indicators {
        &self.0.indicators
    }

    /// `getc` has taken this many bytes from its window.
    pub(super) fn skip(&self, len: usize) {
        *self.0.used().get_or_insert(0) += len;
    }

    pub(super) fn flush(&self) {
        self.0.is_flushed.store(true, Relaxed);
    }

    /// A kernel that was killed has not said how much of its loan it used. Nobody else gets those bytes.
    pub(super) fn end_launch(&self) {
        self.0.launch.fetch_add(1, Relaxed);
        // A read that holds the lock has done the same.
        if let Ok(mut stream) = self.0.stream.try_lock() {
            if let Some(used) = self.0.used().take() {
                stream.settle(self.0.server, used, None);
            }
            stream.take_out(|loan| loan.server == self.0.server);
        }
    }

    pub(super) fn job(&self, reading: Reading) -> Job {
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
        if let Ok(mut stream) = self.0.stream.try_lock() {
            stream.loans.retain(|loan| loan.server != self.0.server);
            stream.give_back();
        }
    }
}

impl Shared {
    fn used(&self) -> MutexGuard<'_, Option<usize>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, mut reading: Reading, launch: u64) -> Result<Reply, Refusal> {
        let stream = &mut *self.stream.lock().unwrap_or_else(PoisonError::into_inner);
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
        let lends = matches!(reading.want, Want::Byte) && reading.room > 0;
        if lends {
            reading.want = Want::Glance;
        }
        let is_wanted = || self.launch.load(Relaxed) == launch;
        let source = &mut *stream.source;
        let reply = (stream.reader).serve(source, &self.indicators, reading, is_wanted)?;
        if lends && let Ok(first) = u8::try_from(reply.value) {
            stream.loans.push(Loan {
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
            loans: Vec::new(),
        }))
    }

    /// Ends a server's loan. If the last byte that it used is being put back, that one never leaves
    /// the source, where the host finds it too, and is returned.
    fn settle(&mut self, server: u64, used: usize, put_back: Option<u8>) -> Option<u8> {
        let index = self.loans.iter().position(|loan| loan.server == server)?;
        let loan = self.loans.swap_remove(index);
        let last = used.min(loan.bytes.len() - 1);
        let unused = put_back.filter(|&byte| byte == loan.bytes[last]);
        let taken = last + usize::from(unused.is_none());
        match loan.is_in_stream {
            true => self.reader.skip(&mut *self.source, taken),
            false => {
                self.take_out(|_| true);
                self.reader.put_back(&loan.bytes[taken..]);
            }
        }
        unused
    }

    /// Takes a loan's bytes out of the stream, so that nobody reads them a second time.
    fn take_out(&mut self, is_chosen: impl Fn(&Loan) -> bool) {
        for loan in self.loans.iter_mut().filter(|loan| is_chosen(loan)) {
            if mem::take(&mut loan.is_in_stream) {
                self.reader.skip(&mut *self.source, loan.bytes.len());
            }
        }
    }

    fn give_back(&mut self) {
        if self.loans.iter().all(|loan| !loan.is_in_stream) {
            // A pipe takes nothing back, so its bytes stay here.
            _ = self.reader.give_back(&mut *self.source);
        }
    }
}
