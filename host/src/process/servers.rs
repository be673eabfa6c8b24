//! The servers that must deliver their output before the process ends.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::report::Report;

/// A server, as the process's end needs it.
pub(crate) trait Drained: Send + Sync {
    /// Delivers what has been published, while kernels may still run.
    fn catch_up_at_exit(&self);
    /// Delivers it and stops. `None` if the server has gone already.
    fn drain_for_good(&self) -> Option<Report>;
}

static SERVERS: Mutex<Vec<Weak<dyn Drained>>> = Mutex::new(Vec::new());

pub(crate) fn register(server: Weak<dyn Drained>) {
    let mut servers = SERVERS.lock();
    servers.retain(|server| server.strong_count() > 0);
    servers.push(server);
}

fn live() -> Vec<Arc<dyn Drained>> {
    SERVERS.lock().iter().filter_map(Weak::upgrade).collect()
}

pub(super) fn catch_up() {
    live().iter().for_each(|server| server.catch_up_at_exit());
}

pub(super) fn drain() -> Vec<Report> {
    (live().iter().filter_map(|server| server.drain_for_good())).collect()
}
