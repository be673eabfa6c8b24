//! Rings whose server has gone while a kernel could still write to them.
//!
//! A kernel learns that its ring is closed only when it has used the room that it was given. The
//! calls that it makes until then are counted here: at the module's next attachment, or else when
//! the process exits.

use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::FileExt;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use wavelibc_wire::record::Header;

use super::link::SharedMemory;
use super::records::{Receiver, Run};
use super::region::Region;
use super::ring::Ring;

pub(super) struct Orphan {
    pub(super) memory: Box<dyn SharedMemory>,
    pub(super) len: usize,
    /// They lie in `memory`, and have been read as far as they were written.
    pub(super) rings: Vec<Ring>,
}

fn orphans() -> MutexGuard<'static, Vec<Orphan>> {
    static ORPHANS: Mutex<Vec<Orphan>> = Mutex::new(Vec::new());
    ORPHANS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The memory is never freed, since that waits for every kernel on the GPU. So no live ring has an
/// orphan's address.
pub(super) fn keep(orphan: Orphan) {
    static HOOK: Once = Once::new();
    // SAFETY: the hook is a plain function that does not unwind.
    HOOK.call_once(|| _ = unsafe { libc::atexit(report_at_exit) });
    orphans().push(orphan);
}

/// Whether a GPU finds an orphan's ring at `address`.
pub(super) fn has(address: u64) -> bool {
    (orphans().iter()).any(|orphan| orphan.memory.device() == address)
}

/// The calls in the orphan at `address`, if there is one. They are counted only once.
pub(super) fn take_unread_calls(address: u64) -> u64 {
    let mut orphans = orphans();
    let orphan = (orphans.iter_mut()).find(|orphan| orphan.memory.device() == address);
    orphan.map_or(0, |orphan| {
        let calls = orphan.unread_calls();
        orphan.rings.clear();
        calls
    })
}

extern "C" fn report_at_exit() {
    // Those that found no room are counted on the GPU, which cannot be asked now.
    match orphans().iter().map(Orphan::unread_calls).sum() {
        0u64 => {}
        calls => {
            let message =
                format!("at least {calls} calls were dropped because their server had gone");
            // There is nowhere else to say it.
            let _ = crate::output::report(&message);
        }
    }
}

impl Orphan {
    /// The calls that were published since the server went.
    fn unread_calls(&self) -> u64 {
        let Some(mut copy) = self.rings.first().and_then(|_| self.copy()) else {
            return 0;
        };
        // SAFETY: the copy has `len` bytes, and outlives the rings that are made on it below.
        let copy = unsafe { Region::of_copy(&*self.memory, &mut copy) };
        let mut count = Count(0);
        for ring in &self.rings {
            ring.unread_part_in(copy).salvage(None, &mut count);
        }
        count.0
    }

    /// An application that resets its GPU unmaps the memory behind our back. So the system reads
    /// it, which gives an error where we would crash.
    fn copy(&self) -> Option<Vec<u64>> {
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"ring".as_ptr(), libc::MFD_CLOEXEC) };
        // SAFETY: the descriptor is new, and nothing else owns it.
        let file = (descriptor >= 0).then(|| unsafe { File::from_raw_fd(descriptor) })?;
        // SAFETY: the system checks the addresses. If it writes too little, the read below fails.
        unsafe { libc::write(file.as_raw_fd(), self.memory.host().cast(), self.len) };
        let mut words = vec![0; self.len / 8];
        let read = file.read_exact_at(bytemuck::cast_slice_mut(&mut words), 0);
        read.ok().map(|()| words)
    }
}

struct Count(u64);

impl Receiver for Count {
    fn piece(&mut self, _: u32, _: u64) {}

    fn lanes(&mut self, _: &Header, run: Run) {
        self.0 += run.iter().count() as u64;
    }

    fn end(&mut self, _: &Header) {}

    fn damage(&mut self) {}
}
