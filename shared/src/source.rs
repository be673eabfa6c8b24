//! Lets a crate carry its own source, for the command to write out again. Not part of the API.
//!
//! A package cannot reach outside its folder, so each crate embeds its own.

extern crate std;

use std::path::{Path, PathBuf};
use std::vec::Vec;

pub use include_dir;
use include_dir::{Dir, DirEntry};

/// The files of one crate.
pub struct Source {
    /// The package's name.
    pub name: &'static str,
    /// Its `Cargo.toml`: as it was written, or as `cargo package` has rewritten it.
    pub manifest: &'static str,
    /// Whole folders, each with its name.
    pub folders: &'static [(&'static str, Dir<'static>)],
    /// Single files, each with its name.
    pub files: &'static [(&'static str, &'static str)],
}

impl Source {
    /// Each file's path in the crate, and its bytes. The manifest is not among them.
    pub fn contents(&self) -> Vec<(PathBuf, &'static [u8])> {
        let single = self.files.iter();
        let mut found: Vec<_> =
            (single.map(|(name, text)| (name.into(), text.as_bytes()))).collect();
        for (name, folder) in self.folders {
            let mut pending = Vec::from_iter(folder.entries());
            while let Some(entry) = pending.pop() {
                match entry {
                    DirEntry::Dir(folder) => pending.extend(folder.entries()),
                    DirEntry::File(file) => {
                        found.push((Path::new(name).join(file.path()), file.contents()))
                    }
                }
            }
        }
        found
    }
}

/// Defines `SOURCE` in a crate's `src/lib.rs`, from its folders and then its single files.
#[macro_export]
macro_rules! source {
    ($($name:literal = $folder:tt),* $(; $($file:literal),*)?) => {
        /// This crate's files. Not part of the API.
        #[doc(hidden)]
        pub static SOURCE: $crate::source::Source = {
            use $crate::source::include_dir;
            $crate::source::Source {
                name: env!("CARGO_PKG_NAME"),
                manifest: include_str!("../Cargo.toml"),
                folders: &[$(($name, include_dir::include_dir!($folder))),*],
                files: &[$($(($file, include_str!(concat!("../", $file)))),*)?],
            }
        };
    };
}
