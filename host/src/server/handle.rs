//! What users can do with a module's server.

use std::fmt;
use std::sync::Arc;

use super::PrintfKind;
use super::thread::Shared;

/// The host's end of one loaded code object on one GPU.
// Safe code can swap two of these, so it owns nothing that a running kernel needs.
pub struct Server {
    pub(super) shared: Arc<Shared>,
    pub(super) kind: PrintfKind,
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
