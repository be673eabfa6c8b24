//! The folders that a kernel may read under, and those that it may change.
//!
//! Every path is followed by `cap_std` from an open folder, so neither `..` nor a link leads out.

use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use cap_std::fs::{Dir, File, OpenOptions, OpenOptionsExt};

use crate::Error;

#[derive(Default)]
pub(super) struct Folders {
    readable: Vec<Folder>,
    writable: Vec<Folder>,
}

struct Folder {
    dir: Dir,
    /// As it was given, made absolute.
    given: PathBuf,
    real: PathBuf,
}

/// A path below a folder.
#[derive(Clone, Copy)]
struct Place<'a>(&'a Folder, &'a Path);

/// What `fopen`'s second argument asks for.
#[derive(Clone, Copy)]
pub(super) struct Mode {
    letter: u8,
    is_exclusive: bool,
    pub(super) reads: bool,
    pub(super) writes: bool,
}

impl Mode {
    pub(super) const TEMPORARY: Self = Self {
        letter: b'w',
        is_exclusive: false,
        reads: true,
        writes: true,
    };

    /// As glibc does, it looks at seven letters, and ignores those that it does not know.
    pub(super) fn parse(text: &[u8]) -> io::Result<Self> {
        let Some((&letter @ (b'r' | b'w' | b'a'), rest)) = text[..text.len().min(7)].split_first()
        else {
            return Err(io::Error::other("the mode must start with r, w or a"));
        };
        Ok(Self {
            letter,
            is_exclusive: letter != b'r' && rest.contains(&b'x'),
            reads: letter == b'r' || rest.contains(&b'+'),
            writes: letter != b'r' || rest.contains(&b'+'),
        })
    }

    pub(super) fn starts_at_the_end(self) -> bool {
        self.letter == b'a' && !self.reads
    }

    fn options(self) -> OpenOptions {
        let mut options = OpenOptions::new();
        options
            .read(self.reads)
            .write(self.writes)
            .create(self.letter != b'r');
        options
            .truncate(self.letter == b'w')
            .append(self.letter == b'a')
            .create_new(self.is_exclusive);
        // Opening a named pipe must not stall the server.
        options.custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY);
        options
    }
}

fn denied(why: &str) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, why)
}

const UNREADABLE: &str = "it is outside the folders that may be read (see --allow-read)";

/// Each way to reach an absolute path from one of `folders`.
fn places<'a>(folders: &'a [Folder], path: &'a Path) -> impl Iterator<Item = Place<'a>> {
    folders.iter().filter_map(move |folder| {
        let below = path
            .strip_prefix(&folder.given)
            .or(path.strip_prefix(&folder.real));
        Some(Place(folder, below.ok()?))
    })
}

