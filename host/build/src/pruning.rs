//! Keeps the target folder from growing for ever. Not part of the API.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

/// The folders whose entries can all be made again. The last three are the command's.
const CACHES: [&str; 7] = [
    "code-objects",
    "cargo",
    "sysroots",
    "libraries",
    "crates",
    "shared-library",
    "tools",
];
const SCRATCH: &str = "scratch";
const LOCK: &str = ".lock";

const LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
const MOST_BYTES: u64 = 8 << 30;
/// An entry that was used this recently may still be wanted, so it stays even beyond that size.
const RECENT: Duration = Duration::from_secs(600);
/// Measuring the caches takes a moment, so it is done only this often.
const INTERVAL: Duration = Duration::from_secs(3600);

/// A temporary folder. If its process is killed, a later build removes it.
pub struct Scratch {
    dir: TempDir,
    _lock: File,
}

impl Scratch {
    /// Makes one in the target folder.
    pub fn new(target_dir: &Path) -> io::Result<Scratch> {
        let parent = target_dir.join(SCRATCH);
        fs::create_dir_all(&parent)?;
        // Until it has its own lock, this keeps it from being taken for a dead one.
        let making = File::create(parent.join(LOCK))?;
        making.lock()?;
        let dir = tempfile::tempdir_in(&parent)?;
        let lock = File::create(dir.path().join(LOCK))?;
        lock.lock().map(|()| Scratch { dir, _lock: lock })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        self.dir.path()
    }
}

/// Keeps a cache's folder from being pruned. Taking an entry's lock does so too.
pub fn mark_used(folder: &Path) {
    // It then only goes sooner.
    _ = File::open(folder).and_then(|folder| folder.set_modified(SystemTime::now()));
}

/// Removes what killed builds have left, and what has been unused the longest. What cannot be removed stays.
pub fn prune(target_dir: &Path) {
    let scratch = target_dir.join(SCRATCH);
    if let Some(_no_making) = try_lock(&scratch.join(LOCK)) {
        let is_dead = |dir: &PathBuf| dir.is_dir() && try_lock(&dir.join(LOCK)).is_some();
        (children(&scratch).filter(is_dead)).for_each(|dir| remove(&dir));
    }
    let stamp = target_dir.join("pruned");
    if stamp.exists() && unused_for(&stamp) < INTERVAL || File::create(stamp).is_err() {
        return;
    }
    let mut entries = HashMap::<PathBuf, Vec<PathBuf>>::new();
    for path in CACHES
        .iter()
        .flat_map(|name| children(&target_dir.join(name)))
    {
        let stem = path.with_file_name(path.file_prefix().unwrap_or_default());
        entries.entry(stem).or_default().push(path);
    }
    let mut entries = Vec::from_iter(entries);
    let age = |paths: &[PathBuf]| paths.iter().map(|path| unused_for(path)).min();
    entries.sort_by_cached_key(|(_, paths)| age(paths));
    let mut total = 0;
    for (stem, paths) in entries {
        total += paths.iter().map(|path| size(path)).sum::<u64>();
        if age(&paths) > Some(LIFE) {
            paths.iter().for_each(|path| remove(path));
        } else if total > MOST_BYTES && age(&paths) > Some(RECENT) {
            empty(&stem, &paths);
        }
    }
}

/// Removes all of an entry but its lock, for which a build may be about to wait.
fn empty(stem: &Path, paths: &[PathBuf]) {
    let (beside, within) = (stem.with_extension("lock"), stem.join(LOCK));
    let (lock, paths) = match within.exists() {
        true => (within, children(stem).collect()),
        false => (beside, paths.to_vec()),
    };
    if let Some(_held) = try_lock(&lock) {
        (paths.iter().filter(|path| **path != lock)).for_each(|path| remove(path));
    }
}

fn try_lock(path: &Path) -> Option<File> {
    let file = File::options().append(true).create(true).open(path).ok()?;
    file.try_lock().is_ok().then_some(file)
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    (fs::read_dir(folder).into_iter().flatten().flatten()).map(|entry| entry.path())
}

/// A program may load the shared library with no help from us, so reading a folder's file counts too.
fn unused_for(path: &Path) -> Duration {
    let files =
        children(path).filter_map(|file| fs::metadata(file).ok().filter(fs::Metadata::is_file));
    let uses = files.flat_map(|file| [file.accessed(), file.modified()]);
    let last = uses
        .chain([fs::metadata(path).and_then(|own| own.modified())])
        .flatten()
        .max();
    last.and_then(|time| time.elapsed().ok())
        .unwrap_or_default()
}

fn size(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => children(path).map(|child| size(&child)).sum(),
        found => found.map_or(0, |found| found.len()),
    }
}

fn remove(path: &Path) {
    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make(path: &Path, len: u64, age: Duration) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let (file, then) = (File::create(path).unwrap(), SystemTime::now() - age);
        file.set_len(len).unwrap();
        for each in [file, File::open(path.parent().unwrap()).unwrap()] {
            let times = fs::FileTimes::new().set_modified(then).set_accessed(then);
            each.set_times(times).unwrap();
        }
    }

    #[test]
    fn what_is_old_or_beyond_the_size_goes() {
        let (dir, hour) = (tempfile::tempdir().unwrap(), Duration::from_secs(3600));
        let cases = [
            ("code-objects/old.elf", 1, 2 * LIFE, false),
            ("code-objects/used.elf", 1, 2 * LIFE, true),
            ("code-objects/used.lock", 0, hour, true),
            ("sysroots/killed.partial/file", 1, 2 * LIFE, false),
            ("cargo/newer/file", MOST_BYTES - 9, 2 * hour, true),
            ("cargo/older/.lock", 0, 3 * hour, true),
            ("cargo/older/file", 99, 3 * hour, false),
            ("cargo/busy/.lock", 0, 4 * hour, true),
            ("cargo/busy/file", 99, 4 * hour, true),
            ("not-ours/file", 1, 2 * LIFE, true),
        ];
        (cases.iter()).for_each(|&(name, len, age, _)| make(&dir.path().join(name), len, age));
        let _busy = try_lock(&dir.path().join("cargo/busy/.lock")).unwrap();
        prune(dir.path());
        for (name, _, _, stays) in cases {
            assert_eq!(dir.path().join(name).exists(), stays, "{name}");
        }
    }

    #[test]
    fn the_scratch_of_a_killed_build_goes_at_once() {
        let dir = tempfile::tempdir().unwrap();
        let (live, dead) = (
            Scratch::new(dir.path()).unwrap(),
            dir.path().join("scratch/dead"),
        );
        make(&dead.join(LOCK), 0, Duration::ZERO);
        prune(dir.path());
        assert!(live.path().exists() && !dead.exists());
    }
}
