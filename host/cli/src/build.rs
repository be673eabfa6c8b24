//! `wavelibc build`, and the build flags that `run` shares.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use wavelibc_build::{Artifact, Builder, TargetId, known_extensions};
use wavelibc_host::{CodeObject, Gpu};

use crate::error::{Error, Result, check_writable};
use crate::save::save;
use crate::{cache, note};

const EXAMPLES: &str = "\
Examples:
  wavelibc build kernels -o kernels.elf
  wavelibc build kernels --gpu gfx942:sramecc+:xnack- -o mi300.elf
  wavelibc build kernels --gpu sm_90 -o kernels.ptx
  wavelibc build kernel.c --c-flag=-DN=4 -o kernel.elf";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    /// A kernel crate's folder, or a C, C++, HIP or OpenCL C file
    #[arg(value_name = "CRATE_DIR")]
    source: PathBuf,
    /// Where to write the code object
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Keep line tables, so that a fault on the emulator names its source line
    #[arg(long)]
    line_tables: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Building")]
pub struct BuildFlags {
    /// The target, such as gfx942:xnack- or sm_90 [default: the GPU present, else a file's own, else gfx1100]
    #[arg(long, value_name = "TARGET_ID")]
    pub gpu: Option<TargetId>,
    /// The program to build, in place of a library of kernels
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// Cargo features, such as wavelibc/panic-message
    #[arg(short = 'F', long, value_name = "LIST", value_delimiter = ',')]
    features: Vec<String>,
    /// Switch off the crate's default features
    #[arg(long)]
    no_default_features: bool,
    /// Turn on debug_assert! and overflow checks in the kernel crate
    #[arg(long)]
    debug_assertions: bool,
    /// Also link a C, C++, HIP, OpenCL C, object or bitcode file
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
    /// Pass a flag to clang
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    c_flag: Vec<String>,
    /// Pass a flag to rustc, for every crate
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    rustc_flag: Vec<String>,
    /// Pass an option to LLVM, for Rust and C alike
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    llvm_flag: Vec<String>,
    /// AMD's code object version, 5 or 6 [default: 5, which more ROCm releases load; 6 for a generic target]
    #[arg(long, value_name = "N")]
    code_object_version: Option<u32>,
    /// Show no progress, compiler warnings or notices
    #[arg(short, long)]
    pub quiet: bool,
}

impl Build {
    pub fn execute(self) -> Result {
        check_source(&self.source)?;
        check_writable(&self.output)?;
        let artifact = (self.flags).build(&self.source, self.flags.target(), self.line_tables)?;
        save(&self.output, artifact.bytes()).map_err(Error::cannot("write", &self.output))
    }
}

impl BuildFlags {
    /// The target of a build that is not run at once.
    pub fn target(&self) -> TargetId {
        self.gpu.unwrap_or_else(|| default_target(self.quiet))
    }

    pub fn build(&self, source: &Path, gpu: TargetId, line_tables: bool) -> Result<Artifact> {
        if !is_for_clang(source) {
            let builder = crate_builder(&crate_dir(source))?.line_tables(line_tables);
            let builder = self.bin.iter().fold(builder, Builder::bin);
            return Ok(self.build_with(builder, gpu)?);
        }
        let builder = cache::libc_builder()?;
        self.build_with(builder.link(source).line_tables(line_tables), gpu)
            .map_err(|mut error| {
                // The crate around a C file is ours, and means nothing to the user.
                if let wavelibc_build::Error::Compile { path, .. } = &mut error
                    && !is_for_clang(path)
                {
                    *path = source.to_owned();
                }
                error.into()
            })
    }

    pub fn with_features(&self, builder: Builder) -> Builder {
        builder
            .features(&self.features)
            .default_features(!self.no_default_features)
    }

    pub fn build_with(
        &self,
        mut builder: Builder,
        gpu: TargetId,
    ) -> std::result::Result<Artifact, wavelibc_build::Error> {
        builder = self.link.iter().fold(builder, Builder::link);
        builder = self.c_flag.iter().fold(builder, Builder::c_flag);
        builder = self.rustc_flag.iter().fold(builder, Builder::rustc_flag);
        builder = self.llvm_flag.iter().fold(builder, Builder::llvm_flag);
        if let Some(version) = self.code_object_version {
            builder = builder.code_object_version(version);
        }
        let artifact = self
            .with_features(builder)
            .gpu(gpu)
            .debug_assertions(self.debug_assertions)
            .progress(!self.quiet)
            .build()?;
        if !self.quiet {
            // Warnings that cannot be shown do not fail a build.
            let _ = io::stderr().write_all(artifact.warnings().as_bytes());
        }
        Ok(artifact)
    }

    /// Reads a finished code object, and refuses the flags that mean nothing for one.
    pub fn read_built(&self, path: &Path) -> Result<CodeObject> {
        let code = CodeObject::read(path).map_err(|error| match fs::read_to_string(path) {
            Ok(_) if path.extension().is_some_and(|extension| extension != "ptx") => {
                Error::wrong(format!("{error}; {}", known_extensions()))
            }
            _ => error.into(),
        })?;
        let flags = [
            ("--bin", self.bin.is_some()),
            ("--features", !self.features.is_empty()),
            ("--no-default-features", self.no_default_features),
            ("--debug-assertions", self.debug_assertions),
            ("--link", !self.link.is_empty()),
            ("--c-flag", !self.c_flag.is_empty()),
            ("--rustc-flag", !self.rustc_flag.is_empty()),
            ("--llvm-flag", !self.llvm_flag.is_empty()),
            ("--code-object-version", self.code_object_version.is_some()),
        ];
        match flags.into_iter().find(|&(_, given)| given) {
            Some((flag, _)) => Err(Error::wrong(format!(
                "{flag} applies to a build, and {} is built already",
                path.display()
            ))),
            None => Ok(code),
        }
    }
}

/// For a crate of the user's, which need not depend on wavelibc if it has `std`.
pub fn crate_builder(dir: &Path) -> Result<Builder> {
    Ok(Builder::new(dir).libc(cache::libc_builder()?))
}

/// That of the GPU present, or else gfx1100.
pub fn default_target(quiet: bool) -> TargetId {
    let present = Gpu::open().map(|gpu| gpu.info().target.processor());
    present.unwrap_or_else(|error| {
        if !quiet {
            note(&format!(
                "building for {}, since {error}",
                TargetId::default()
            ));
        }
        TargetId::default()
    })
}

/// Whether `path` is something to compile rather than a code object.
pub fn is_source(path: &Path) -> bool {
    path.is_dir() || is_for_clang(path) || path.ends_with("Cargo.toml") || has_extension(path, "rs")
}

pub fn check_source(path: &Path) -> Result {
    fs::metadata(path).map_err(Error::cannot("read", path))?;
    if is_for_clang(path) || crate_dir(path).is_dir() {
        return Ok(());
    }
    Err(Error::wrong(format!(
        "{} is not a kernel crate's folder or a C file: {}",
        path.display(),
        known_extensions()
    )))
}

fn crate_dir(path: &Path) -> PathBuf {
    if path.ends_with("Cargo.toml") {
        path.with_file_name(".")
    } else {
        path.to_owned()
    }
}

pub fn is_for_clang(path: &Path) -> bool {
    wavelibc_build::is_for_clang(path) && !path.is_dir()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension == wanted)
}
