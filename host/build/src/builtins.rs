//! Builds the crate in `builtins/`: most of C's library, and what compilers call on their own.
//!
//! It belongs to the builder, not to the device library, so that only a kernel which needs one of
//! them pays for the build, and so that a crate with an older library or none gets them too.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::input::Input;
use crate::rustc::Rustc;
use crate::{Error, files, settings};

/// Starts the name of what the rewrites call, so that a kernel's own `sin` neither replaces nor calls one.
pub const PREFIX: &str = "__wavelibc_builtin_";

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

/// Their bitcode.
pub fn build(rustc: &Rustc) -> Result<Vec<u8>, Error> {
    // Without lines of its own, a builtin takes those of its caller.
    let rustc = Rustc {
        line_tables: false,
        ..rustc.shared()
    };
    let _lock = rustc.lock()?;
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(FILES);
    let dir = rustc.folder().join(format!("builtins-{hash:016x}"));
    for (name, text) in FILES {
        files::write(&dir.join(name), text.as_bytes())?;
    }
    let dir = dir.canonicalize().map_err(Error::io(&dir))?;
    // Cargo would take these for another builder's, whose files are still in the folder.
    let outcome = rustc.compile(&dir, |cargo| {
        cargo.args([
            "--",
            &format!("-Cmetadata={hash:016x}"),
            settings::KEEP_CALLS,
        ]);
    })?;
    let library = outcome.library(&dir, rustc.gpu)?;
    let input = Input::of_crate(library, "builtins")?.into_iter().next();
    let missing = || Error::Toolchain(format!("{} holds no bitcode", library.display()));
    Ok(input.ok_or_else(missing)?.bytes)
}
