//! Opens, looks at, makes, removes and renames what lies in the granted folders.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, AtFlags, OFlags};
use rustix::io::Errno;

use super::{Folders, Right, denied};
use crate::server::io::mode::Mode;
use crate::server::io::paths::{Entry, link_to};

/// It holds nothing, so it needs no grant.
const NULL_DEVICE: &str = "/dev/null";

/// A regular file, a folder, or the null device.
pub(crate) struct Opened {
    pub(crate) file: File,
    /// Whether the kernel may set its permissions, owner and times.
    pub(crate) may_change: bool,
}

/// Anything that exists, opened only to be looked at.
pub(crate) struct Seen {
    pub(crate) file: File,
    /// Absolute, with no links before its end.
    pub(crate) path: PathBuf,
    /// If not, it is on the way to a grant, and no more than its kind and identity may show.
    pub(crate) is_granted: bool,
}

/// A kernel may not make a program that runs with the host's rights.
pub(crate) fn permitted(permissions: u32, is_folder: bool) -> io::Result<rustix::fs::Mode> {
    match permissions & (libc::S_ISUID | libc::S_ISGID) == 0 || is_folder {
        true => Ok(rustix::fs::Mode::from_raw_mode(permissions & 0o7777)),
        false => Err(denied(
            "a kernel may not set a file's set-user-ID or set-group-ID bit",
        )),
    }
}

fn open_ungranted(path: &Path, flags: OFlags) -> io::Result<File> {
    let flags = flags | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, rustix::fs::Mode::empty())?.into())
}

impl Folders {
    /// One name, in a folder that `cap_std` has opened, and never through a link.
    fn open_entry(
        &self,
        entry: &Entry,
        right: Right,
        mut flags: OFlags,
        permissions: u32,
    ) -> io::Result<File> {
        let (parent, (name, has_slash)) = (self.parent(entry, right)?, entry.bare_name());
        if name == Path::new("..") {
            return Err(right.refusal());
        }
        if has_slash && flags.contains(OFlags::CREATE) {
            return Err(Errno::ISDIR.into());
        }
        flags |= OFlags::NOFOLLOW | OFlags::CLOEXEC;
        flags.set(
            OFlags::DIRECTORY,
            has_slash || flags.contains(OFlags::DIRECTORY),
        );
        Ok(rustix::fs::openat(parent, name, flags, permitted(permissions, false)?)?.into())
    }

    /// This comes before opening, which may empty the file.
    fn check(&self, folder: &Path, reads: bool, changes: bool) -> io::Result<()> {
        let rights = [(changes, Right::Change), (reads, Right::Read)];
        (rights.into_iter().filter(|&(is_needed, _)| is_needed))
            .try_for_each(|(_, right)| self.grant(right, folder).map(drop))
    }

    pub(crate) fn open(&self, path: &Path, mode: Mode) -> io::Result<Opened> {
        if path.as_os_str() == NULL_DEVICE {
            let (file, may_change) = (open_ungranted(path, mode.system_flags())?, false);
            return Ok(Opened { file, may_change });
        }
        let right = if mode.changes() {
            Right::Change
        } else {
            Right::Read
        };
        let entry = match mode.system_flags().contains(OFlags::CREATE) && !mode.follows() {
            true => self.follow(path, false, right)?,
            false => self.find(path, mode.follows(), right)?,
        };
        self.check(&entry.folder, mode.reads(), mode.changes())?;
        let file = self.open_entry(&entry, right, mode.system_flags(), mode.permissions)?;
        let kind = file.metadata()?.file_type();
        if !kind.is_file() && !kind.is_dir() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let may_change = self.grant(Right::Change, &entry.folder).is_ok();
        Ok(Opened { file, may_change })
    }

    /// The same file in another mode, whatever has become of its name.
    pub(crate) fn reopen(&self, file: &File, mode: Mode, is_temporary: bool) -> io::Result<File> {
        let (link, flags) = (link_to(file), mode.system_flags());
        let name = fs::read_link(&link)?;
        if !is_temporary && name.as_os_str() != NULL_DEVICE {
            self.check(&name.with_file_name(""), mode.reads(), mode.changes())?;
        }
        open_ungranted(&link, flags)
    }

