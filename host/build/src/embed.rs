//! Builds from a build script.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Artifact, Builder, Error};

impl Builder {
    /// Builds from a `build.rs`, for the package to read with `include_bytes!(env!("VARIABLE"))`.
    ///
    /// Cargo runs the script again when the kernel's sources change, and shows its warnings. Unless
    /// [`gpu`](Self::gpu) was called, `WAVELIBC_GPU` chooses the target.
    ///
    /// ```no_run
    /// fn main() -> Result<(), wavelibc_build::Error> {
    ///     wavelibc_build::Builder::new("kernels").embed("KERNELS")?;
    ///     Ok(())
    /// }
    /// ```
    pub fn embed(&self, variable: &str) -> Result<Artifact, Error> {
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(|| {
            Error::Unsupported("`embed` works only in a build script: OUT_DIR is not set".into())
        })?;
        let mut builder = self.clone();
        builder.fallback_target_dir = Some(host_target_dir(&out_dir).join("wavelibc"));
        if builder.gpu.is_none() {
            println!("cargo::rerun-if-env-changed=WAVELIBC_GPU");
            builder.gpu = env::var("WAVELIBC_GPU").ok().filter(|id| !id.is_empty());
        }
        let artifact = builder.build()?;
        let copy = out_dir.join(format!("{variable}.code-object"));
        fs::write(&copy, artifact.bytes()).map_err(Error::io(&copy))?;
        println!("cargo::rustc-env={variable}={}", copy.display());
        for source in artifact.sources() {
            println!("cargo::rerun-if-changed={}", source.display());
        }
        for line in artifact.warnings().lines() {
            println!("cargo::warning={line}");
        }
        Ok(artifact)
    }
}

/// `OUT_DIR` differs between profiles and packages, and each would build its own `core`.
fn host_target_dir(out_dir: &Path) -> &Path {
    let tagged = |dir: &&Path| dir.join("CACHEDIR.TAG").is_file();
    // At most: out, package, build, profile, triple, target.
    out_dir.ancestors().take(6).find(tagged).unwrap_or(out_dir)
}
