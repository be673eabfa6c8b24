//! Writes out wavelibc's crates, whose source the command carries so that it needs no checkout or registry.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, value};
use wavelibc_wire::source::Source;

/// Each crate, with its folder.
static CRATES: [(&str, &Source); 10] = [
    ("device", &wavelibc::SOURCE),
    ("device/intrinsics", &wavelibc_intrinsics::SOURCE),
    ("device/macros", &wavelibc::MACROS_SOURCE),
    ("host", &wavelibc_host::SOURCE),
    ("host/build", &wavelibc_build::SOURCE),
    ("host/c-api", &wavelibc_c_api::SOURCE),
    ("host/emulator", &wavelibc_emulator::SOURCE),
    ("host/format", &wavelibc_format::SOURCE),
    ("host/llvm", &wavelibc_llvm::SOURCE),
    ("shared", &wavelibc_wire::SOURCE),
];

const WORKSPACE: &str = include_str!(concat!(env!("WAVELIBC_ROOT"), "/Cargo.toml"));
const LOCK: &str = include_str!(concat!(env!("WAVELIBC_ROOT"), "/Cargo.lock"));

/// A lock file cannot hold two folders' crates of one name and version, so a copy has its own.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+vendored");

/// Differs between any two commands that would write different files.
pub static HASH: LazyLock<u64> = LazyLock::new(|| {
    let crates = CRATES.map(|(_, source)| (source.manifest, source.contents()));
    BuildHasherDefault::<DefaultHasher>::new().hash_one((crates, WORKSPACE, LOCK))
});

/// Writes every crate under `dir`. They need no workspace.
pub fn write(dir: &Path) -> io::Result<()> {
    write_file(
        &dir.join("LICENSE-APACHE"),
        include_str!("../LICENSE-APACHE"),
    )?;
    write_file(&dir.join("LICENSE-MIT"), include_str!("../LICENSE-MIT"))?;
    for (folder, source) in CRATES {
        let manifest = manifest(folder, source);
        let files = source.contents().into_iter();
        for (name, bytes) in files.chain([("Cargo.toml".into(), manifest.as_bytes())]) {
            write_file(&dir.join(folder).join(name), bytes)?;
        }
    }
    Ok(())
}

/// Makes its folder too.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, contents)
}

/// The versions that the crates are tested with. Cargo drops those that a project does not use.
pub fn lock_file() -> String {
    let mut lock = parsed(LOCK);
    let packages = lock["package"]
        .as_array_of_tables_mut()
        .expect("a lock file lists packages");
    for package in packages.iter_mut() {
        if package["name"].as_str().and_then(folder_of).is_some() {
            package["version"] = value(VERSION);
            package.retain(|key, _| !["source", "checksum"].contains(&key));
        }
    }
    lock.to_string()
}

fn parsed(text: &str) -> DocumentMut {
    text.parse().expect("cargo has read it")
}

fn folder_of(name: &str) -> Option<&'static str> {
    let mut crates = CRATES.iter();
    crates.find_map(|(folder, source)| (source.name == name).then_some(*folder))
}

/// With nothing inherited and nothing for tests, and with the other crates' folders.
fn manifest(folder: &str, source: &Source) -> String {
    let mut manifest = parsed(source.manifest);
    manifest
        .retain(|key, _| ["package", "lib", "features", "dependencies", "target"].contains(&key));
    let package = [
        ("name", source.name),
        ("version", VERSION),
        ("edition", "2024"),
        ("rust-version", env!("CARGO_PKG_RUST_VERSION")),
        ("license", env!("CARGO_PKG_LICENSE")),
    ];
    manifest["package"] = Table::from_iter(package).into();
    let up = "../".repeat(folder.split('/').count());
    resolve(manifest.as_table_mut(), &up);
    let targets = manifest.get_mut("target").and_then(Item::as_table_like_mut);
    for (_, target) in targets.into_iter().flat_map(|all| all.iter_mut()) {
        resolve(target.as_table_like_mut().expect("cargo has read it"), &up);
    }
    manifest.to_string()
}

fn resolve(section: &mut dyn TableLike, up: &str) {
    let workspace = parsed(WORKSPACE);
    let dependencies = section
        .get_mut("dependencies")
        .and_then(Item::as_table_like_mut);
    for (name, dependency) in dependencies.into_iter().flat_map(|all| all.iter_mut()) {
        let mut keys = keys_of(dependency);
        if keys.remove("workspace").is_some() {
            let own = std::mem::replace(
                &mut keys,
                keys_of(&workspace["workspace"]["dependencies"][name.get()]),
            );
            for (key, given) in own {
                match (
                    keys.get_mut(&key).and_then(|old| old.as_array_mut()),
                    given.as_array(),
                ) {
                    (Some(features), Some(more)) => features.extend(more.iter().cloned()),
                    _ => _ = keys.insert(key, given),
                }
            }
        }
        if let Some(folder) = folder_of(&name) {
            keys.remove("version");
            keys.insert("path", format!("{up}{folder}").into());
        }
        keys.fmt();
        *dependency = value(keys);
    }
}

/// A dependency's settings, in whichever form they were written.
fn keys_of(dependency: &Item) -> InlineTable {
    match dependency.as_table_like() {
        Some(table) => (table
            .iter()
            .filter_map(|(key, item)| Some((key, item.as_value()?.clone()))))
        .collect(),
        None => InlineTable::from_iter([("version", dependency.as_str().unwrap_or_default())]),
    }
}
