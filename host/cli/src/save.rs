//! Writes a result to a file, so that a failure leaves the file as it was.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Names for files that the process already has open, which a rename would not reach.
const OPEN_FILES: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// Writes beside `path`, then renames. A link is followed, and the file keeps its permissions.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let is_stream = existing.as_ref().is_some_and(|file| !file.is_file());
    let is_dangling_link = existing.is_none() && path.is_symlink();
    if is_stream || is_dangling_link || OPEN_FILES.iter().any(|name| path.starts_with(name)) {
        return fs::write(path, bytes);
    }
    let target = match existing {
        // A rename would also replace a file that is read-only.
        Some(_) => File::options()
            .write(true)
            .open(path)
            .and_then(|_| fs::canonicalize(path))?,
        None => std::path::absolute(path)?,
    };
    let beside = tempfile::Builder::new()
        .prefix(".wavelibc-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(target.parent().unwrap_or(&target));
    let mut beside = match beside {
        // A file may be writable in a folder that is not.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return fs::write(path, bytes),
        beside => beside?,
    };
    beside.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        beside.as_file().set_permissions(existing.permissions())?;
        // Some file systems report a full disk only now.
        beside.as_file().sync_data()?;
    }
    match beside.persist(target) {
        // A file that is mounted by itself, as in a container, cannot be replaced.
        Err(failure) if failure.error.kind() == ErrorKind::ResourceBusy => fs::write(path, bytes),
        persisted => Ok(persisted.map(drop)?),
    }
}
