//! The files of `tmpfile` and of memory streams. They are in memory, so they need no grant, and their size has a limit.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustix::fs::MemfdFlags;

/// For all of one server's together.
const MOST_BYTES: u64 = 1 << 30;

/// The bytes of a server's temporary files. Only its serving thread changes them.
#[derive(Clone, Default)]
pub(crate) struct Total(Arc<AtomicU64>);

/// One file's part of the total, until it is dropped.
pub(crate) struct Share {
    total: Total,
    bytes: u64,
    /// The size of the buffer that `fmemopen` was given.
    pub(crate) limit: Option<u64>,
}

impl Total {
    pub(crate) fn open(&self, limit: Option<u64>) -> io::Result<(File, Share)> {
        let file = rustix::fs::memfd_create("wavelibc", MemfdFlags::CLOEXEC)?;
        let (total, bytes) = (self.clone(), 0);
        Ok((
            file.into(),
            Share {
                total,
                bytes,
                limit,
            },
        ))
    }
}

impl Share {
    /// Counts the file with this size, if there is room.
    pub(crate) fn resize(&mut self, bytes: u64) -> io::Result<()> {
        let total = (self.total.0.load(Relaxed) - self.bytes).saturating_add(bytes);
        if total > MOST_BYTES {
            let why = format!(
                "those that are open may have {} GiB in all",
                MOST_BYTES >> 30
            );
            return Err(io::Error::new(ErrorKind::StorageFull, why));
        }
        self.total.0.store(total, Relaxed);
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.total.0.fetch_sub(self.bytes, Relaxed);
    }
}
