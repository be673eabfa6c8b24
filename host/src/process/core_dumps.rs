//! Keeps ROCr from dumping a GPU's memory for a trap that the kernel has explained.
//!
//! A panic, `abort` and `exit` end in a trap. Unless the process's limit for core files is 0, ROCr
//! then writes out all of the GPU's memory before it tells anyone. Other traps and faults keep
//! their dump, since it may be the only evidence.

use parking_lot::Mutex;

/// How many guards there are, and the limit from before the first.
static STATE: Mutex<(usize, libc::rlim_t)> = Mutex::new((0, 0));

/// While one exists, the limit is 0.
pub(crate) struct NoCoreDumps(());

impl NoCoreDumps {
    pub(crate) fn new() -> Self {
        let (guards, before) = &mut *STATE.lock();
        if *guards == 0 {
            *before = replace_limit(0);
        }
        *guards += 1;
        Self(())
    }
}

impl Drop for NoCoreDumps {
    fn drop(&mut self) {
        let (guards, before) = &mut *STATE.lock();
        *guards -= 1;
        if *guards == 0 {
            replace_limit(*before);
        }
    }
}

/// The soft limit, which a process may lower and raise again.
fn replace_limit(bytes: libc::rlim_t) -> libc::rlim_t {
    let mut limits = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the call only stores the limits.
    unsafe { libc::getrlimit(libc::RLIMIT_CORE, &mut limits) };
    let before = std::mem::replace(&mut limits.rlim_cur, bytes);
    // SAFETY: the call only reads them.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &limits) };
    before
}
