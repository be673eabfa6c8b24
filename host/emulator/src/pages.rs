//! Page-aligned memory that the emulator owns. The system commits only the pages that are written.

use std::ffi::c_void;
use std::fs::File;
use std::io::Write;
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::LazyLock;

use crate::Error;
use crate::memory::GARBAGE;

const PAGE: usize = 4096;
const MAX_ALLOCATION: u64 = 16 << 30;

/// A large block of garbage is private copies of this many bytes, side by side.
const TILE: usize = 2 << 20;

/// `None` if the process may not have such a file, as under `ulimit -f`.
static GARBAGE_TILE: LazyLock<Option<File>> = LazyLock::new(|| {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the pointer is to a live value.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    if limit.rlim_cur < TILE as u64 {
        return None;
    }
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"garbage".as_ptr(), libc::MFD_CLOEXEC) };
    // SAFETY: the descriptor is new, and nothing else owns it.
    let mut file = (descriptor >= 0).then(|| unsafe { File::from_raw_fd(descriptor) })?;
    file.write_all(&vec![GARBAGE; TILE]).ok().map(|()| file)
});

pub(crate) struct Pages {
    pub start: *mut u8,
    pub len: usize,
}

/// Maps a copy of a file, or else zeros, at `start` unless that is null.
///
/// # Safety
/// No reference points into what was there.
unsafe fn map(start: *mut u8, len: usize, file: Option<&File>) -> Result<*mut u8, Error> {
    let mut flags = libc::MAP_PRIVATE | libc::MAP_NORESERVE;
    flags |= if start.is_null() { 0 } else { libc::MAP_FIXED };
    flags |= file.map_or(libc::MAP_ANONYMOUS, |_| 0);
    let (access, descriptor) = (
        libc::PROT_READ | libc::PROT_WRITE,
        file.map_or(-1, File::as_raw_fd),
    );
    // SAFETY: the caller's promise.
    match unsafe { libc::mmap(start.cast::<c_void>(), len, access, flags, descriptor, 0) } {
        libc::MAP_FAILED => Err(Error::OutOfMemory(len as u64)),
        mapped => Ok(mapped.cast()),
    }
}

impl Pages {
    pub fn of_zeros(len: u64) -> Result<Self, Error> {
        if len > MAX_ALLOCATION {
            return Err(Error::OutOfMemory(len));
        }
        let len = len.max(1) as usize;
        // SAFETY: the system picks a free place.
        unsafe { map(std::ptr::null_mut(), len, None) }.map(|start| Self { start, len })
    }

    pub fn of_garbage(len: u64) -> Result<Self, Error> {
        let mut pages = Self::of_zeros(len)?;
        let Some(tile) = (pages.len > TILE).then(|| GARBAGE_TILE.as_ref()).flatten() else {
            pages.bytes().fill(GARBAGE);
            return Ok(pages);
        };
        for at in (0..pages.len).step_by(TILE) {
            // SAFETY: the range is part of these new pages.
            unsafe { map(pages.start.add(at), TILE.min(pages.len - at), Some(tile)) }?;
        }
        Ok(pages)
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: all are initialised, and nothing else points into pages that no region has yet.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }

    /// Zeroes its first bytes.
    pub fn clear(&self, len: usize) -> Result<(), Error> {
        let len = len.min(self.len);
        let whole = len / PAGE * PAGE;
        // SAFETY: the ranges are part of these pages, which are only accessed through pointers.
        unsafe {
            self.start.add(whole).write_bytes(0, len - whole);
            (whole > 0)
                .then(|| map(self.start, whole, None))
                .transpose()
                .map(drop)
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the range was mapped for this value alone.
        unsafe { libc::munmap(self.start.cast(), self.len) };
    }
}
