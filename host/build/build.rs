//! Lists the builtins' files and the headers for the builder to embed. Also hashes the builder's
//! source, so that a new builder never trusts an old one's results.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    for folder in ["src", "builtins", "c"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let builtins = files_in(&root.join("builtins"))?;
    let mut hasher = DefaultHasher::new();
    for file in files_in(&root.join("src"))?.iter().chain(&builtins) {
        fs::read(file)?.hash(&mut hasher);
    }
    println!(
        "cargo::rustc-env=WAVELIBC_BUILDER_SOURCE={:x}",
        hasher.finish()
    );

    embed(&root.join("builtins"), "builtins.rs")?;
    embed(&root.join("c"), "headers.rs")
}

/// Writes a list of the files' names and texts.
fn embed(folder: &Path, list_name: &str) -> io::Result<()> {
    // `cargo package` leaves out a folder that has these two, so their links have other names.
    let entry = |file: &PathBuf| {
        let name = file.strip_prefix(folder).expect("it was found there");
        let name = name
            .to_string_lossy()
            .replace("manifest.toml", "Cargo.toml");
        format!(
            "({:?}, include_str!({file:?})),\n",
            name.replace("versions.lock", "Cargo.lock")
        )
    };
    let list: String = files_in(folder)?.iter().map(entry).collect();
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out_dir.join(list_name), format!("&[\n{list}]\n"))
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => files.extend(files_in(&path)?),
            path => files.push(path),
        }
    }
    files.sort();
    Ok(files)
}
