//! Follows a path as the system does, but only through the folders that a caller allows.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

/// Linux's limit for one path.
const MOST_LINKS: u32 = 40;

/// A name in a folder. It need not exist.
pub(crate) struct Entry {
    /// Absolute, with no links.
    pub(crate) folder: PathBuf,
    /// It keeps a final slash.
    pub(crate) name: PathBuf,
}

impl Entry {
    /// The same as `.` within itself, if it is a folder.
    pub(crate) fn as_folder(&self) -> Option<Entry> {
        let mut folder = self.folder.clone();
        match self.name.components().next() {
            Some(Component::ParentDir) => _ = folder.pop(),
            Some(Component::Normal(name)) => folder.push(name),
            _ => {}
        }
        let name = ".".into();
        (fs::symlink_metadata(&folder).ok()?.is_dir()).then_some(Entry { folder, name })
    }

    /// The name without a final slash, and whether it had one.
    pub(crate) fn bare_name(&self) -> (&Path, bool) {
        let has_slash = self.name.as_os_str().as_bytes().ends_with(b"/");
        (self.name.components().as_path(), has_slash)
    }
}

/// A name for an open file, whatever has become of its own.
pub(crate) fn link_to(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Why a path leads nowhere.
pub(crate) enum Dead {
    /// The system's error for a name in this folder.
    In(PathBuf, io::Error),
    Barred,
}

pub(crate) fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Where `path` leads from `folder`, which has no links. Unless `to_the_end`, a final link stays.
pub(crate) fn follow(
    mut folder: PathBuf,
    path: &Path,
    to_the_end: bool,
    mut may_enter: impl FnMut(&Path) -> bool,
) -> Result<Entry, Dead> {
    let (mut rest, mut links) = (path.as_os_str().as_bytes().to_vec(), 0);
    loop {
        if rest.starts_with(b"/") {
            folder = "/".into();
        }
        if !may_enter(&folder) {
            return Err(Dead::Barred);
        }
        let slashes = |bytes: &[u8]| bytes.iter().take_while(|&&byte| byte == b'/').count();
        let start = slashes(&rest);
        let end = memchr::memchr(b'/', &rest[start..]).map_or(rest.len(), |len| start + len);
        let next = end + slashes(&rest[end..]);
        let (name, is_last) = (path_of(&rest[start..end]), next == rest.len());

        let whole = folder.join(name);
        let link = fs::read_link(&whole).ok();
        if let Some(target) = link.filter(|_| to_the_end || !is_last) {
            links += 1;
            if links > MOST_LINKS {
                return Err(Dead::In(folder, io::Error::from_raw_os_error(libc::ELOOP)));
            }
            rest = [target.as_os_str().as_bytes(), &rest[end..]].concat();
        } else if is_last {
            let name = path_of(&rest[start..]).into();
            return Ok(Entry { folder, name });
        } else {
            // With the slash, anything but a folder is an error.
            if let Err(error) = fs::symlink_metadata(whole.join("")) {
                return Err(Dead::In(folder, error));
            }
            match name.as_os_str().as_bytes() {
                b"." => {}
                b".." => _ = folder.pop(),
                _ => folder = whole,
            }
            rest.drain(..next);
        }
    }
}
