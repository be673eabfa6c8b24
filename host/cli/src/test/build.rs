//! Builds a crate's tests.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, MetadataCommand};
use wavelibc_build::{Builder, Target, TargetId, TargetKind};
use wavelibc_host::CodeObject;

use super::case::{self, Case};
use crate::build::{BuildFlags, crate_builder};
use crate::error::{Error, Result};
use crate::note;

const FOR_THE_CPU: &str = "\nhelp: tests and dev-dependencies are built for the GPU: put what needs the CPU under \
    `cfg(not(any(target_arch = \"amdgpu\", target_arch = \"nvptx64\")))`";

/// The tests of one of a package's crates.
pub struct Suite {
    /// What `cargo test` would call it. There is none if a crate's kernels are all its tests.
    pub title: Option<String>,
    pub codes: Vec<CodeObject>,
    /// Ordered by name.
    pub cases: Vec<Case>,
}

impl Suite {
    fn new(title: Option<String>, codes: Vec<CodeObject>, mut cases: Vec<Case>) -> Suite {
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        Suite {
            title,
            codes,
            cases,
        }
    }
}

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

/// Builds the chosen crates' tests. `list` runs a program, and gives what it has printed.
pub fn suites(
    source: &Path,
    flags: &BuildFlags,
    gpu: TargetId,
    is_chosen: impl Fn(&Target) -> bool,
    list: impl Fn(&CodeObject) -> Result<String>,
) -> Result<Vec<Suite>> {
    let dir = crate_dir(source)?;
    let builder = crate_builder(&dir)?;
    let targets = flags.with_features(builder.clone()).test_programs()?;
    if targets.is_empty() {
        return Ok(vec![without_std(&dir, flags, gpu)?]);
    }
    let suite = |target: Target| {
        let build = |is_plain| {
            flags.build_with(builder.clone().test_program(target.clone(), is_plain), gpu)
        };
        let main = match build(true) {
            Err(error) if target.kind == TargetKind::Library && says(&error, "`panic_impl`") => {
                note(
                    "its plain #[test]s are left out: they need `std`, and the crate or its wavelibc has another panic handler",
                );
                return without_std(&dir, flags, gpu);
            }
            built => CodeObject::parse(built.map_err(with_advice)?.bytes())?,
        };
        let (plain, kernels) = (case::plain(&list(&main)?), case::kernels(&main, 1)?);
        let mut codes = vec![main];
        if !kernels.is_empty() {
            codes.push(CodeObject::parse(build(false)?.bytes())?);
        }
        let root = fs::canonicalize(&dir).map_err(Error::cannot("read", &dir))?;
        let kind = if target.kind == TargetKind::Integration {
            ""
        } else {
            "unittests "
        };
        let title = format!(
            "{kind}{}",
            target
                .root
                .strip_prefix(root)
                .unwrap_or(&target.root)
                .display()
        );
        Ok(Suite::new(Some(title), codes, [plain, kernels].concat()))
    };
    let chosen = Vec::from_iter(targets.into_iter().filter(is_chosen));
    match chosen.is_empty() {
        true => Err(Error::wrong(format!(
            "{} has no such target with tests",
            source.display()
        ))),
        false => chosen.into_iter().map(suite).collect(),
    }
}

/// The library's kernels, with wavelibc's panic handler and whole messages unless the crate has its own.
///
/// Features and other dependencies decide whether it has, so the compiler is left to say.
fn without_std(dir: &Path, flags: &BuildFlags, gpu: TargetId) -> Result<Suite> {
    let plain = Builder::new(dir).tests(true);
    let feature = library_name(dir).map(|name| format!("{name}/panic-message"));
    let built = match flags.build_with(plain.clone().features(&feature), gpu) {
        Err(error) if feature.is_some() && says(&error, "`panic_impl`") => {
            flags.build_with(plain, gpu)
        }
        built => built,
    };
    let code = CodeObject::parse(built.map_err(with_advice)?.bytes())?;
    let cases = case::kernels(&code, 0)?;
    Ok(Suite::new(None, vec![code], cases))
}

fn with_advice(error: wavelibc_build::Error) -> Error {
    let needs_cpu = ["unlinked crate", "/registry/src/"]
        .iter()
        .any(|text| says(&error, text));
    Error::wrong(format!(
        "{error}{}",
        if needs_cpu { FOR_THE_CPU } else { "" }
    ))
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
