//! The process's standard input, which all servers share.

use std::any::Any;
use std::fs::File;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, OnceLock};

/// Descriptor 0.
// SAFETY: std takes the standard descriptors for ever open, and this file is never dropped.
pub(crate) static DESCRIPTOR: LazyLock<ManuallyDrop<File>> =
    LazyLock::new(|| ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDIN_FILENO) }));

/// The one stream on it, which the first caller makes.
pub(crate) fn stream<T: Any + Send + Sync>(make: impl FnOnce() -> Arc<T>) -> Arc<T> {
    static STREAM: OnceLock<Arc<dyn Any + Send + Sync>> = OnceLock::new();
    let stream = Arc::clone(STREAM.get_or_init(|| make()));
    stream.downcast().expect("there is one kind of stream")
}

/// A number that no other reader of the stream has.
pub(crate) fn new_reader() -> u64 {
    static READERS: AtomicU64 = AtomicU64::new(0);
    READERS.fetch_add(1, Relaxed)
}
