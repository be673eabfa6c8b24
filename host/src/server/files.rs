//! The files that a kernel has opened.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::mem;
use std::ops::Range;
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use wavelibc_wire::stream;

use super::console::Console;
use super::folders::{Folders, Mode};
use super::reader::{Indicators, Reader, Reading};
use super::reply::{Refusal, Reply};

const MAX_OPEN: usize = 256;

pub(super) struct Files {
    pub(super) folders: Folders,
    open: HashMap<u32, OpenFile>,
    /// Handles are not reused, so a closed one stays invalid.
    unused_handles: Range<u32>,
    /// The files with unflushed calls.
    dirty: Vec<u32>,
}

pub(super) struct OpenFile {
    writer: BufWriter<File>,
    pub(super) reader: Reader,
    pub(super) mode: Mode,
    /// Empty for a temporary file.
    pub(super) path: PathBuf,
    unflushed: u64,
    /// Whether a write has failed. While this is set, the file gets no more text.
    pub(super) failed: bool,
    pub(super) indicators: Indicators,
}

impl Files {
    pub(super) fn new(folders: Folders) -> Self {
        Self {
            folders,
            open: HashMap::new(),
            unused_handles: stream::FILES,
            dirty: Vec::new(),
        }
    }

    /// Opens a file as `fopen` does, under the handle of one that was closed, or else a new one.
    pub(super) fn open(&mut self, path: &Path, mode: Mode, handle: Option<u32>) -> io::Result<u32> {
        self.add(handle, mode, |folders| {
            let (file, path) = folders.open(path, mode)?;
            Ok((file.into_std(), path))
        })
    }

    /// The file is in memory, so it needs no grant.
    pub(super) fn open_temporary(&mut self) -> io::Result<u32> {
        self.add(None, Mode::TEMPORARY, |_| {
            // SAFETY: the name is a C string.
            match unsafe { libc::memfd_create(c"wavelibc".as_ptr(), libc::MFD_CLOEXEC) } {
                -1 => Err(io::Error::last_os_error()),
                // SAFETY: the descriptor is new, and nothing else owns it.
                descriptor => Ok((unsafe { File::from_raw_fd(descriptor) }, PathBuf::new())),
            }
        })
    }

    fn add(
        &mut self,
        handle: Option<u32>,
        mode: Mode,
        open: impl FnOnce(&Folders) -> io::Result<(File, PathBuf)>,
    ) -> io::Result<u32> {
        let exhausted = |why: String| Err(io::Error::new(ErrorKind::QuotaExceeded, why));
        if self.open.len() == MAX_OPEN {
            return exhausted(format!("{MAX_OPEN} files are open already"));
        }
        let (mut file, path) = open(&self.folders)?;
        if mode.starts_at_the_end() {
            file.seek(SeekFrom::End(0))?;
        }
        let Some(handle) = handle.or_else(|| self.unused_handles.next()) else {
            return exhausted("the server has run out of handles".into());
        };
        let file = OpenFile {
            writer: BufWriter::with_capacity(if mode.writes { 64 << 10 } else { 0 }, file),
            reader: Reader::default(),
            mode,
            path,
            unflushed: 0,
            failed: false,
            indicators: Indicators::default(),
        };
        self.open.insert(handle, file);
        Ok(handle)
    }

    pub(super) fn get(&mut self, handle: u32) -> Option<&mut OpenFile> {
        self.open.get_mut(&handle)
    }

    /// Writes text that ends `calls` calls to an open file, and says whether that worked.
    pub(super) fn write(
        &mut self,
        handle: u32,
        text: &[u8],
        calls: u64,
        console: &mut Console,
    ) -> bool {
        let Some(file) = self.open.get_mut(&handle) else {
            return false;
        };
        let written = !file.failed && file.check(|file| file.write(text), console);
        if !written {
            console.unwritten += calls;
        } else {
            if file.unflushed == 0 {
                self.dirty.push(handle);
            }
            file.unflushed += calls;
        }
        written
    }

    /// Flushes every file, and says whether that worked.
    pub(super) fn flush(&mut self, console: &mut Console) -> bool {
        let mut flushed = true;
        for handle in self.dirty.drain(..) {
            if let Some(file) = self.open.get_mut(&handle) {
                flushed &= file.flush(console);
            }
        }
        flushed
    }

    /// Whether a write has failed on any file that is open.
    pub(super) fn any_has_failed(&self) -> bool {
        self.open.values().any(|file| file.failed)
    }

    /// Closes a file, and says whether all of its text was written.
    pub(super) fn close(&mut self, handle: u32, console: &mut Console) -> bool {
        self.open
            .remove(&handle)
            .is_some_and(|mut file| file.flush(console))
    }
}

impl OpenFile {
    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        if self.reader.ahead() > 0 {
            self.seek(SeekFrom::Current(0))?;
        }
        self.writer.write_all(text)
    }

    /// The file has been flushed.
    pub(super) fn read(&mut self, reading: Reading) -> Result<Reply, Refusal> {
        (self.reader).serve(self.writer.get_mut(), &self.indicators, reading, || true)
    }

    pub(super) fn position(&mut self) -> io::Result<u64> {
        Ok((self.writer.stream_position()?).saturating_sub(self.reader.ahead() as u64))
    }

    pub(super) fn seek(&mut self, mut goal: SeekFrom) -> io::Result<()> {
        if let SeekFrom::Current(offset) = goal {
            let position = self.position()?.checked_add_signed(offset);
            goal = SeekFrom::Start(position.ok_or(ErrorKind::InvalidInput)?);
        }
        self.writer.seek(goal)?;
        self.reader = Reader::default();
        Ok(())
    }

    fn flush(&mut self, console: &mut Console) -> bool {
        let flushed = !self.failed && self.check(|file| file.writer.flush(), console);
        console.report.calls += mem::take(&mut self.unflushed);
        flushed
    }

    fn check(
        &mut self,
        action: impl FnOnce(&mut Self) -> io::Result<()>,
        console: &mut Console,
    ) -> bool {
        let Err(error) = action(self) else {
            return true;
        };
        self.failed = true;
        console.unwritten += mem::take(&mut self.unflushed);
        console.note_error(format!("{}: {error}", self.path.display()));
        false
    }
}

pub(super) fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}
