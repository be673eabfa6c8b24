//! The rings of a server that has gone while a kernel could still write to them.

use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::FileExt;

use wavelibc_wire::record::Header;

use super::Ring;
use super::link::SharedMemory;
use super::records::{Receiver, Run};
use super::region::Region;
use crate::process::orphans::Unread;

pub(crate) struct Orphan {
    pub(crate) memory: Box<dyn SharedMemory>,
    pub(crate) len: usize,
    /// They lie in `memory`, and have been read as far as they were written.
    pub(crate) rings: Vec<Ring>,
}

impl Unread for Orphan {
    fn address(&self) -> u64 {
        self.memory.device()
    }

    fn take_calls(&mut self) -> u64 {
        let calls = self.unread_calls();
        self.rings.clear();
        calls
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
