//! Paths and folders, under the host's grants.

mod files;
mod metadata;

pub use files::{File, OpenOptions};
pub use metadata::{FileAttr, FilePermissions, FileTimes, FileType};

use crate::ffi::{OsString, c_void};
use crate::path::{Path, PathBuf};
use crate::sys::c::{self, checked, present, with_text};
pub use crate::sys::fs::common::{Dir, copy, exists, remove_dir_all};
use crate::sys::unsupported;
use crate::{io, ptr, vec};

const AT_FDCWD: i32 = -100;
const AT_SYMLINK_NOFOLLOW: i32 = 0x100;
const PATH_MAX: usize = 4096;

/// For a call that gives only success or failure.
fn on(path: &Path, call: impl Fn(c::Text) -> i32) -> io::Result<()> {
    with_text(path, |path| checked(call(path)).map(drop))
}

pub fn stat(path: &Path) -> io::Result<FileAttr> {
    // SAFETY: the path is a C string.
    with_text(path, |path| {
        FileAttr::read(|status| unsafe { c::stat(path, status) })
    })
}

pub fn lstat(path: &Path) -> io::Result<FileAttr> {
    // SAFETY: the path is a C string.
    with_text(path, |path| {
        FileAttr::read(|status| unsafe { c::lstat(path, status) })
    })
}

pub fn unlink(path: &Path) -> io::Result<()> {
    // SAFETY: the path is a C string.
    on(path, |path| unsafe { c::unlink(path) })
}

pub fn rmdir(path: &Path) -> io::Result<()> {
    // SAFETY: the path is a C string.
    on(path, |path| unsafe { c::rmdir(path) })
}

pub fn rename(old: &Path, new: &Path) -> io::Result<()> {
    // SAFETY: both are C strings.
    with_text(old, |old| on(new, |new| unsafe { c::rename(old, new) }))
}

pub fn set_perm(path: &Path, permissions: FilePermissions) -> io::Result<()> {
    // SAFETY: the path is a C string.
    on(path, |path| unsafe { c::chmod(path, permissions.0) })
}

fn set_times_with(path: &Path, times: FileTimes, flags: i32) -> io::Result<()> {
    // SAFETY: the path is a C string.
    on(path, |path| unsafe {
        c::utimensat(AT_FDCWD, path, &times.for_c(), flags)
    })
}

pub fn set_times(path: &Path, times: FileTimes) -> io::Result<()> {
    set_times_with(path, times, 0)
}

pub fn set_times_nofollow(path: &Path, times: FileTimes) -> io::Result<()> {
    set_times_with(path, times, AT_SYMLINK_NOFOLLOW)
}

pub fn readlink(path: &Path) -> io::Result<PathBuf> {
    with_text(path, |path| {
        let mut text = vec![0; PATH_MAX];
        // SAFETY: the path is a C string, and the text has that room.
        let len = checked(unsafe { c::readlink(path, text.as_mut_ptr(), text.len()) })?;
        Ok(c::owned(&text[..len]).into())
    })
}

pub fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    // SAFETY: the path is a C string, and the result is one from the heap.
    with_text(path, |path| unsafe {
        let found = present(c::realpath(path, ptr::null_mut()))?;
        let copy = c::copied(found);
        c::free(found.cast());
        Ok(copy.into())
    })
}

pub fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    unsupported()
}

pub fn link(_: &Path, _: &Path) -> io::Result<()> {
    unsupported()
}

#[derive(Debug)]
pub struct DirBuilder;

impl DirBuilder {
    pub fn new() -> Self {
        Self
    }

    pub fn mkdir(&self, path: &Path) -> io::Result<()> {
        // SAFETY: the path is a C string.
        on(path, |path| unsafe { c::mkdir(path, 0o777) })
    }
}

/// The host lists a folder at once.
#[derive(Debug)]
pub struct ReadDir(vec::IntoIter<DirEntry>);

#[derive(Debug)]
pub struct DirEntry {
    path: PathBuf,
    kind: FileType,
}

pub fn readdir(path: &Path) -> io::Result<ReadDir> {
    // SAFETY: the path is a C string.
    let folder: *mut c_void = with_text(path, |path| present(unsafe { c::opendir(path) }))?;
    let mut entries = Vec::new();
    // SAFETY: the folder is open until the end, an entry lasts until the next, and `errno` is this thread's.
    let error = unsafe {
        loop {
            *c::__errno_location() = 0;
            let entry = c::readdir(folder);
            if entry.is_null() {
                break;
            }
            let name = c::copied((&raw const (*entry).name).cast());
            if name != "." && name != ".." {
                entries.push(DirEntry {
                    path: path.join(name),
                    kind: FileType((*entry).kind),
                });
            }
        }
        let error = io::Error::last_os_error();
        c::closedir(folder);
        error
    };
    match error.raw_os_error() {
        Some(0) => Ok(ReadDir(entries.into_iter())),
        _ => Err(error),
    }
}

impl Iterator for ReadDir {
    type Item = io::Result<DirEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(Ok)
    }
}

impl DirEntry {
    pub fn path(&self) -> PathBuf {
        self.path.clone()
    }

    pub fn file_name(&self) -> OsString {
        self.path.file_name().unwrap_or_default().to_owned()
    }

    pub fn metadata(&self) -> io::Result<FileAttr> {
        lstat(&self.path)
    }

    pub fn file_type(&self) -> io::Result<FileType> {
        match self.kind {
            FileType(0) => Ok(self.metadata()?.file_type()),
            known => Ok(known),
        }
    }
}
