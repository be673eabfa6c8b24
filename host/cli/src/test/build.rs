//! Builds a crate's tests.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, MetadataCommand};
use wavelibc_build::{Builder, TargetId};
use wavelibc_host::CodeObject;

use crate::build::BuildFlags;
use crate::error::{Error, Result};

const WITHOUT_STD: &str = "\nhelp: tests are built for the GPU with `cfg(test)`, and without \
    dev-dependencies: put what needs the CPU under \
    `#[cfg(not(any(target_arch = \"amdgpu\", target_arch = \"nvptx64\")))]`";

pub fn crate_dir(source: &Path) -> Result<PathBuf> {
    let is_dir = (fs::metadata(source).map_err(Error::cannot("read", source))?).is_dir();
    match source.ends_with("Cargo.toml") {
        _ if is_dir => Ok(source.to_owned()),
        true => Ok(source.with_file_name(".")),
        false => Err(Error::wrong(format!(
            "{} is not a crate's folder",
            source.display()
        ))),
    }
}

/// The code object, with wavelibc's panic handler and whole messages unless the crate has its own.
///
/// Features and other dependencies decide whether it has, so the compiler is left to say.
pub fn tests(source: &Path, flags: &BuildFlags, gpu: TargetId) -> Result<CodeObject> {
    let dir = crate_dir(source)?;
    let plain = Builder::new(&dir).tests(true);
    let feature = library_name(&dir).map(|name| format!("{name}/panic-message"));
    let built = match flags.build_with(plain.clone().features(&feature), gpu) {
        Err(error) if feature.is_some() && says(&error, "`panic_impl`") => {
            flags.build_with(plain, gpu)
        }
        built => built,
    };
    let artifact = built.map_err(|error| {
        let needs_cpu = ["can't find crate for", "unlinked crate"].map(|text| says(&error, text));
        let advice = if needs_cpu.contains(&true) {
            WITHOUT_STD
        } else {
            ""
        };
        Error::wrong(format!("{error}{advice}"))
    })?;
    Ok(CodeObject::parse(artifact.bytes())?)
}

fn says(error: &wavelibc_build::Error, text: &str) -> bool {
    matches!(error, wavelibc_build::Error::Compile { diagnostics, .. } if diagnostics.contains(text))
}

/// What the crate's manifest calls wavelibc. Whatever is wrong with it, the builder will say.
fn library_name(dir: &Path) -> Option<String> {
    let dir = fs::canonicalize(dir).ok()?;
    let mut cargo = MetadataCommand::new();
    let metadata = cargo.current_dir(&dir).no_deps().exec().ok()?;
    let mut packages = metadata.packages.into_iter();
    let package = packages.find(|package| package.manifest_path == dir.join("Cargo.toml"))?;
    let library = (package.dependencies.into_iter())
        .find(|each| each.name == "wavelibc" && each.kind == DependencyKind::Normal)?;
    Some(library.rename.unwrap_or(library.name))
}
