//! The one hook of `atexit`.

use std::process;
use std::sync::OnceLock;

use super::{orphans, servers, termination};

/// The process that has added the hook.
static OWNER: OnceLock<u32> = OnceLock::new();

/// What the tool has left to do, if it is loaded.
pub(super) static OF_THE_TOOL: OnceLock<fn()> = OnceLock::new();

/// Only the first call has an effect.
pub(super) fn add_hook() {
    OWNER.get_or_init(|| {
        // SAFETY: the hook is a plain function that does not unwind.
        unsafe { libc::atexit(on_exit) };
        process::id()
    });
}

extern "C" fn on_exit() {
    // A forked child would print its parent's calls again.
    if OWNER.get() == Some(&process::id()) {
        termination::without_termination(servers::catch_up);
        OF_THE_TOOL.get().inspect(|finish| finish());
        orphans::report();
    }
}
