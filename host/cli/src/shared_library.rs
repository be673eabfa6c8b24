//! Builds `libwavelibc.so` on first use, from source that the command carries. `cargo install` installs
//! only programs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use wavelibc_build::pruning::{mark_used, prune};

use crate::error::{Error, Result};
use crate::{cache, note, vendor};

const NAME: &str = "libwavelibc.so";

const MANIFEST: &str = r#"
package = { name = "wavelibc-shared-library", edition = "2024" }
lib = { name = "wavelibc", crate-type = ["cdylib"] }
dependencies.wavelibc-c-api.path = "VENDOR/host/c-api"
"#;

/// It starts threads and changes ROCr's tables, so it must never be unloaded.
const LINK_FLAGS: &str = "-Clink-args=-Wl,-soname,libwavelibc.so,-z,nodelete";

/// The library's absolute path. `wavelibc.h` lies beside it.
pub fn path() -> Result<PathBuf> {
    let cache = cache::dir()?.join("shared-library");
    // Cargo heeds this variable, and a slow library must not stay once it is unset.
    let level = env::var_os("CARGO_PROFILE_RELEASE_OPT_LEVEL");
    let key = (*vendor::HASH, MANIFEST, LINK_FLAGS, level);
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
    let library = cache.join(format!("{hash:016x}")).join(NAME);
    mark_used(&library.with_file_name(""));
    if !library.is_file() {
        prune(&cache.with_file_name(""));
        let source = cache::own_crate("shared-library", MANIFEST, "use wavelibc_c_api as _;\n")?;
        build(&cache, &source, &library).map_err(Error::cannot("build", &library))?;
    }
    Ok(library)
}

fn build(cache: &Path, source: &Path, library: &Path) -> io::Result<()> {
    fs::create_dir_all(cache)?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    if library.is_file() {
        return Ok(());
    }
    note(&format!("building {NAME}, which is needed only once"));
    let target = cache.join("target");
    mark_used(&target);
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args([
            "rustc",
            "--quiet",
            "--release",
            "--target=host-tuple",
            "--message-format=json-render-diagnostics",
            "--target-dir",
        ])
        .arg(&target)
        .args(["--", LINK_FLAGS])
        // Those of the user's project are not meant for this.
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env("CARGO_PROFILE_RELEASE_PANIC", "unwind")
        .current_dir(source)
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .map_err(|cause| io::Error::other(format!("cannot run cargo: {cause}")))?;
    let files =
        cargo_metadata::Message::parse_stream(&output.stdout[..]).filter_map(
            |message| match message {
                Ok(cargo_metadata::Message::CompilerArtifact(artifact)) => Some(artifact.filenames),
                _ => None,
            },
        );
    let built = (files.flatten().find(|file| file.ends_with(NAME)))
        .ok_or(io::Error::other("cargo has failed"))?;
    let folder = library.parent().expect("it was joined to one");
    vendor::write_file(&folder.join("wavelibc.h"), wavelibc_c_api::HEADER)?;
    // It appears last, and at once.
    fs::copy(built, folder.join("partial"))?;
    fs::rename(folder.join("partial"), library)
}

/// The value for `HSA_TOOLS_LIB`: the tools that it names already, and ours.
pub fn with_other_tools(library: &Path) -> OsString {
    let mut value = env::var_os("HSA_TOOLS_LIB").unwrap_or_default().into_vec();
    if value
        .windows(NAME.len())
        .any(|part| part == NAME.as_bytes())
    {
        return OsString::from_vec(value);
    }
    value.extend((!value.is_empty()).then_some(b' '));
    for &byte in library.as_os_str().as_bytes() {
        // ROCr splits the list at spaces.
        value.extend(b" \"\\".contains(&byte).then_some(b'\\'));
        value.push(byte);
    }
    OsString::from_vec(value)
}
