//! Builds the standard library for a GPU: `core` and `alloc`, or all of `std`.

use std::fs::{self, Permissions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::cargo::{self, Outcome};
use super::package::Target;
use super::rustc::Rustc;
use super::{flags, settings, std_layer};
use crate::{Error, files};

/// The crate whose build leaves the library behind. With `std` it is the crate `test` too.
const MANIFEST: &str =
    "[package]\nname = 'test'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n";

/// In a sysroot with `std`, the script that rustc calls as its linker.
pub const LINKER: &str = "linker";

impl Rustc<'_> {
    /// The folder, or the build of it that failed. `None` if cargo's configuration has it build the
    /// library with each crate: no option undoes that setting.
    pub fn sysroot(&self) -> Result<Option<Result<PathBuf, Outcome>>, Error> {
        match self.toolchain.is_configured("unstable.build-std") {
            false => self.build_sysroot().map(Some),
            true if !self.has_std => Ok(None),
            true => Err(Error::Unsupported(
                "wavelibc builds `std` itself: remove `build-std` from cargo's configuration"
                    .into(),
            )),
        }
    }

    /// In a sysroot with `std`, the description of the target.
    pub fn description(&self, sysroot: &Path) -> PathBuf {
        sysroot.join(self.gpu.triple()).with_extension("json")
    }

    fn build_sysroot(&self) -> Result<Result<PathBuf, Outcome>, Error> {
        let mut flags = settings::all_crates(self.shared().processor);
        flags.extend(flags::for_core(self.user_flags));
        let (triple, crates) = (self.gpu.triple(), settings::standard_library(self.has_std));
        let profile = (crates, settings::PROFILE_SETTINGS);
        let layer = self.has_std.then(std_layer::identity);
        let key = (self.toolchain.identity(), triple, &flags, profile, layer);
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
        let sysroot = self.target_dir.join(format!("sysroots/{key:016x}"));
        let _lock = files::lock(&sysroot.with_extension("lock"), self.progress)?;
        if sysroot.is_dir() {
            return Ok(Ok(sysroot));
        }

        let work = sysroot.with_extension("partial");
        // A killed build may have left it.
        _ = fs::remove_dir_all(&work);
        files::write(&work.join("Cargo.toml"), MANIFEST.as_bytes())?;
        let work = work.canonicalize().map_err(Error::io(&work))?;
        let made = work.join("sysroot");
        let mut cargo = self.cargo("build", &work, &work.join("target"), &made, &flags);
        cargo.args(crates);
        if self.has_std {
            self.prepare_std(&work, &made)?;
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", work.join("library"));
            // Otherwise `std` calls itself unstable on a system that it does not know.
            cargo.env("RUSTC_BOOTSTRAP_SYNTHETIC_TARGET", "1");
        } else {
            files::write(&work.join("lib.rs"), b"#![no_std]")?;
        }
        let outcome = cargo::compile(cargo, &work, &Target::library(), self.progress)?;
        if !outcome.succeeded {
            return Ok(Err(outcome));
        }
        let libraries = made.join(format!("lib/rustlib/{triple}/lib"));
        fs::create_dir_all(&libraries).map_err(Error::io(&libraries))?;
        let test = outcome.output.iter().filter(|_| self.has_std);
        for file in outcome.rust_libraries.iter().chain(test) {
            let name = file.file_name().expect("cargo names a file");
            fs::copy(file, libraries.join(name)).map_err(Error::io(file))?;
        }
        fs::rename(made, &sysroot).map_err(Error::io(&sysroot))?;
        fs::remove_dir_all(&work).map_err(Error::io(&work))?;
        Ok(Ok(sysroot))
    }

    /// rustc's own target allows no program and no thread-local variable, so this describes one that does.
    fn prepare_std(&self, work: &Path, sysroot: &Path) -> Result<(), Error> {
        std_layer::check(self.toolchain)?;
        std_layer::write(self.toolchain, &work.join("library"))?;
        files::write(&work.join("lib.rs"), std_layer::file("test.rs"))?;

        let question = [
            "-Zunstable-options",
            "--print=target-spec-json",
            "--target",
            self.gpu.triple(),
        ];
        let mut target: serde_json::Value =
            serde_json::from_str(&self.toolchain.ask_rustc(&question)?).map_err(|cause| {
                Error::Toolchain(format!("cannot read rustc's target: {cause}"))
            })?;
        for key in ["executables", "has-thread-local"] {
            target[key] = true.into();
        }
        files::write(&self.description(sysroot), target.to_string().as_bytes())?;

        let linker = sysroot.join(LINKER);
        files::write(&linker, std_layer::file("linker.sh"))?;
        fs::set_permissions(&linker, Permissions::from_mode(0o755)).map_err(Error::io(&linker))
    }
}
