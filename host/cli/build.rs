//! Lists the files under `library/` and `shared-library/` for the command to embed.
//!
//! They are links to other crates of the workspace, which `cargo package` follows. A folder
//! with a `Cargo.toml` would be left out of the package, so manifests are linked as `manifest.toml`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    ["library", "shared-library"].into_iter().try_for_each(list)
}

fn list(folder: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut files = Vec::new();
    collect(&root, &mut files)?;
    files.sort();
    let mut list = String::from("&[\n");
    for file in &files {
        let name = file
            .strip_prefix(&root)
            .expect("it was found there")
            .to_string_lossy();
        let name =
            (name.replace("manifest.toml", "Cargo.toml")).replace("versions.lock", "Cargo.lock");
        list += &format!("({name:?}, include_str!({file:?})),\n");
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out_dir.join(format!("{folder}.rs")), list + "]\n")
}

fn collect(dir: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if path
            .file_name()
            .is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        {
            files.push(path);
        }
    }
    Ok(())
}