    pub(crate) fn look(&self, path: &Path, follows: bool) -> io::Result<Seen> {
        let ungranted = |path: PathBuf| {
            let (file, is_granted) = (
                open_ungranted(&path, OFlags::PATH | OFlags::NOFOLLOW)?,
                false,
            );
            Ok(Seen {
                file,
                path,
                is_granted,
            })
        };
        if path.as_os_str() == NULL_DEVICE {
            return ungranted(path.into());
        }
        let entry = self.find(path, follows, Right::See)?;
        let path = entry
            .folder
            .join(&entry.name)
            .components()
            .collect::<PathBuf>();
        if self.grant(Right::See, &entry.folder).is_err() && self.is_on_the_way(&path) {
            return ungranted(path);
        }
        let (file, is_granted) = (self.open_entry(&entry, Right::See, OFlags::PATH, 0)?, true);
        Ok(Seen {
            file,
            path,
            is_granted,
        })
    }

    /// A file whose permissions, owner and times may be set.
    pub(crate) fn open_to_change(&self, path: &Path, follows: bool) -> io::Result<File> {
        let entry = self.find(path, follows, Right::Change)?;
        let file = self.open_entry(&entry, Right::Change, OFlags::PATH, 0)?;
        match file.metadata()?.file_type() {
            kind if kind.is_file() || kind.is_dir() || kind.is_symlink() => Ok(file),
            _ => Err(denied("it is not a regular file")),
        }
    }

    /// Succeeds if the grants and the system both allow it.
    pub(crate) fn access(&self, path: &Path, rights: Access) -> io::Result<()> {
        let seen = self.look(path, true)?;
        if seen.path.as_os_str() != NULL_DEVICE {
            let [reads, writes] =
                [Access::READ_OK, Access::WRITE_OK].map(|right| rights.contains(right));
            self.check(&seen.path, reads, writes)?;
        }
        Ok(rustix::fs::access(link_to(&seen.file), rights)?)
    }

    pub(crate) fn make_folder(&self, path: &Path, permissions: u32) -> io::Result<()> {
        // Programs make each folder of a path in turn, and expect this of those that are there.
        if self.look(path, false).is_ok() {
            return Err(Errno::EXIST.into());
        }
        let entry = self.follow(path, false, Right::Change)?;
        let parent = self.parent(&entry, Right::Change)?;
        Ok(rustix::fs::mkdirat(
            parent,
            &entry.name,
            permitted(permissions, true)?,
        )?)
    }

    /// Removes a name: only a folder's, or only another's.
    pub(crate) fn unlink(&self, path: &Path, is_folder: bool) -> io::Result<()> {
        let entry = self.follow(path, false, Right::Change)?;
        let flags = if is_folder {
            AtFlags::REMOVEDIR
        } else {
            AtFlags::empty()
        };
        Ok(rustix::fs::unlinkat(
            self.parent(&entry, Right::Change)?,
            &entry.name,
            flags,
        )?)
    }

    pub(crate) fn remove(&self, path: &Path) -> io::Result<()> {
        match self.unlink(path, false) {
            Err(error) if error.kind() == ErrorKind::IsADirectory => self.unlink(path, true),
            removed => removed,
        }
    }

    /// A folder or a link could take a granted folder's place, so only files move.
    pub(crate) fn rename(&self, old: &Path, new: &Path) -> io::Result<()> {
        let old = self.follow(old, false, Right::Change)?;
        let new = self.follow(new, false, Right::Change)?;
        let (from, old_path) = self.place(&old, Right::Change)?;
        let (to, new_path) = self.place(&new, Right::Change)?;
        if !from.symlink_metadata(&old_path)?.is_file() {
            return Err(denied("only regular files can be renamed"));
        }
        let may_read = |entry: &Entry| self.grant(Right::Read, &entry.folder).is_ok();
        if may_read(&new) && !may_read(&old) {
            return Err(denied(
                "that would let the kernel read it (see --allow-read)",
            ));
        }
        from.rename(old_path, to, new_path)
    }
}
