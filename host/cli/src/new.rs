//! `wavelibc new`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;

use crate::error::{Error, Result};
use crate::{note, vendor, workspace};

/// Where a project has its copy of wavelibc.
pub const VENDOR: &str = "vendor/wavelibc";

const KERNEL: &[(&str, &str)] = &[("src/lib.rs", include_str!("../kernels/hello.rs"))];
const MANIFEST: &str = r#"[package]
name = "NAME"
version = "0.1.0"
edition = "2024"

[dependencies]
wavelibc = { path = "VENDOR/device" }

[workspace]
exclude = ["vendor"]
"#;

const APP: &[(&str, &str)] = &[
    ("build.rs", include_str!("../kernels/app/build.rs")),
    ("src/main.rs", include_str!("../kernels/app/main.rs")),
    (
        "kernels/src/lib.rs",
        include_str!("../kernels/app/kernels.rs"),
    ),
    (
        "kernels/Cargo.toml",
        include_str!("../kernels/app/kernels.toml"),
    ),
];
const APP_MANIFEST: &str = include_str!("../kernels/app/host.toml");

const TOOLCHAIN: &str = "[toolchain]\nchannel = \"1.95.0\"\ncomponents = [\"rust-src\"]\n";

#[derive(Args)]
#[command(
    after_help = "Examples:\n  wavelibc new hello && wavelibc run hello --block 4\n  wavelibc new --app mine && cd mine && cargo run"
)]
pub struct New {
    /// Write a host program with its kernels, for `cargo run` and `cargo test`
    #[arg(long)]
    app: bool,
    /// A folder that is empty or does not exist yet
    dir: PathBuf,
}

impl New {
    pub fn execute(self) -> Result {
        let shown = self.dir.display();
        if fs::read_dir(&self.dir).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::wrong(format!("{shown} is not empty")));
        }
        for manifest in write(&self.dir, self.app).map_err(Error::cannot("create", &self.dir))? {
            let manifest = manifest.display();
            note(&format!(
                "excluded {shown} from the workspace in {manifest}, since it has its own copy of wavelibc"
            ));
        }
        note(&match self.app {
            true => format!("created {shown}; try `cargo run` and `cargo test` there"),
            false => format!(
                "created {shown}; try `wavelibc run {shown} --block 4` and `wavelibc test {shown}`"
            ),
        });
        Ok(())
    }
}

/// Returns the manifests of the workspaces that had to be changed.
fn write(dir: &Path, is_app: bool) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(dir)?;
    let dir = fs::canonicalize(dir)?;
    let folder = dir.file_name().unwrap_or_default().to_string_lossy();
    vendor::write(&dir.join(VENDOR))?;
    let (manifest, files) = match is_app {
        true => (
            APP_MANIFEST.replace("NAME", &package_name(&folder, "app")),
            APP,
        ),
        false => (
            MANIFEST.replace("NAME", &package_name(&folder, "kernels")),
            KERNEL,
        ),
    };
    for (name, text) in files.iter().chain([&("Cargo.toml", &*manifest)]) {
        vendor::write_file(&dir.join(name), text.replace("VENDOR", VENDOR))?;
    }
    fs::write(dir.join("Cargo.lock"), vendor::lock_file())?;
    fs::write(dir.join("rust-toolchain.toml"), TOOLCHAIN)?;
    fs::write(dir.join(".gitignore"), "/target/\n")?;
    workspace::exclude(&dir)
}

/// A name that cargo accepts and that none of the crate's dependencies has.
fn package_name(folder: &str, ending: &str) -> String {
    let words = folder
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut words: Vec<&str> = words.collect();
    if words
        .first()
        .is_none_or(|first| first.starts_with(|c: char| c.is_ascii_digit()))
    {
        words.insert(0, "gpu");
    }
    if !words
        .last()
        .is_some_and(|last| last.starts_with(ending.trim_end_matches('s')))
    {
        words.push(ending);
    }
    words.join("-").to_ascii_lowercase()
}
