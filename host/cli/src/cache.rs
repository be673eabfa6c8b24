//! The folder in which the command builds its own crates.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use wavelibc_build::Builder;
use wavelibc_build::pruning::{Scratch, mark_used};

use crate::error::{Error, Result};
use crate::vendor;

/// An absolute path.
pub fn dir() -> Result<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let dir = variable("WAVELIBC_TARGET_DIR")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("wavelibc")))
        .or_else(|| Some(env::home_dir()?.join(".cache/wavelibc")))
        .ok_or_else(|| {
            Error::wrong("there is no home folder to build in: set WAVELIBC_TARGET_DIR")
        })?;
    path::absolute(&dir).map_err(Error::cannot("use", &dir))
}

/// A builder for the libc alone, to which files are linked.
pub fn libc_builder() -> Result<Builder> {
    builder("c-library", "#![no_std]\nuse wavelibc as _;\n")
}

/// A builder for a kernel crate of the command's own.
pub fn builder(name: &str, source: &str) -> Result<Builder> {
    let manifest = format!(
        "package = {{ name = '{name}', edition = '2024' }}\ndependencies.wavelibc.path = 'VENDOR/device'\n"
    );
    Ok(Builder::new(own_crate(name, &manifest, source)?).target_dir(dir()?))
}

/// The folder of a crate with this manifest, in which `VENDOR` stands for that of wavelibc's crates.
pub fn own_crate(name: &str, manifest: &str, source: &str) -> Result<PathBuf> {
    let crates = format!("wavelibc-{:016x}", *vendor::HASH);
    unpacked(&crates, vendor::write)?;
    let manifest = manifest.replace("VENDOR", &format!("../{crates}")) + "[workspace]\n";
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((&manifest, source));
    unpacked(&format!("{name}-{hash:016x}"), |dir| {
        vendor::write_file(&dir.join("src/lib.rs"), source)?;
        fs::write(dir.join("Cargo.toml"), &manifest)?;
        fs::write(dir.join("Cargo.lock"), vendor::lock_file())
    })
}

/// A folder that `write` has filled, now or earlier.
fn unpacked(name: &str, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<PathBuf> {
    let cache = dir()?;
    let dir = cache.join("crates").join(name);
    let unpack = || {
        fs::create_dir_all(dir.with_file_name(""))?;
        let scratch = Scratch::new(&cache)?;
        let partial = scratch.path().join(name);
        write(&partial)?;
        // Another process may have got there first, with the same files.
        fs::rename(&partial, &dir).or_else(|cause| if dir.exists() { Ok(()) } else { Err(cause) })
    };
    if !dir.exists() {
        unpack().map_err(Error::cannot("write", &dir))?;
    }
    mark_used(&dir);
    Ok(dir)
}
