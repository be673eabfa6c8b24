//! The files that a kernel has opened, and the folders that it may reach.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::mem;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};

use cap_std::fs::{Dir, File, OpenOptions, OpenOptionsExt};
use wavelibc_wire::record::stream;

use super::console::Console;
use crate::Error;

const MAX_OPEN: usize = 256;

pub(super) struct Files {
    /// Each folder under the names that an absolute path may use for it.
    allowed: Vec<(Dir, [PathBuf; 2])>,
    open: HashMap<u32, OpenFile>,
    /// Handles are not reused, so a closed one stays invalid.
    unused_handles: Range<u32>,
    /// The files with unflushed calls.
    dirty: Vec<u32>,
}

pub(super) struct OpenFile {
    writer: BufWriter<File>,
    path: PathBuf,
    unflushed: u64,
    /// C's error indicator. While it is set, the file gets no more text.
    pub(super) failed: bool,
}

impl Files {
    pub(super) fn new(allowed_dirs: &[PathBuf]) -> Result<Self, Error> {
        let open_dir = |path: &PathBuf| {
            let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
            Ok((dir, [path::absolute(path)?, path.canonicalize()?]))
        };
        let allowed = allowed_dirs.iter().map(|path| {
            open_dir(path).map_err(|error: io::Error| {
                Error::Invalid(format!(
                    "cannot allow the folder {}: {error}",
                    path.display()
                ))
            })
        });
        Ok(Self {
            allowed: allowed.collect::<Result<_, _>>()?,
            open: HashMap::new(),
            unused_handles: stream::FILES,
            dirty: Vec::new(),
        })
    }

    /// Opens a file as `fopen` does, and returns its handle.
    pub(super) fn open(&mut self, path: &Path, mode: &[u8]) -> io::Result<u32> {
        let options = parse_mode(mode)?;
        if self.open.len() == MAX_OPEN {
            return Err(io::Error::other(format!(
                "{MAX_OPEN} files are open already"
            )));
        }
        let (dir, relative) = self.resolve(path)?;
        let file = dir.open_with(relative, &options)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let handle = self.unused_handles.next();
        let handle = handle.ok_or_else(|| io::Error::other("the server has run out of handles"))?;
        let writer = BufWriter::with_capacity(64 << 10, file);
        self.open.insert(
            handle,
            OpenFile {
                writer,
                path: path.into(),
                unflushed: 0,
                failed: false,
            },
        );
        Ok(handle)
    }

    fn resolve<'a>(&self, path: &'a Path) -> io::Result<(&Dir, &'a Path)> {
        let Some((first, _)) = self.allowed.first() else {
            return Err(io::Error::other(
                "the host allows no folder (see --allow-dir)",
            ));
        };
        if path.is_relative() {
            return Ok((first, path));
        }
        self.allowed
            .iter()
            .find_map(|(dir, names)| {
                Some((
                    dir,
                    names.iter().find_map(|name| path.strip_prefix(name).ok())?,
                ))
            })
            .ok_or_else(|| io::Error::other("it is outside the allowed folders"))
    }

    pub(super) fn get(&mut self, handle: u32) -> Option<&mut OpenFile> {
        self.open.get_mut(&handle)
    }

    /// Writes text that ends `calls` calls to an open file, and says whether that worked.
    pub(super) fn write(
        &mut self,
        handle: u32,
        text: &[u8],
        calls: u64,
        console: &mut Console,
    ) -> bool {
        let Some(file) = self.open.get_mut(&handle) else {
            return false;
        };
        let written = !file.failed && file.check(|writer| writer.write_all(text), console);
        if !written {
            console.unwritten += calls;
        } else {
            if file.unflushed == 0 {
                self.dirty.push(handle);
            }
            file.unflushed += calls;
        }
        written
    }

    /// Flushes every file, and says whether that worked.
    pub(super) fn flush(&mut self, console: &mut Console) -> bool {
        let mut flushed = true;
        for handle in self.dirty.drain(..) {
            if let Some(file) = self.open.get_mut(&handle) {
                flushed &= file.flush(console);
            }
        }
        flushed
    }

    /// Closes a file, and says whether all of its text was written.
    pub(super) fn close(&mut self, handle: u32, console: &mut Console) -> bool {
        self.open
            .remove(&handle)
            .is_some_and(|mut file| file.flush(console))
    }
}

impl OpenFile {
    fn flush(&mut self, console: &mut Console) -> bool {
        let flushed = !self.failed && self.check(Write::flush, console);
        console.report.calls += mem::take(&mut self.unflushed);
        flushed
    }

    fn check(
        &mut self,
        action: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
        console: &mut Console,
    ) -> bool {
        let Err(error) = action(&mut self.writer) else {
            return true;
        };
        self.failed = true;
        console.unwritten += mem::take(&mut self.unflushed);
        console.note_error(format!("{}: {error}", self.path.display()));
        false
    }
}

pub(super) fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

fn parse_mode(mode: &[u8]) -> io::Result<OpenOptions> {
    let mut options = OpenOptions::new();
    // Opening a named pipe must not stall the server.
    options
        .write(true)
        .create(true)
        .custom_flags(libc::O_NONBLOCK);
    let only = |letters: &[u8], rest: &[u8]| rest.iter().all(|letter| letters.contains(letter));
    match mode {
        [b'w', rest @ ..] if only(b"betx", rest) => {
            options.truncate(true).create_new(rest.contains(&b'x'))
        }
        [b'a', rest @ ..] if only(b"bet", rest) => options.append(true),
        _ => {
            return Err(io::Error::other(
                "the mode must be \"w\", \"wx\" or \"a\"; there is no input",
            ));
        }
    };
    Ok(options)
}
