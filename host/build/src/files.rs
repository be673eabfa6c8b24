//! Files in the target folder, which several builds may share.

use std::fs::{self, File};
use std::path::Path;

use crate::Error;
use crate::progress::Progress;

/// Writes a file so that a reader never sees half of it, and leaves one alone that is right
/// already. The caller holds a lock that covers it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    create_parent(path)?;
    let partial = path.with_added_extension("partial");
    fs::write(&partial, bytes).map_err(Error::io(&partial))?;
    fs::rename(&partial, path).map_err(Error::io(path))
}

/// Waits until no other thread or process has this lock. Dropping the file releases it.
pub fn lock(path: &Path, progress: &Progress) -> Result<File, Error> {
    create_parent(path)?;
    let file = File::create(path).map_err(Error::io(path))?;
    if file.try_lock().is_err() {
        progress.show("    Blocking waiting for another kernel build".to_owned());
        file.lock().map_err(Error::io(path))?;
    }
    Ok(file)
}

fn create_parent(path: &Path) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::io(folder))
}
