//! Rings whose server has gone while a kernel could still write to them.
//!
//! A kernel learns that its ring is closed only when it has used the room that it was given. The
//! calls that it makes until then are counted here: at the module's next attachment, or else when
//! the process exits.

use parking_lot::Mutex;

use super::{exit, stdout};
use crate::report;

/// Such a ring.
pub(crate) trait Unread: Send {
    /// Where a GPU finds it.
    fn address(&self) -> u64;
    /// The calls that were published since the server went. They are counted only once.
    fn take_calls(&mut self) -> u64;
}

static ORPHANS: Mutex<Vec<Box<dyn Unread>>> = Mutex::new(Vec::new());

/// The memory is never freed, since that waits for every kernel on the GPU. So no live ring has an
/// orphan's address.
pub(crate) fn keep(orphan: Box<dyn Unread>) {
    exit::add_hook();
    ORPHANS.lock().push(orphan);
}

/// Whether a GPU finds an orphan's ring at `address`.
pub(crate) fn has(address: u64) -> bool {
    (ORPHANS.lock().iter()).any(|orphan| orphan.address() == address)
}

/// The calls in the orphan at `address`, if there is one.
pub(crate) fn take_unread_calls(address: u64) -> u64 {
    let mut orphans = ORPHANS.lock();
    let orphan = orphans
        .iter_mut()
        .find(|orphan| orphan.address() == address);
    orphan.map_or(0, |orphan| orphan.take_calls())
}

pub(super) fn report() {
    // Those that found no room are counted on the GPU, which cannot be asked now.
    let calls: u64 = ORPHANS
        .lock()
        .iter_mut()
        .map(|orphan| orphan.take_calls())
        .sum();
    if calls > 0 {
        // There is nowhere else to say it.
        _ = stdout::report(&format!(
            "at least {} because the server had gone",
            report::dropped(calls, "call")
        ));
    }
}
