//! One file that a kernel has opened. Text that fails to reach it is counted, and never sent again.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::mem;
use std::os::fd::IntoRawFd;

use super::console::Console;
use super::folders::Folders;
use super::mode::Mode;
use super::reader::{Indicators, Reader, Reading};
use super::temporary::Share;
use crate::server::calls::reply::{Refusal, Reply, errno_of};

/// How much text is gathered before it is sent.
const BATCH: usize = 64 << 10;

pub(crate) struct OpenFile {
    file: File,
    /// What messages call it.
    name: String,
    /// Only a temporary file has one.
    share: Option<Share>,
    pub(crate) mode: Mode,
    reader: Reader,
    pub(crate) indicators: Indicators,
    unsent: Vec<u8>,
    /// The calls that end in that text.
    unsent_calls: u64,
    /// The bytes that the system has ever taken.
    pub(crate) sent: u64,
    /// A piece of the call in hand has failed, and so must the rest.
    is_dropping: bool,
    /// The error number of the last loss, until `clearerr`.
    pub(crate) loss: Option<u32>,
}

impl OpenFile {
    pub(crate) fn new(
        mut file: File,
        name: String,
        share: Option<Share>,
        mode: Mode,
    ) -> io::Result<Self> {
        if mode.appends() && !mode.reads {
            file.seek(SeekFrom::End(0))?;
        }
        Ok(Self {
            file,
            name,
            share,
            mode,
            reader: Reader::default(),
            indicators: Indicators::default(),
            unsent: Vec::new(),
            unsent_calls: 0,
            sent: 0,
            is_dropping: false,
            loss: None,
        })
    }

    /// The same file in another mode. It has been flushed.
    pub(crate) fn reopen(self, mode: Mode, folders: &Folders) -> io::Result<Self> {
        let file = folders.reopen(&self.file, mode, self.share.is_some())?;
        Self::new(file, self.name, self.share, mode)
    }

    /// What [`Self::sent`] will be if the text so far all arrives.
    pub(crate) fn taken(&self) -> u64 {
        self.sent + self.unsent.len() as u64
    }

    /// Takes text that ends `calls` calls, and says whether none of it is lost yet.
    pub(crate) fn write(&mut self, text: &[u8], calls: u64, console: &mut Console) -> bool {
        let is_taken = if self.is_dropping {
            console.unwritten += calls;
            false
        } else {
            self.unsent.extend_from_slice(text);
            self.unsent_calls += calls;
            self.unsent.len() < BATCH || self.flush(console)
        };
        self.is_dropping = !is_taken && calls == 0;
        is_taken
    }

    /// Says whether all that was waiting has arrived.
    pub(crate) fn flush(&mut self, console: &mut Console) -> bool {
        let (result, calls) = (self.send(), mem::take(&mut self.unsent_calls));
        self.unsent.clear();
        self.unsent.shrink_to(2 * BATCH);
        *match result {
            Ok(()) => &mut console.report.calls,
            Err(_) => &mut console.unwritten,
        } += calls;
        result
            .map_err(|error| self.loss = Some(tell(&self.name, &error, console)))
            .is_ok()
    }

    fn send(&mut self) -> io::Result<()> {
        if self.unsent.is_empty() {
            return Ok(());
        }
        self.reader.give_back(&mut &self.file)?;
        if let Some(share) = &mut self.share {
            let size = self.file.metadata()?.len();
            let start = match self.mode.appends() {
                true => size,
                false => self.file.stream_position()?,
            };
            share.resize(size.max(start + self.unsent.len() as u64))?;
        }
        let mut rest = &self.unsent[..];
        while !rest.is_empty() {
            match self.file.write(rest) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(len) => (rest, self.sent) = (&rest[len..], self.sent + len as u64),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Gives the error number if any text was lost. A network's disk may say so only now.
    pub(crate) fn close(mut self, console: &mut Console) -> Option<u32> {
        self.flush(console);
        // SAFETY: the descriptor was the file's, which is gone.
        match unsafe { libc::close(self.file.into_raw_fd()) } {
            0 => self.loss,
            _ => Some(tell(&self.name, &io::Error::last_os_error(), console)),
        }
    }

    /// The file has been flushed.
    pub(crate) fn read(&mut self, reading: Reading) -> Result<Reply, Refusal> {
        (self.reader).serve(&mut &self.file, &self.indicators, reading, || true)
    }

    /// Takes bytes that an earlier read has shown.
    pub(crate) fn skip(&mut self, len: usize) {
        self.reader.skip(&mut &self.file, len);
    }

    /// Forgets what `ungetc` has put back, as `fflush` does.
    pub(crate) fn give_back(&mut self) {
        // That fails only before the file's start, where C leaves the result open.
        _ = self.reader.give_back(&mut &self.file);
    }
}

/// Reports a loss, and gives its error number.
fn tell(name: &str, error: &io::Error, console: &mut Console) -> u32 {
    console.note_error(&io::Error::new(error.kind(), format!("{name}: {error}")));
    errno_of(error)
}
