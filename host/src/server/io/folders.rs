//! The folders that a kernel may read under, and those that it may change.
//!
//! A name means what it means to the system, and the grants only say yes or no. `cap_std` then opens
//! it from a granted folder, so not even a link that appears meanwhile leads out.

mod entries;

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use cap_std::fs::Dir;

pub(crate) use self::entries::{Opened, Seen, permitted};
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
pub(crate) enum Right {
    Read,
    Change,
    /// Either of those shows what exists.
    See,
}

impl Right {
    pub(crate) fn refusal(self) -> io::Error {
        denied(match self {
            Self::Change => "it is outside the folders that may be changed (see --allow-dir)",
            _ => "it is outside the folders that may be read (see --allow-read)",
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
        let lists: [&[Folder]; 2] = match right {
            Right::Read => [&self.readable, &[]],
            Right::Change => [&self.writable, &[]],
            Right::See => [&self.readable, &self.writable],
        };
        let mut all = lists.into_iter().flatten();
        (all.find(|each| folder.starts_with(&each.real))).ok_or_else(|| right.refusal())
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        self.working.clone().map_or_else(std::env::current_dir, Ok)
    }

    fn is_on_the_way(&self, folder: &Path) -> bool {
        self.ways.contains(folder)
            || self
                .working_folder()
                .is_ok_and(|own| own.starts_with(folder))
    }

    /// Where a path leads. Outside the grants, every failure looks the same.
    fn follow(&self, path: &Path, to_the_end: bool, right: Right) -> io::Result<Entry> {
        if path.as_os_str().is_empty() {
            return Err(io::Error::from_raw_os_error(libc::ENOENT));
        }
        let start = match path.is_absolute() {
            true => "/".into(),
            false => self.working_folder()?,
        };
        let may_enter =
            |folder: &Path| self.grant(Right::See, folder).is_ok() || self.is_on_the_way(folder);
        paths::follow(start, path, to_the_end, may_enter).map_err(|dead| match dead {
            Dead::In(folder, error) if self.grant(right, &folder).is_ok() => error,
            _ => right.refusal(),
        })
    }

    /// As [`Self::follow`], for a call on the file and not on its name. A granted folder covers itself.
    fn find(&self, path: &Path, follows: bool, right: Right) -> io::Result<Entry> {
        let has_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let entry = self.follow(path, follows || has_slash, right)?;
        let is_plain = entry.name.file_name().is_some()
            && (self.readable.iter().chain(&self.writable))
                .all(|grant| grant.real != entry.folder.join(&entry.name))
            && self.grant(Right::See, &entry.folder).is_ok();
        Ok(match is_plain {
            true => entry,
            false => entry.as_folder().unwrap_or(entry),
        })
    }

    /// A granted folder, and the way from it to an entry.
    fn place(&self, entry: &Entry, right: Right) -> io::Result<(&Dir, PathBuf)> {
        let grant = self.grant(right, &entry.folder)?;
        let below = entry.folder.strip_prefix(&grant.real);
        Ok((&grant.dir, below.expect("it covers it").join(&entry.name)))
    }

    /// The folder that holds an entry.
    fn parent(&self, entry: &Entry, right: Right) -> io::Result<Dir> {
        let grant = self.grant(right, &entry.folder)?;
        let below = entry.folder.strip_prefix(&grant.real);
        (grant.dir).open_dir(Path::new(".").join(below.expect("it covers it")))
    }
}
