//! The source of the device library, which the command carries so that it needs no checkout or
//! registry to build against it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use wavelibc_build::Builder;
use wavelibc_build::pruning::{Scratch, mark_used};

use crate::error::{Error, Result};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The name of the crate that `wavelibc flags --hip` builds.
pub const HIP_LIBRARY: &str = "wavelibc-hip-library";

/// The versions that the library is tested with. Cargo adapts it to the crate's name.
const LOCK_FILE: &str = include_str!("../kernels/hello.lock");

/// Writes a kernel crate into `dir`, with the library under `vendor/wavelibc`.
pub fn write_crate(dir: &Path, name: &str, source: &str) -> io::Result<()> {
    write_with_library_in("vendor/wavelibc", dir, name, source)
}

fn write_with_library_in(vendor: &str, dir: &Path, name: &str, source: &str) -> io::Result<()> {
    let manifest = manifest(name, vendor);
    let own = [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", LOCK_FILE),
        ("src/lib.rs", source),
    ];
    write_files(dir, &own)?;
    write_workspace(&dir.join(vendor), FILES)
}

pub fn write_files(dir: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    files.iter().try_for_each(|(name, text)| {
        let path = dir.join(name);
        fs::create_dir_all(path.parent().unwrap_or(dir))?;
        fs::write(path, text)
    })
}

/// Writes some crates of this workspace.
pub fn write_workspace(dir: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    write_files(dir, files)?;
    let manifest = dir.join("Cargo.toml");
    fs::write(
        &manifest,
        with_members_among(files, &fs::read_to_string(&manifest)?),
    )
}

fn manifest(name: &str, vendor: &str) -> String {
    // That crate has C's symbols of its own.
    let features = match name {
        HIP_LIBRARY => r#", default-features = false, features = ["panic-handler"]"#,
        _ => "",
    };
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[dependencies]
wavelibc = {{ path = "{vendor}/device"{features} }}

[workspace]
exclude = ["vendor"]
"#
    )
}

/// The workspace's manifest, without the members that are not carried.
fn with_members_among(files: &[(&str, &str)], workspace: &str) -> String {
    let members: Vec<&str> = files
        .iter()
        .filter_map(|(file, _)| file.strip_suffix("/Cargo.toml"))
        .collect();
    let (before, rest) = workspace
        .split_once("members = [")
        .expect("the workspace has members");
    let (_, after) = rest.split_once(']').expect("the list ends");
    format!("{before}members = {members:?}{after}")
}

/// A builder for a crate of the command's own, which is kept in the cache folder.
pub fn builder(name: &str, source: &str) -> Result<Builder> {
    let cache = cache_dir()?;
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((FILES, source));
    let dir = cache.join(format!("crates/{name}-{hash:016x}"));
    if !dir.exists() {
        unpack(&cache, &dir, name, source).map_err(Error::cannot("write", &dir))?;
    }
    mark_used(&dir);
    Ok(Builder::new(dir).target_dir(cache))
}

fn unpack(cache: &Path, dir: &Path, name: &str, source: &str) -> io::Result<()> {
    fs::create_dir_all(dir.with_file_name(""))?;
    let scratch = Scratch::new(cache)?;
    let partial = scratch.path().join("crate");
    // Inside its target folder, cargo takes a crate at the same relative path for the one that it
    // first built there, which may be an older command's.
    let version = BuildHasherDefault::<DefaultHasher>::new().hash_one(FILES);
    let vendor = format!("vendor/wavelibc-{version:016x}");
    write_with_library_in(&vendor, &partial, name, source)?;
    // Another process may have got there first, with the same files.
    fs::rename(&partial, dir).or_else(|cause| if dir.exists() { Ok(()) } else { Err(cause) })
}

pub fn cache_dir() -> Result<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    variable("WAVELIBC_TARGET_DIR")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("wavelibc")))
        .or_else(|| Some(env::home_dir()?.join(".cache/wavelibc")))
        .ok_or_else(|| Error::wrong("there is no home folder to build in: set WAVELIBC_TARGET_DIR"))
}
