//! Finds the lock file and the manifest beside it: the workspace's in a checkout, and its own in a package.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let here = std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it");
    let mut folders = Path::new(&here).ancestors();
    let root = folders.find(|folder| folder.join("Cargo.lock").is_file());
    let root = root.expect("cargo writes a lock file before it builds");
    println!("cargo::rustc-env=WAVELIBC_ROOT={}", root.display());
}
