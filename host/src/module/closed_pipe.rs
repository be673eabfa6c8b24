//! Ends a launch whose output has no reader any more, as `SIGPIPE` ends a C program.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use crate::{Failure, Options};

/// A kernel that is about to end anyway may do so. HIP and CUDA cannot stop one, and would lose the module.
const GRACE: Duration = Duration::from_millis(250);

/// When a write first met a closed pipe in this launch, and the error's text. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct ClosedPipe(Arc<Mutex<Option<(Instant, String)>>>);

impl ClosedPipe {
    fn state(&self) -> MutexGuard<'_, Option<(Instant, String)>> {
        self.0.lock()
    }

    /// Has the server with these options report to it.
    pub(super) fn watch(&self, options: &mut Options) {
        let this = self.clone();
        options.on_loss = Some(Box::new(move |error: &io::Error| {
            if error.kind() == ErrorKind::BrokenPipe {
                (this.state()).get_or_insert_with(|| (Instant::now(), error.to_string()));
            }
        }));
    }

    pub(super) fn start_launch(&self) {
        *self.state() = None;
    }

    /// The reason to end the launch, if there is one by now.
    pub(crate) fn failure(&self) -> Option<Failure> {
        let (since, error) = self.state().clone()?;
        (since.elapsed() >= GRACE).then_some(Failure::Output(error))
    }
}
