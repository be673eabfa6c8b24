//! `host/cli/library` is derived from the device crate's manifest and those of the crates that it needs.
//!
//! The command embeds that folder for `wavelibc new`. It holds links, since `cargo package` takes
//! only what lies in a package's own folder.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io, os};

use cargo_metadata::{DependencyKind, MetadataCommand};

use crate::support::repository;

const FOLDER: &str = "host/cli/library";

/// Each link's place in the folder, and what it leads to.
type Links = BTreeMap<PathBuf, PathBuf>;

#[test]
fn the_derived_links_are_all_that_the_device_crate_needs() {
    let wanted = wanted().unwrap();
    if env::var_os("WAVELIBC_UPDATE").is_some() {
        fs::remove_dir_all(repository(FOLDER)).unwrap();
        for (place, target) in &wanted {
            let link = repository(FOLDER).join(place);
            fs::create_dir_all(link.parent().unwrap()).unwrap();
            os::unix::fs::symlink(target, link).unwrap();
        }
    }
    assert_eq!(
        present(Path::new("")).unwrap(),
        wanted,
        "set WAVELIBC_UPDATE=1 to rewrite the links"
    );
}

fn wanted() -> Result<Links, Box<dyn Error>> {
    let metadata = MetadataCommand::new()
        .current_dir(repository(""))
        .no_deps()
        .exec()?;
    let mut files = Vec::from(["Cargo.toml", "LICENSE-APACHE", "LICENSE-MIT"].map(PathBuf::from));
    let mut pending = vec!["wavelibc"];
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
        let depth = Path::new(FOLDER).join(&file).iter().count() - 1;
        let target = Path::new(&"../".repeat(depth)).join(&file);
        // `cargo package` would leave out a folder that has a `Cargo.toml`.
        match file.ends_with("Cargo.toml") {
            true => (file.with_file_name("manifest.toml"), target),
            false => (file, target),
        }
    };
    Ok(files.into_iter().map(link).collect())
}

fn present(below: &Path) -> io::Result<Links> {
    let mut links = Links::new();
    for entry in fs::read_dir(repository(FOLDER).join(below))? {
        let entry = entry?;
        let place = below.join(entry.file_name());
        match entry.file_type()?.is_dir() {
            true => links.extend(present(&place)?),
            false => drop(links.insert(place, fs::read_link(entry.path())?)),
        }
    }
    Ok(links)
}
