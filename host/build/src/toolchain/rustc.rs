//! Compiles a crate, with `core` and all its dependencies, to bitcode.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use wavelibc_wire::target::{TargetId, Vendor};

use super::cargo::{self, Outcome};
use super::{Toolchain, flags, settings};
use crate::progress::Progress;
use crate::{Error, files};

/// A crate whose build leaves behind `core` and `alloc`, and nothing else.
const EMPTY_CRATE: [(&str, &str); 2] = [
    (
        "Cargo.toml",
        "[package]\nname = 'sysroot'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n",
    ),
    ("lib.rs", "#![no_std]\n"),
];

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
        flags.extend(self.line_tables.then(|| settings::LINE_TABLES.to_owned()));
        flags.extend_from_slice(self.user_flags);
        flags
    }

    /// Builds the crate in `dir`. `finish_command` adds cargo's and rustc's flags for it alone.
    pub fn compile(
        &self,
        dir: &Path,
        finish_command: impl FnOnce(&mut Command),
    ) -> Result<Outcome, Error> {
        let mut flags = self.flags();
        let sysroot = self.sysroot()?;
        let builds_core = sysroot.is_none();
        match sysroot {
            Some(Ok(sysroot)) => flags.push(format!("--sysroot={}", sysroot.display())),
            Some(Err(failed)) => return Ok(failed),
            None => {}
        }
        let mut cargo = self.cargo(dir, &self.folder(), &flags);
        if builds_core {
            cargo.args(settings::STANDARD_LIBRARY);
        }
        finish_command(&mut cargo);
        cargo::compile(cargo, &dir.join("Cargo.toml"), self.progress)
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

    /// A folder with `core` and `alloc`, or the build of them that failed. `None` if cargo's
    /// configuration has it build them with each crate: no option undoes that setting.
    pub fn sysroot(&self) -> Result<Option<Result<PathBuf, Outcome>>, Error> {
        let is_ours = !self.toolchain.is_configured("unstable.build-std");
        is_ours.then(|| self.build_sysroot()).transpose()
    }

    fn build_sysroot(&self) -> Result<Result<PathBuf, Outcome>, Error> {
        let mut flags = settings::all_crates(self.shared().processor);
        flags.extend(flags::for_core(self.user_flags));
        let triple = self.gpu.triple();
        let profile = (settings::STANDARD_LIBRARY, settings::PROFILE_SETTINGS);
        let key = (self.toolchain.identity(), triple, &flags, profile);
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
        let sysroot = self.target_dir.join(format!("sysroots/{key:016x}"));
        let _lock = files::lock(&sysroot.with_extension("lock"), self.progress)?;
        if sysroot.is_dir() {
            return Ok(Ok(sysroot));
        }

        let work = sysroot.with_extension("partial");
        for (name, text) in EMPTY_CRATE {
            files::write(&work.join(name), text.as_bytes())?;
        }
        let work = work.canonicalize().map_err(Error::io(&work))?;
        let mut cargo = self.cargo(&work, &work.join("target"), &flags);
        cargo.args(settings::STANDARD_LIBRARY);
        let outcome = cargo::compile(cargo, &work.join("Cargo.toml"), self.progress)?;
        if !outcome.succeeded {
            return Ok(Err(outcome));
        }
        let libraries = work.join(format!("sysroot/lib/rustlib/{triple}/lib"));
        fs::create_dir_all(&libraries).map_err(Error::io(&libraries))?;
        for file in &outcome.rust_libraries {
            let name = file.file_name().expect("cargo names a file");
            fs::copy(file, libraries.join(name)).map_err(Error::io(file))?;
        }
        fs::rename(work.join("sysroot"), &sysroot).map_err(Error::io(&sysroot))?;
        fs::remove_dir_all(&work).map_err(Error::io(&work))?;
        Ok(Ok(sysroot))
    }

    fn cargo(&self, dir: &Path, target_dir: &Path, flags: &[String]) -> Command {
        let mut cargo = self.toolchain.cargo();
        cargo
            .args(["rustc", "--lib", "--crate-type=rlib"])
            .arg("--manifest-path")
            .arg(dir.join("Cargo.toml"))
            // Projects that share the folder may have different crates at one relative path, which
            // cargo cannot tell apart by the times of their files.
            .arg("-Zchecksum-freshness")
            .args(["--message-format=json", "--color=never"])
            .args(["--target", self.gpu.triple()])
            .args(["--profile", settings::PROFILE])
            .arg("--target-dir")
            .arg(target_dir)
            .env("CARGO_BUILD_BUILD_DIR", target_dir)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        for setting in settings::PROFILE_SETTINGS {
            cargo.arg(format!("--config=profile.{}.{setting}", settings::PROFILE));
        }
        cargo
    }
}
