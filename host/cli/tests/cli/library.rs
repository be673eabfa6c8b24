//! The folders that the command embeds are derived from the manifests: the device crate for
//! `wavelibc new`, and the C API for `libwavelibc.so`, each with the crates that it needs.
//!
//! They hold links, since `cargo package` takes only what lies in a package's own folder.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io, os};

use cargo_metadata::{DependencyKind, MetadataCommand};

use crate::support::repository;

/// Each link's place in the folder, and what it leads to.
type Links = BTreeMap<PathBuf, PathBuf>;

#[test]
fn the_derived_links_are_all_that_the_crates_need() {
    keep_in_step(
        "host/cli/library",
        "wavelibc",
        &["LICENSE-APACHE", "LICENSE-MIT"],
    );
    keep_in_step("host/cli/shared-library", "wavelibc-c-api", &["Cargo.lock"]);
}

fn keep_in_step(folder: &str, package: &str, more_files: &[&str]) {
    let wanted = wanted(folder, package, more_files).unwrap();
    if env::var_os("WAVELIBC_UPDATE").is_some() {
        fs::remove_dir_all(repository(folder)).unwrap();
        for (place, target) in &wanted {
            let link = repository(folder).join(place);
            fs::create_dir_all(link.parent().unwrap()).unwrap();
            os::unix::fs::symlink(target, link).unwrap();
        }
    }
    assert_eq!(
        present(folder, Path::new("")).unwrap(),
        wanted,
        "set WAVELIBC_UPDATE=1 to rewrite the links"
    );
}

fn wanted(folder: &str, package: &str, more_files: &[&str]) -> Result<Links, Box<dyn Error>> {
    let metadata = MetadataCommand::new()
        .current_dir(repository(""))
        .no_deps()
        .exec()?;
    let mut files = Vec::from_iter(["Cargo.toml"].iter().chain(more_files).map(PathBuf::from));
    let mut pending = vec![package];
    while let Some(name) = pending.pop() {
        let Some(package) = metadata
            .packages
            .iter()
            .find(|package| package.name == name)
        else {
            continue;
        };
        let needed =
            (package.dependencies.iter()).filter(|each| each.kind != DependencyKind::Development);
        pending.extend(needed.map(|each| each.name.as_str()));
        let built = (package.targets.iter()).filter_map(|target| match target {
            _ if target.is_custom_build() => Some(&*target.src_path),
            _ if target.is_lib() || target.is_proc_macro() => target.src_path.parent(),
            _ => None,
        });
        for file in built.chain([&*package.manifest_path]) {
            files.push(file.strip_prefix(&metadata.workspace_root)?.into());
        }
    }
    let link = |file: PathBuf| {
        let depth = Path::new(folder).join(&file).iter().count() - 1;
        let target = Path::new(&"../".repeat(depth)).join(&file);
        // `cargo package` would leave out a folder that has a `Cargo.toml`.
        match file.file_name().and_then(|name| name.to_str()) {
            Some("Cargo.toml") => (file.with_file_name("manifest.toml"), target),
            Some("Cargo.lock") => (file.with_file_name("versions.lock"), target),
            _ => (file, target),
        }
    };
    Ok(files.into_iter().map(link).collect())
}

fn present(folder: &str, below: &Path) -> io::Result<Links> {
    let mut links = Links::new();
    for entry in fs::read_dir(repository(folder).join(below))? {
        let entry = entry?;
        let place = below.join(entry.file_name());
        match entry.file_type()?.is_dir() {
            true => links.extend(present(folder, &place)?),
            false => drop(links.insert(place, fs::read_link(entry.path())?)),
        }
    }
    Ok(links)
}
