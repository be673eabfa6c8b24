//! Builds `wavelibc-intrinsics` by itself: what compilers call on their own.
//!
//! The builder carries that crate, so that a kernel with no wavelibc has them too.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use super::compiled::Compiled;
use super::package::Target;
use super::rustc::Rustc;
use crate::{Error, files};

/// Starts the name of what the passes call, so that a kernel's own `sin` neither replaces nor calls one.
pub const PREFIX: &str = "__wavelibc_builtin_";

/// Those that compilers call by C's names.
const PLAIN: &str = "__divhc3 __mulhc3 bcmp cabs cabsf cabsl carg cargf cargl memcmp strlen";

const MANIFEST: &str = r#"
package = { name = "wavelibc-intrinsics", version = "0.1.0", edition = "2024" }
features = { default = ["exports"], exports = [], source = [] }
[workspace]
"#;

const LOCK: &str = r#"version = 4

[[package]]
name = "wavelibc-intrinsics"
version = "0.1.0"
"#;

/// Whether one of them may have this name.
pub fn may_have(name: &str) -> bool {
    name.starts_with(PREFIX) || PLAIN.split(' ').any(|each| each == name)
}

/// Their bitcode.
pub fn build(rustc: &Rustc) -> Result<Vec<u8>, Error> {
    // Without lines of its own, an intrinsic takes those of its caller.
    let rustc = Rustc {
        line_tables: false,
        ..rustc.shared()
    };
    let mut contents = wavelibc_intrinsics::SOURCE.contents();
    contents.extend([
        (PathBuf::from("Cargo.toml"), MANIFEST.as_bytes()),
        (PathBuf::from("Cargo.lock"), LOCK.as_bytes()),
    ]);
    let key = (
        &contents,
        rustc.flags(),
        rustc.toolchain.identity(),
        rustc.gpu.triple(),
    );
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
    let name = format!("intrinsics-{hash:016x}");
    let bitcode = rustc.cached(&format!("{name}.bc"), hash, |file| {
        let _lock = rustc.lock()?;
        let dir = rustc.folder().join(&name);
        for (name, bytes) in &contents {
            files::write(&dir.join(name), bytes)?;
        }
        let dir = dir.canonicalize().map_err(Error::io(&dir))?;
        // Cargo would take these for another builder's, whose files are still in the folder.
        let outcome = rustc.compile(&dir, &Target::library(), |cargo| {
            _ = cargo.args(["--", &format!("-Cmetadata={hash:016x}")])
        })?;
        let inputs = Compiled::read(&outcome, &rustc, &dir, "wavelibc_intrinsics", hash)?
            .inputs(&rustc, false)?;
        let module = inputs
            .first()
            .ok_or(Error::Toolchain("rustc wrote no bitcode".into()))?;
        files::write(file, &module.bytes)
    })?;
    fs::read(&bitcode.path).map_err(Error::io(&bitcode.path))
}
