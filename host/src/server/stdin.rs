//! Standard input. A read may wait for a person, so workers make them, one at a time.

use std::io::Read;
use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use super::reader::{Indicators, Reader, Reading};
use super::reply::Job;

pub(super) struct Stdin(Arc<Shared>);

/// The serving thread never takes the lock. The workers' queue orders its other accesses.
struct Shared {
    stream: Mutex<(Reader, Box<dyn Read + Send>)>,
    indicators: Indicators,
    /// Bytes that `getc` has taken from its window, and that the next read must step over.
    taken: AtomicUsize,
    /// A read that outlasts its launch leaves its bytes to the next.
    launch: AtomicU64,
}

impl Stdin {
    pub(super) fn new(source: Box<dyn Read + Send>) -> Self {
        Self(Arc::new(Shared {
            stream: Mutex::new((Reader::default(), source)),
            indicators: Indicators::default(),
            taken: AtomicUsize::new(0),
            launch: AtomicU64::new(0),
        }))
    }

    pub(super) fn indicators(&self) -> &Indicators {
        &self.0.indicators
    }

    pub(super) fn skip(&self, len: usize) {
        self.0.taken.fetch_add(len, Relaxed);
    }

    pub(super) fn end_launch(&self) {
        self.0.launch.fetch_add(1, Relaxed);
    }

    pub(super) fn job(&self, reading: Reading) -> Job {
        let (shared, launch) = (Arc::clone(&self.0), self.0.launch.load(Relaxed));
        Job {
            bytes: mem::size_of_val(&reading),
            run: Box::new(move || {
                let mut stream = shared.stream.lock().unwrap_or_else(PoisonError::into_inner);
                let (reader, source) = &mut *stream;
                reader.skip(shared.taken.swap(0, Relaxed));
                let is_wanted = || shared.launch.load(Relaxed) == launch;
                reader.serve(source, &shared.indicators, reading, is_wanted)
            }),
        }
    }
}
