//! The folders that a kernel may read under, and those that it may change.
//!
//! A name means what it means to the system, and the grants only say yes or no. `cap_std` then opens
//! it from a granted folder, so not even a link that appears meanwhile leads out.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::path::{self, Path, PathBuf};

use cap_std::fs::Dir;

use super::mode::Mode;
use super::paths::{self, Dead, Entry};
use crate::Error;
use crate::server::options::Options;

#[derive(Default)]
pub(crate) struct Folders {
    readable: Vec<Folder>,
    writable: Vec<Folder>,
    /// The folders on the way to those. A path may pass through them, and through no others, which
    /// would show that they exist.
    ways: HashSet<PathBuf>,
    /// Where relative paths start, if not in the process's working folder.
    working: Option<PathBuf>,
}

struct Folder {
    dir: Dir,
    real: PathBuf,
}

/// What a call needs to be granted.
#[derive(Clone, Copy)]
enum Right {
    Read,
    Change,
}

impl Right {
    /// That of the folder from which a file is opened.
    fn of(mode: Mode) -> Self {
        if mode.writes {
            Self::Change
        } else {
            Self::Read
        }
    }

    fn refusal(self) -> io::Error {
        denied(match self {
            Self::Read => "it is outside the folders that may be read (see --allow-read)",
            Self::Change => "it is outside the folders that may be changed (see --allow-dir)",
        })
    }
}

fn denied(why: &str) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, why)
}

impl Folders {
    pub(crate) fn new(options: &Options) -> Result<Self, Error> {
        let refusal = |verb: &str, path: &Path, error: io::Error| {
            Error::Invalid(format!(
                "cannot {verb} the folder {}: {error}",
                path.display()
            ))
        };
        let mut ways = HashSet::new();
        let mut open = |path: &PathBuf| {
            let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
            _ = paths::follow("/".into(), &path::absolute(path)?, true, |way| {
                ways.insert(way.to_owned());
                true
            });
            let real = path.canonicalize()?;
            Ok(Folder { dir, real })
        };
        let mut open_all = |paths: &[PathBuf]| -> Result<_, Error> {
            (paths.iter())
                .map(|path| open(path).map_err(|error| refusal("allow", path, error)))
                .collect()
        };
        let working = (options.working_dir.as_ref()).map(|path| {
            (path.join("").canonicalize()).map_err(|error| refusal("work in", path, error))
        });
        Ok(Self {
            readable: open_all(&options.readable_dirs)?,
            writable: open_all(&options.allowed_dirs)?,
            working: working.transpose()?,
            ways,
        })
    }

    /// The grant that covers the names in `folder`.
    fn grant(&self, right: Right, folder: &Path) -> io::Result<&Folder> {
        let all = match right {
            Right::Read => &self.readable,
            Right::Change => &self.writable,
        };
        (all.iter().find(|each| folder.starts_with(&each.real))).ok_or_else(|| right.refusal())
    }

    /// Where a path leads. Outside the grants, every failure looks the same.
    fn follow(&self, path: &Path, to_the_end: bool, right: Right) -> io::Result<Entry> {
        if path.as_os_str().is_empty() {
            return Err(io::Error::from_raw_os_error(libc::ENOENT));
        }
        let start = match &self.working {
            _ if path.is_absolute() => "/".into(),
            Some(folder) => folder.clone(),
            None => std::env::current_dir()?,
        };
        let may_enter = |folder: &Path| {
            let is_granted = |right| self.grant(right, folder).is_ok();
            start.starts_with(folder)
                || self.ways.contains(folder)
                || [Right::Read, Right::Change].into_iter().any(is_granted)
        };
        paths::follow(start.clone(), path, to_the_end, may_enter).map_err(|dead| match dead {
            Dead::In(folder, error) if self.grant(right, &folder).is_ok() => error,
            _ => right.refusal(),
        })
    }

    /// A granted folder, and the way from it to an entry.
    fn place(&self, entry: &Entry, right: Right) -> io::Result<(&Dir, PathBuf)> {
        let grant = self.grant(right, &entry.folder)?;
        let below = entry.folder.strip_prefix(&grant.real);
        Ok((&grant.dir, below.expect("it covers it").join(&entry.name)))
    }

    /// This comes before opening, which may empty the file.
    fn check(&self, folder: &Path, mode: Mode) -> io::Result<()> {
        let rights = [(mode.writes, Right::Change), (mode.reads, Right::Read)];
        (rights.into_iter().filter(|&(is_needed, _)| is_needed))
            .try_for_each(|(_, right)| self.grant(right, folder).map(drop))
    }

    /// A regular file.
    pub(crate) fn open(&self, path: &Path, mode: Mode) -> io::Result<File> {
        let entry = self.follow(path, !mode.is_exclusive, Right::of(mode))?;
        self.check(&entry.folder, mode)?;
        let (dir, below) = self.place(&entry, Right::of(mode))?;
        let file = dir.open_with(below, &mode.options())?.into_std();
        match file.metadata()? {
            found if found.is_file() => Ok(file),
            found if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// The same file in another mode, whatever has become of its name.
    pub(crate) fn reopen(&self, file: &File, mode: Mode, is_temporary: bool) -> io::Result<File> {
        let link = format!("/proc/self/fd/{}", file.as_raw_fd());
        if !is_temporary {
            self.check(&fs::read_link(&link)?.with_file_name(""), mode)?;
        }
        mode.plain_options().open(link)
    }

    pub(crate) fn remove(&self, path: &Path) -> io::Result<()> {
        let entry = self.follow(path, false, Right::Change)?;
        let (dir, below) = self.place(&entry, Right::Change)?;
        match dir.remove_file(&below) {
            Err(error) if error.kind() == ErrorKind::IsADirectory => dir.remove_dir(below),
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
