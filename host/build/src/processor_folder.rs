//! Cargo builds one thing at a time in a target folder, so each processor has its own.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;

use crate::progress::Progress;
use crate::pruning::Scratch;
use crate::settings::PROFILE;
use crate::{Error, files};

const LOCK: &str = ".lock";

/// Waits until no other build uses the folder. Dropping the file frees it.
pub fn take(folder: &Path, target_dir: &Path, progress: &Progress) -> Result<File, Error> {
    let lock = files::lock(&folder.join(LOCK), progress)?;
    if !folder.join(PROFILE).exists() {
        copy_macros_from_a_neighbour(folder, target_dir).map_err(Error::io(folder))?;
    }
    Ok(lock)
}

/// Macros and build scripts run on the host, so they are the same for every processor.
fn copy_macros_from_a_neighbour(folder: &Path, target_dir: &Path) -> io::Result<()> {
    let idle = |neighbour: fs::DirEntry| {
        let lock = File::open(neighbour.path().join(LOCK)).ok()?;
        lock.try_lock_shared().ok()?;
        let built = neighbour.path().join(PROFILE);
        let scripts = fs::read_dir(built.join("build")).ok()?.count();
        Some((scripts, built, lock))
    };
    let neighbours = fs::read_dir(folder.with_file_name(""))?.flatten();
    let Some((_, built, _lock)) = neighbours.filter_map(idle).max_by_key(|each| each.0) else {
        return Ok(());
    };
    // Cargo compares the times of the files, which `-a` keeps.
    let partial = Scratch::new(target_dir)?;
    let mut copy = Command::new("cp");
    let copied = copy.arg("-a").arg(built).arg(partial.path()).output()?;
    if !copied.status.success() {
        let cause = String::from_utf8_lossy(&copied.stderr);
        return Err(io::Error::other(cause.trim()));
    }
    fs::rename(partial.path().join(PROFILE), folder.join(PROFILE))
}