impl Place<'_> {
    /// The file, and an absolute path to it.
    fn open(self, mode: Mode) -> io::Result<(File, PathBuf)> {
        let Self(folder, path) = self;
        let file = folder.dir.open_with(path, &mode.options())?;
        match file.metadata()? {
            found if found.is_file() => Ok((file, folder.real.join(path))),
            found if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// Where its name is, with the links that lead there resolved.
    fn real_entry(self) -> io::Result<PathBuf> {
        let Self(folder, path) = self;
        let name = path.file_name().ok_or(ErrorKind::IsADirectory)?;
        let parent = folder
            .dir
            .canonicalize(Path::new(".").join(path).with_file_name("."))?;
        Ok(folder.real.join(parent).join(name))
    }

    /// Where the file is, or will be.
    fn real_file(self) -> io::Result<PathBuf> {
        let Self(folder, path) = self;
        match folder.dir.symlink_metadata(path) {
            Ok(_) => Ok(folder.real.join(folder.dir.canonicalize(path)?)),
            Err(_) => self.real_entry(),
        }
    }
}

impl Folders {
    pub(super) fn new(readable: &[PathBuf], writable: &[PathBuf]) -> Result<Self, Error> {
        let open = |path: &PathBuf| {
            Ok(Folder {
                dir: Dir::open_ambient_dir(path, cap_std::ambient_authority())?,
                given: path::absolute(path)?,
                real: path.canonicalize()?,
            })
        };
        let open_all = |paths: &[PathBuf]| -> Result<_, Error> {
            let refuse = |path: &PathBuf, error: io::Error| {
                Error::Invalid(format!(
                    "cannot allow the folder {}: {error}",
                    path.display()
                ))
            };
            paths
                .iter()
                .map(|path| open(path).map_err(|error| refuse(path, error)))
                .collect()
        };
        Ok(Self {
            readable: open_all(readable)?,
            writable: open_all(writable)?,
        })
    }

    /// A regular file, and an absolute path to it.
    pub(super) fn open(&self, path: &Path, mode: Mode) -> io::Result<(File, PathBuf)> {
        if path.as_os_str().is_empty() {
            return Err(io::Error::from_raw_os_error(libc::ENOENT));
        }
        if !mode.writes {
            return self.open_to_read(path, mode);
        }
        let place = self.to_change(path)?;
        // This comes first, since opening may empty the file.
        if mode.reads && !self.may_read(&place.real_file()?) {
            return Err(denied(UNREADABLE));
        }
        place.open(mode)
    }

    /// A relative path is tried in each readable folder, where it would be written, and in the
    /// working folder.
    fn open_to_read(&self, path: &Path, mode: Mode) -> io::Result<(File, PathBuf)> {
        let starts =
            (self.readable.iter().chain(self.writable.first())).map(|folder| folder.real.clone());
        let mut error = denied(UNREADABLE);
        for whole in starts
            .chain(std::env::current_dir())
            .map(|start| start.join(path))
        {
            for place in places(&self.readable, &whole) {
                match place.open(mode) {
                    Err(escape)
                        if escape.kind() == ErrorKind::PermissionDenied
                            && escape.raw_os_error().is_none() => {}
                    Err(absent)
                        if matches!(
                            absent.kind(),
                            ErrorKind::NotFound | ErrorKind::NotADirectory
                        ) =>
                    {
                        error = absent
                    }
                    decided => return decided,
                }
            }
        }
        // The user learns why a file that they can see was not found. The kernel does not.
        match error.kind() == ErrorKind::NotFound && path.exists() {
            true => Err(io::Error::new(ErrorKind::NotFound, UNREADABLE)),
            false => Err(error),
        }
    }

    fn to_change<'a>(&'a self, path: &'a Path) -> io::Result<Place<'a>> {
        let Some(first) = self.writable.first() else {
            return Err(denied("the host allows no folder (see --allow-dir)"));
        };
        match path.is_relative() {
            true => Ok(Place(first, path)),
            false => (places(&self.writable, path).next())
                .ok_or_else(|| denied("it is outside the allowed folders")),
        }
    }

    fn may_read(&self, real: &Path) -> bool {
        self.readable
            .iter()
            .any(|folder| real.starts_with(&folder.real))
    }

    pub(super) fn remove(&self, path: &Path) -> io::Result<()> {
        let Place(folder, path) = self.to_change(path)?;
        match folder.dir.remove_file(path) {
            Err(error) if error.kind() == ErrorKind::IsADirectory => folder.dir.remove_dir(path),
            removed => removed,
        }
    }

    /// A folder or a link could take a granted folder's place, so only files move.
    pub(super) fn rename(&self, old: &Path, new: &Path) -> io::Result<()> {
        let (old, new) = (self.to_change(old)?, self.to_change(new)?);
        if !old.0.dir.symlink_metadata(old.1)?.is_file() {
            return Err(denied("only regular files can be renamed"));
        }
        if self.may_read(&new.real_entry()?) && !self.may_read(&old.real_entry()?) {
            return Err(denied(
                "that would let the kernel read it (see --allow-read)",
            ));
        }
        old.0.dir.rename(old.1, &new.0.dir, new.1)
    }
}
