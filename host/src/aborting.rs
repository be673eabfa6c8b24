//! Whether the process is on its way out. HIP 6 aborts it, and can then copy nothing more.

use std::sync::atomic::{AtomicBool, Ordering};

static ABORTING: AtomicBool = AtomicBool::new(false);

pub(crate) fn begin() {
    ABORTING.store(true, Ordering::Relaxed);
}

pub(crate) fn has_begun() -> bool {
    ABORTING.load(Ordering::Relaxed)
}
