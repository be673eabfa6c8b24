//! What is known about a file.

use crate::io;
use crate::sys::c::{self, Timespec, checked};
use crate::sys::time::SystemTime;

const KIND_SHIFT: u32 = 12;
const WRITE_BITS: u32 = 0o222;
const UTIME_OMIT: i64 = (1 << 30) - 2;

#[derive(Clone)]
pub struct FileAttr(c::Stat);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilePermissions(pub(super) u32);

/// A folder entry's kind, which is also the top of a file's mode.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct FileType(pub(super) u8);

/// When it was last read, and last changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileTimes([Option<SystemTime>; 2]);

impl FileAttr {
    pub(super) fn read(call: impl FnOnce(&mut c::Stat) -> i32) -> io::Result<Self> {
        let mut status = c::Stat::default();
        checked(call(&mut status)).map(|_| Self(status))
    }

    pub fn size(&self) -> u64 {
        self.0.size
    }

    pub fn perm(&self) -> FilePermissions {
        FilePermissions(self.0.mode & ((1 << KIND_SHIFT) - 1))
    }

    pub fn file_type(&self) -> FileType {
        FileType((self.0.mode >> KIND_SHIFT) as u8)
    }

    pub fn accessed(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::of(self.0.accessed))
    }

    pub fn modified(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::of(self.0.modified))
    }

    pub fn created(&self) -> io::Result<SystemTime> {
        crate::sys::unsupported()
    }
}

impl FilePermissions {
    pub fn readonly(&self) -> bool {
        self.0 & WRITE_BITS == 0
    }

    pub fn set_readonly(&mut self, is_on: bool) {
        self.0 = if is_on {
            self.0 & !WRITE_BITS
        } else {
            self.0 | WRITE_BITS
        };
    }
}

impl FileType {
    pub fn is_dir(&self) -> bool {
        self.0 == 4
    }

    pub fn is_file(&self) -> bool {
        self.0 == 8
    }

    pub fn is_symlink(&self) -> bool {
        self.0 == 10
    }
}

impl FileTimes {
    pub fn set_accessed(&mut self, time: SystemTime) {
        self.0[0] = Some(time);
    }

    pub fn set_modified(&mut self, time: SystemTime) {
        self.0[1] = Some(time);
    }

    pub(super) fn for_c(self) -> [Timespec; 2] {
        let unchanged = Timespec {
            seconds: 0,
            nanoseconds: UTIME_OMIT,
        };
        self.0.map(|time| time.map_or(unchanged, SystemTime::for_c))
    }
}
