//! What users can do with a module's server.

use std::fmt;
use std::sync::Arc;

use super::PrintfKind;
use super::thread::Shared;
use crate::{Ending, Failure};

/// The host's end of one loaded code object on one GPU.
// Safe code can swap two of these, so it owns nothing that a running kernel needs.
pub struct Server {
    pub(crate) shared: Arc<Shared>,
    pub(crate) kind: PrintfKind,
}

impl Server {
    /// The kind in use, which is never `Auto`.
    pub fn kind(&self) -> PrintfKind {
        self.kind
    }

    /// Delivers what has been published so far. It makes no runtime call.
    pub(crate) fn catch_up(&self) {
        self.shared
            .visit()
            .iter_mut()
            .for_each(|service| service.catch_up());
    }

    /// Delivers what a kernel that has been killed left behind, and says if it called `exit`. It
    /// makes no runtime call.
    pub(crate) fn conclude(&self) {
        let report = self
            .shared
            .visit()
            .as_mut()
            .map(|service| service.conclude());
        if let Some(Ending::Exit(status)) = report.and_then(|report| report.ending) {
            self.tell(&Failure::Exit(status).to_string());
        }
    }

    /// Gives the sink one of wavelibc's own messages, between launches.
    pub(crate) fn tell(&self, message: &str) {
        if let Some(service) = self.shared.visit().as_mut() {
            service.console().tell(message);
            service.console().finish();
        }
    }

    pub(crate) fn duplicate(&self) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            kind: self.kind,
        }
    }

    /// Stops serving, for good. Kernels may be running: once they have used the room that they
    /// were given, their calls fail and are counted, and they go on.
    pub fn stop(&mut self) {
        self.shared.stop();
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}
