//! Open files, on the libc's descriptors.

use super::metadata::{FileAttr, FilePermissions, FileTimes};
use crate::fs::TryLockError;
use crate::io::{self, BorrowedCursor, IoSlice, IoSliceMut, SeekFrom};
use crate::path::Path;
use crate::sync::Arc;
use crate::sys::c::{self, checked, with_text};
use crate::sys::{unsupported, unsupported_err};

const O_WRONLY: i32 = 1;
const O_RDWR: i32 = 2;
const O_CREAT: i32 = 0o100;
const O_EXCL: i32 = 0o200;
const O_TRUNC: i32 = 0o1000;
const O_APPEND: i32 = 0o2000;

#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    read: bool,
    write: bool,
    append: bool,
    truncate: bool,
    create: bool,
    create_new: bool,
}

macro_rules! setters {
    ($($name:ident)*) => {$(
        pub fn $name(&mut self, is_on: bool) {
            self.$name = is_on;
        }
    )*};
}

impl OpenOptions {
    setters!(read write append truncate create create_new);

    pub fn new() -> Self {
        Self::default()
    }

    /// `None` for options that contradict each other.
    fn flags(&self) -> Option<i32> {
        let writes = self.write || self.append;
        let is_sound = match writes {
            true => !(self.append && self.truncate) || self.create_new,
            false => self.read && !(self.truncate || self.create || self.create_new),
        };
        let flags = [
            (writes, if self.read { O_RDWR } else { O_WRONLY }),
            (self.append, O_APPEND),
            (self.truncate, O_TRUNC),
            (self.create, O_CREAT),
            (self.create_new, O_CREAT | O_EXCL),
        ];
        let chosen = flags.into_iter().filter(|&(is_on, _)| is_on);
        is_sound.then(|| chosen.fold(0, |all, (_, flag)| all | flag))
    }
}

#[derive(Debug)]
struct Descriptor(i32);

impl Drop for Descriptor {
    fn drop(&mut self) {
        c::close(self.0);
    }
}

/// Its clones share the descriptor, and so the position.
#[derive(Debug)]
pub struct File(Arc<Descriptor>);

impl File {
    pub fn open(path: &Path, options: &OpenOptions) -> io::Result<File> {
        let contradiction = io::const_error!(
            io::ErrorKind::InvalidInput,
            "the options for opening a file contradict each other"
        );
        let flags = options.flags().ok_or(contradiction)?;
        // SAFETY: the path is a C string, and the permissions follow the flags.
        let number = with_text(path, |path| checked(unsafe { c::open(path, flags, 0o666) }))?;
        Ok(File(Arc::new(Descriptor(number as i32))))
    }

    fn number(&self) -> i32 {
        self.0.0
    }

    pub fn duplicate(&self) -> io::Result<File> {
        Ok(File(self.0.clone()))
    }

    pub fn file_attr(&self) -> io::Result<FileAttr> {
        FileAttr::read(|status| c::fstat(self.number(), status))
    }

    pub fn size(&self) -> Option<io::Result<u64>> {
        Some(self.file_attr().map(|status| status.size()))
    }

    pub fn read(&self, to: &mut [u8]) -> io::Result<usize> {
        // SAFETY: it has that room.
        checked(unsafe { c::read(self.number(), to.as_mut_ptr(), to.len()) })
    }

    pub fn read_buf(&self, mut to: BorrowedCursor<'_>) -> io::Result<()> {
        // SAFETY: it has that room, and `read` has filled as much as it says.
        unsafe {
            let len = c::read(
                self.number(),
                to.as_mut().as_mut_ptr().cast(),
                to.capacity(),
            );
            to.advance_unchecked(checked(len)?);
        }
        Ok(())
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the bytes are readable.
        checked(unsafe { c::write(self.number(), bytes.as_ptr(), bytes.len()) })
    }

    pub fn read_vectored(&self, parts: &mut [IoSliceMut<'_>]) -> io::Result<usize> {
        io::default_read_vectored(|part| self.read(part), parts)
    }

    pub fn write_vectored(&self, parts: &[IoSlice<'_>]) -> io::Result<usize> {
        io::default_write_vectored(|part| self.write(part), parts)
    }

    pub fn is_read_vectored(&self) -> bool {
        false
    }

    pub fn is_write_vectored(&self) -> bool {
        false
    }

    pub fn flush(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn seek(&self, to: SeekFrom) -> io::Result<u64> {
        let (offset, whence) = match to {
            SeekFrom::Start(offset) => (offset as i64, 0),
            SeekFrom::Current(offset) => (offset, 1),
            SeekFrom::End(offset) => (offset, 2),
        };
        Ok(checked(c::lseek(self.number(), offset, whence))? as u64)
    }

    pub fn tell(&self) -> io::Result<u64> {
        self.seek(SeekFrom::Current(0))
    }

    pub fn truncate(&self, size: u64) -> io::Result<()> {
        checked(c::ftruncate(self.number(), size as i64)).map(drop)
    }

    pub fn fsync(&self) -> io::Result<()> {
        checked(c::fsync(self.number())).map(drop)
    }

    pub fn datasync(&self) -> io::Result<()> {
        checked(c::fdatasync(self.number())).map(drop)
    }

    pub fn set_permissions(&self, permissions: FilePermissions) -> io::Result<()> {
        checked(c::fchmod(self.number(), permissions.0)).map(drop)
    }

    pub fn set_times(&self, times: FileTimes) -> io::Result<()> {
        checked(c::futimens(self.number(), &times.for_c())).map(drop)
    }

    pub fn lock(&self) -> io::Result<()> {
        unsupported()
    }

    pub fn lock_shared(&self) -> io::Result<()> {
        unsupported()
    }

    pub fn unlock(&self) -> io::Result<()> {
        unsupported()
    }

    pub fn try_lock(&self) -> Result<(), TryLockError> {
        Err(TryLockError::Error(unsupported_err()))
    }

    pub fn try_lock_shared(&self) -> Result<(), TryLockError> {
        self.try_lock()
    }
}
