//! The serving thread, and the lock that it shares with the server's owner.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::service::Service;
use crate::Error;
use crate::process::servers::Drained;
use crate::report::Report;

/// For this long after a record the thread only yields: a wave's next request is usually close.
const EAGER: Duration = Duration::from_micros(200);

/// The flags only steer the thread; the mutex orders the data.
pub(crate) struct Shared {
    /// `None` once the memory may be gone.
    service: Mutex<Option<Service>>,
    /// Threads that want the lock. A busy serving thread would otherwise keep taking it back.
    visitors: AtomicUsize,
    quit: AtomicBool,
}

impl Shared {
    pub(crate) fn new(service: Service) -> Arc<Self> {
        Arc::new(Self {
            service: Mutex::new(Some(service)),
            visitors: AtomicUsize::new(0),
            quit: AtomicBool::new(false),
        })
    }

    pub(crate) fn visit(&self) -> MutexGuard<'_, Option<Service>> {
        self.visitors.fetch_add(1, Relaxed);
        let service = self.lock();
        self.visitors.fetch_sub(1, Relaxed);
        service
    }

    /// Delivers what a live server's kernels have published, unless its lock stays taken for longer
    /// than `patience`: a sink may be what ends the process.
    pub(crate) fn catch_up_within(&self, patience: Duration) {
        let start = Instant::now();
        self.visitors.fetch_add(1, Relaxed);
        while start.elapsed() < patience {
            if let Some(mut service) = self.service.try_lock() {
                let live = service.as_mut().filter(|service| service.is_live());
                live.into_iter().for_each(Service::catch_up);
                break;
            }
            thread::sleep(EAGER);
        }
        self.visitors.fetch_sub(1, Relaxed);
    }

    /// Ends the serving thread, and makes waiting waves give up.
    pub(crate) fn stop(&self) {
        self.quit.store(true, Relaxed);
        if let Some(service) = self.visit().as_mut() {
            service.stop();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Service>> {
        self.service.lock()
    }

    fn serve(&self, poll_interval: Duration) {
        let mut last_record = Instant::now();
        while !self.quit.load(Relaxed) {
            if self.visitors.load(Relaxed) > 0 {
                thread::yield_now();
            } else if self.lock().as_mut().is_some_and(Service::poll) {
                last_record = Instant::now();
            } else {
                match last_record.elapsed() {
                    idle if idle < EAGER => thread::yield_now(),
                    idle => thread::park_timeout((idle / 4).min(poll_interval)),
                }
            }
        }
    }
}

/// Ends the thread when dropped.
pub(crate) struct ServingThread {
    shared: Arc<Shared>,
    handle: Option<JoinHandle<()>>,
}

impl ServingThread {
    pub(crate) fn start(shared: &Arc<Shared>, poll_interval: Duration) -> Result<Self, Error> {
        let stop_on_exit = StopOnExit(Arc::clone(shared));
        let handle = thread::Builder::new()
            .name("wavelibc".into())
            .spawn(move || stop_on_exit.0.serve(poll_interval))
            .map_err(|error| Error::Runtime(format!("cannot start the serving thread: {error}")))?;
        Ok(Self {
            shared: Arc::clone(shared),
            handle: Some(handle),
        })
    }
}

impl Drop for ServingThread {
    fn drop(&mut self) {
        self.shared.quit.store(true, Relaxed);
        if let Some(handle) = self.handle.take() {
            handle.thread().unpark();
            // A panic there has been printed, and has stopped the service.
            let _ = handle.join();
        }
    }
}

/// However the thread ends, no wave may go on waiting for it.
struct StopOnExit(Arc<Shared>);

impl Drop for StopOnExit {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Drained for Shared {
    fn catch_up_at_exit(&self) {
        /// How long an exit waits for the lock.
        const PATIENCE: Duration = Duration::from_secs(2);
        self.catch_up_within(PATIENCE);
    }

    fn drain_for_good(&self) -> Option<Report> {
        let mut service = self.visit();
        let service = service.as_mut()?;
        service.stop();
        Some(service.drain(None, &|| false))
    }
}
