//! Compiles a crate, with `core` and all its dependencies, to one module of bitcode.

use std::path::{Path, PathBuf};
use std::process::Command;

use wavelibc_wire::target::TargetId;

use crate::cargo::{self, Outcome};
use crate::progress::Progress;
use crate::toolchain::Toolchain;
use crate::{Error, settings};

/// What all crates of one build have in common. Builds that agree on it share their `core`.
pub struct Rustc<'a> {
    pub toolchain: &'a Toolchain,
    pub gpu: TargetId,
    pub user_flags: &'a [String],
    pub target_dir: &'a Path,
    pub progress: &'a Progress,
}

impl Rustc<'_> {
    /// Cargo's own lock ends too early: its output must stay ours until we have read it.
    pub fn lock_path(&self) -> PathBuf {
        self.target_dir.join("code-objects/.lock")
    }

    /// Builds the crate in `dir`. `finish_command` adds cargo's and rustc's flags for it alone.
    pub fn compile(
        &self,
        dir: &Path,
        finish_command: impl FnOnce(&mut Command),
    ) -> Result<Outcome, Error> {
        let flags = [&settings::all_crates(self.gpu), self.user_flags].concat();
        let manifest = dir.join("Cargo.toml");
        let mut cargo = self.toolchain.cargo();
        cargo
            .args([
                "rustc",
                "--lib",
                "--crate-type=staticlib",
                "--manifest-path",
            ])
            .arg(&manifest)
            .args(settings::STANDARD_LIBRARY)
            // Projects that share the folder may have different crates at one relative path, which
            // cargo cannot tell apart by the times of their files. Later cargos need the variable.
            .arg("-Zchecksum-freshness")
            .env("CARGO_BUILD_FINGERPRINT", "content")
            .args(["--message-format=json", "--color=never"])
            .args([
                "--target",
                self.gpu.triple(),
                "--profile",
                settings::PROFILE,
            ])
            .arg("--target-dir")
            .arg(self.target_dir)
            .env("CARGO_BUILD_BUILD_DIR", self.target_dir)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        for setting in settings::PROFILE_SETTINGS {
            cargo.arg(format!("--config=profile.{}.{setting}", settings::PROFILE));
        }
        finish_command(&mut cargo);
        cargo::compile(cargo, &manifest, self.progress)
    }
}
