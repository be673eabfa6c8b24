//! The files that a kernel has opened, by their handles.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Seek, SeekFrom};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::fs::OFlags;
use wavelibc_wire::input::{WINDOWS, window_of};
use wavelibc_wire::stream;

use super::console::Console;
use super::folders::{Folders, Opened};
use super::mode::Mode;
use super::open_file::OpenFile;
use super::temporary;

const MAX_OPEN: usize = 256;
const STANDARD: [u32; 3] = [stream::STDIN, stream::STDOUT, stream::STDERR];
const _: () = assert!(MAX_OPEN + STANDARD.len() <= WINDOWS as usize);

pub(crate) struct Files {
    pub(crate) folders: Folders,
    open: HashMap<u32, OpenFile>,
    /// Handles are not reused, so a closed one stays invalid.
    unused_handles: Range<u32>,
    /// The files that have got text since the last flush.
    dirty: Vec<u32>,
    temporary: temporary::Total,
}

impl Files {
    pub(crate) fn new(folders: Folders) -> Self {
        Self {
            folders,
            open: HashMap::new(),
            unused_handles: stream::FILES,
            dirty: Vec::new(),
            temporary: temporary::Total::default(),
        }
    }

    /// Opens a file as `open` does, or as `fopen` if it is for a stream. It gets the handle of one that
    /// was closed, or else a new one.
    pub(crate) fn open(
        &mut self,
        path: &Path,
        mode: Mode,
        is_stream: bool,
        handle: Option<u32>,
    ) -> io::Result<u32> {
        self.add(handle, |files| {
            let opened = files.folders.open(path, mode)?;
            let file = OpenFile::new(opened, path.display().to_string(), None, mode);
            if is_stream {
                file.into_stream()
            } else {
                Ok(file)
            }
        })
    }

    /// A file in no folder, with these bytes. It stands for a kernel's memory if it has a `limit`.
    pub(crate) fn open_temporary(
        &mut self,
        mode: Mode,
        bytes: &[u8],
        limit: Option<u64>,
    ) -> io::Result<u32> {
        self.add(None, |files| {
            let (mut file, mut share) = files.temporary.open(limit)?;
            share.resize(bytes.len() as u64)?;
            file.write_all_at(bytes, 0)?;
            if mode.appends() {
                rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
                file.seek(SeekFrom::End(0))?;
            }
            let opened = Opened {
                file,
                may_change: true,
            };
            Ok(OpenFile::new(
                opened,
                "a temporary file".into(),
                Some(share),
                mode,
            ))
        })
    }

    /// Gives an open file another mode, or closes it if that fails. It has been flushed.
    pub(crate) fn reopen(&mut self, handle: u32, mode: io::Result<Mode>) -> io::Result<u32> {
        let file = self.open.remove(&handle).expect("it is open");
        self.add(Some(handle), |files| file.reopen(mode?, &files.folders))
    }

    fn add(
        &mut self,
        handle: Option<u32>,
        open: impl FnOnce(&Self) -> io::Result<OpenFile>,
    ) -> io::Result<u32> {
        let exhausted = |why: String| Err(io::Error::new(ErrorKind::QuotaExceeded, why));
        if self.open.len() == MAX_OPEN {
            return exhausted(format!("{MAX_OPEN} files are open already"));
        }
        let Some(handle) = handle.or_else(|| self.next_handle()) else {
            return exhausted("the server has run out of handles".into());
        };
        let file = open(self)?;
        self.open.insert(handle, file);
        self.unused_handles.start = self.unused_handles.start.max(handle + 1);
        Ok(handle)
    }

    /// One whose window no open stream has.
    fn next_handle(&self) -> Option<u32> {
        let mut is_taken = [false; WINDOWS as usize];
        (self.open.keys().chain(&STANDARD)).for_each(|&handle| is_taken[window_of(handle)] = true);
        (self.unused_handles.clone()).find(|&handle| !is_taken[window_of(handle)])
    }

    pub(crate) fn get(&mut self, handle: u32) -> Option<&mut OpenFile> {
        self.open.get_mut(&handle)
    }

    /// Writes text that ends `calls` calls to an open file, and says whether that worked.
    pub(crate) fn write(
        &mut self,
        handle: u32,
        text: &[u8],
        calls: u64,
        console: &mut Console,
    ) -> bool {
        if !self.dirty.contains(&handle) {
            self.dirty.push(handle);
        }
        (self.get(handle)).is_some_and(|file| file.write(text, calls, console))
    }

    pub(crate) fn flush(&mut self, console: &mut Console) {
        for handle in self.dirty.drain(..) {
            if let Some(file) = self.open.get_mut(&handle) {
                file.flush(console);
            }
        }
    }

    /// The error number of any open file that has lost text.
    pub(crate) fn any_loss(&self) -> Option<u32> {
        self.open.values().find_map(|file| file.loss)
    }

    /// Closes a file, and gives the error number if any of its text was lost.
    pub(crate) fn close(&mut self, handle: u32, console: &mut Console) -> Option<u32> {
        self.dirty.retain(|&other| other != handle);
        self.open.remove(&handle)?.close(console)
    }
}
