//! Compiles a crate, with `core` and all its dependencies, to bitcode.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use wavelibc_wire::target::{TargetId, Vendor};

use super::cargo::{self, Outcome};
use super::package::{Kind, Target};
use super::{Toolchain, settings, sysroot};
use crate::progress::Progress;
use crate::{Error, files};

/// What all crates of one build have in common.
#[derive(Clone, Copy)]
pub struct Rustc<'a> {
    pub toolchain: &'a Toolchain,
    pub gpu: TargetId,
    /// What rustc is told: that of `gpu`, except for [shared](Self::shared) crates.
    pub processor: &'a str,
    pub user_flags: &'a [String],
    /// For the crates other than `core` and `alloc`.
    pub line_tables: bool,
    /// Whether crates find `std`. Cargo then gives one module of bitcode, with all that the crate uses.
    pub has_std: bool,
    pub target_dir: &'a Path,
    pub progress: &'a Progress,
}

/// A file of the cache, which no other build changes meanwhile.
pub struct Cached {
    pub path: PathBuf,
    _lock: File,
}

impl Rustc<'_> {
    /// For crates that are the same on every processor, and so need only one build.
    pub fn shared(&self) -> Self {
        match self.gpu.vendor() == Vendor::Amd {
            true => Self {
                processor: settings::ANY_AMD_PROCESSOR,
                ..*self
            },
            false => *self,
        }
    }

    /// Cargo's target folder. It keeps the builds for different processors apart by their flags.
    pub fn folder(&self) -> PathBuf {
        self.target_dir.join("cargo").join(self.gpu.triple())
    }

    /// Takes [`folder`](Self::folder). Cargo's own lock ends too early: its output must stay ours
    /// until we have read it.
    pub fn lock(&self) -> Result<File, Error> {
        files::lock(&self.folder().join(".lock"), self.progress)
    }

    /// What every crate but `core` and `alloc` gets.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = settings::all_crates(self.processor);
        flags.push(settings::WITH_LINK_STEP.to_owned());
        flags.extend(
            settings::WITH_STD
                .iter()
                .filter(|_| self.has_std)
                .map(|&flag| flag.to_owned()),
        );
        flags.extend(self.line_tables.then(|| settings::LINE_TABLES.to_owned()));
        flags.extend_from_slice(self.user_flags);
        flags
    }

    /// Builds a target of the package in `dir`. `finish_command` adds cargo's and rustc's flags for it alone.
    pub fn compile(
        &self,
        dir: &Path,
        target: &Target,
        finish_command: impl FnOnce(&mut Command),
    ) -> Result<Outcome, Error> {
        let mut flags = self.flags();
        let sysroot = match self.sysroot()?.transpose() {
            Ok(sysroot) => sysroot,
            Err(failed) => return Ok(failed),
        };
        let folder = sysroot.clone().unwrap_or_default();
        flags.extend(
            sysroot
                .iter()
                .map(|sysroot| format!("--sysroot={}", sysroot.display())),
        );
        flags.extend(
            self.has_std
                .then(|| format!("-Clinker={}", folder.join(sysroot::LINKER).display())),
        );
        let verb = if target.is_test { "test" } else { "rustc" };
        let mut cargo = self.cargo(verb, dir, &self.folder(), &folder, &flags);
        cargo
            .arg(target.flag())
            .args(match (target.kind, self.has_std) {
                _ if target.is_test => &["--no-run", "-Zpanic-abort-tests"][..],
                (Kind::Library, true) => &["--crate-type=cdylib"],
                (Kind::Library, false) => &["--crate-type=rlib"],
                _ => &[],
            });
        if sysroot.is_none() {
            cargo.args(settings::standard_library(false));
        }
        finish_command(&mut cargo);
        cargo::compile(cargo, dir, target, self.progress)
    }

    /// The cache's file of this name. `make` writes it first, unless it was made with this key.
    pub fn cached(
        &self,
        name: &str,
        key: u64,
        make: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<Cached, Error> {
        let path = self.target_dir.join("libraries").join(name);
        let lock = files::lock(&path.with_extension("lock"), self.progress)?;
        let (record, key) = (path.with_extension("key"), format!("{key:016x}"));
        if !path.exists() || fs::read_to_string(&record).ok().as_ref() != Some(&key) {
            files::write(&record, b"")?;
            make(&path)?;
            files::write(&record, key.as_bytes())?;
        }
        Ok(Cached { path, _lock: lock })
    }

    pub(super) fn cargo(
        &self,
        verb: &str,
        dir: &Path,
        target_dir: &Path,
        sysroot: &Path,
        flags: &[String],
    ) -> Command {
        let mut cargo = self.toolchain.cargo();
        cargo
            .arg(verb)
            .arg("--manifest-path")
            .arg(dir.join("Cargo.toml"))
            // Projects that share the folder may have different crates at one relative path, which
            // cargo cannot tell apart by the times of their files.
            .arg("-Zchecksum-freshness")
            .args(["--message-format=json", "--color=never"])
            .args(["--profile", settings::PROFILE])
            .arg("--target-dir")
            .arg(target_dir)
            .env("CARGO_BUILD_BUILD_DIR", target_dir)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        match self.has_std {
            true => cargo
                .args(["-Zjson-target-spec", "--target"])
                .arg(self.description(sysroot)),
            false => cargo.args(["--target", self.gpu.triple()]),
        };
        for setting in settings::PROFILE_SETTINGS {
            cargo.arg(format!("--config=profile.{}.{setting}", settings::PROFILE));
        }
        cargo
    }
}
