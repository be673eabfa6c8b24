//! Writes a result to a file, so that a failure leaves the file as it was.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Writes beside `path`, then renames. A link is followed, and the file keeps its permissions. A device,
/// a pipe or one of the process's open files cannot be replaced, and is written to.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_open_file = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|name| path.starts_with(name));
    let existing = fs::metadata(path).ok();
    if is_open_file
        || existing
            .as_ref()
            .map_or(path.is_symlink(), |file| !file.is_file())
    {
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
    let mut beside = tempfile::Builder::new()
        .prefix(".wavelibc-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(target.parent().unwrap_or(&target))?;
    beside.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        beside.as_file().set_permissions(existing.permissions())?;
        // Some file systems report a full disk only now.
        beside.as_file().sync_data()?;
    }
    let (_, written) = beside.keep()?;
    fs::rename(&written, target).map_err(|cause| {
        io::Error::other(format!("{cause}; the result is in {}", written.display()))
    })
}
