//! One file that a kernel has opened. Text that fails to reach it is counted, and never sent again.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::mem;
use std::os::fd::IntoRawFd;
use std::os::unix::fs::FileExt;

use wavelibc_wire::call::errno::EINVAL;

use super::console::Console;
use super::folders::{Folders, Opened};
use super::mode::Mode;
use super::reader::{Indicators, Reader, Reading, Want};
use super::temporary::Share;
use crate::server::calls::reply::{Refusal, Reply, errno_of};

/// How much text is gathered before it is sent.
const BATCH: usize = 64 << 10;

pub(crate) struct OpenFile {
    pub(crate) file: File,
    pub(crate) may_change: bool,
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
    pub(crate) fn new(opened: Opened, name: String, share: Option<Share>, mode: Mode) -> Self {
        Self {
            file: opened.file,
            may_change: opened.may_change,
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
        }
    }

    /// Does what `fopen` does beyond `open`.
    pub(crate) fn into_stream(mut self) -> io::Result<Self> {
        if self.file.metadata()?.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        if self.mode.appends() && !self.mode.reads() {
            self.file.seek(SeekFrom::End(0))?;
        }
        Ok(self)
    }

    /// The same file in another mode. It has been flushed.
    pub(crate) fn reopen(self, mode: Mode, folders: &Folders) -> io::Result<Self> {
        let file = folders.reopen(&self.file, mode, self.share.is_some())?;
        let may_change = self.may_change;
        Self::new(Opened { file, may_change }, self.name, self.share, mode).into_stream()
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
        // Programs use a full buffer as they use `snprintf`, so that is left to `errno`.
        if let (Err(error), Some(_)) = (&result, self.limit()) {
            (console.report.calls, self.loss) =
                (console.report.calls + calls, Some(errno_of(error)));
            return false;
        }
        *match result {
            Ok(()) => &mut console.report.calls,
            Err(_) => &mut console.unwritten,
        } += calls;
        result
            .map_err(|error| self.loss = Some(tell(&self.name, &error, console)))
            .is_ok()
    }

    fn limit(&self) -> Option<u64> {
        self.share.as_ref()?.limit
    }

    fn send(&mut self) -> io::Result<()> {
        let (unsent, mut done) = (mem::take(&mut self.unsent), 0);
        let mut result = Ok(());
        while done < unsent.len() && result.is_ok() {
            result = match self.write_at(&unsent[done..], None) {
                Ok(0) => Err(ErrorKind::WriteZero.into()),
                Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
                written => written.map(|len| done += len),
            };
        }
        (self.unsent, self.sent) = (unsent, self.sent + done as u64);
        result
    }

    /// One write of the system's, at the file's own position unless it gets another.
    pub(crate) fn write_at(
        &mut self,
        mut bytes: &[u8],
        position: Option<u64>,
    ) -> io::Result<usize> {
        if position.is_none() {
            self.reader.give_back(&mut &self.file)?;
        }
        if let Some(share) = self.share.as_mut().filter(|_| !bytes.is_empty()) {
            let size = self.file.metadata()?.len();
            let start = match position {
                _ if self.mode.appends() => size,
                Some(position) => position,
                None => self.file.stream_position()?,
            };
            let room = share
                .limit
                .map_or(u64::MAX, |limit| limit.saturating_sub(start));
            if room == 0 {
                return Err(ErrorKind::StorageFull.into());
            }
            bytes = &bytes[..bytes.len().min(room as usize)];
            share.resize(size.max(start.saturating_add(bytes.len() as u64)))?;
        }
        match position {
            Some(position) => self.file.write_at(bytes, position),
            None => self.file.write(bytes),
        }
    }

    pub(crate) fn set_size(&mut self, size: u64) -> io::Result<()> {
        if let Some(share) = self.share.as_mut().filter(|_| self.mode.writes()) {
            share.resize(size)?;
        }
        self.file.set_len(size)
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
        if let (Want::Seek(goal), Some(limit)) = (&reading.want, self.limit())
            && self
                .reader
                .resolve(&mut &self.file, *goal)
                .is_ok_and(|goal| goal > limit)
        {
            return Ok(Reply::failed(EINVAL));
        }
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
