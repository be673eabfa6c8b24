//! What to build, and the steps of a build.

use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use wavelibc_wire::target::{TargetId, Vendor};

use crate::progress::Progress;
use crate::toolchain::Toolchain;
use crate::{Artifact, Error, cargo, foreign, settings};

/// Builds one kernel crate for one GPU. Any number of builds may run at once.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    crate_dir: PathBuf,
    pub(crate) gpu: Option<String>,
    features: Vec<String>,
    default_features: bool,
    debug_assertions: bool,
    target_dir: Option<PathBuf>,
    pub(crate) fallback_target_dir: Option<PathBuf>,
    code_object_version: Option<u32>,
    linked: Vec<PathBuf>,
    c_flags: Vec<String>,
    progress: bool,
}

impl Builder {
    /// Starts from the folder that holds the crate's `Cargo.toml`.
    pub fn new(crate_dir: impl AsRef<Path>) -> Builder {
        Builder {
            crate_dir: crate_dir.as_ref().to_owned(),
            gpu: None,
            features: Vec::new(),
            default_features: true,
            debug_assertions: false,
            target_dir: None,
            fallback_target_dir: None,
            code_object_version: None,
            linked: Vec::new(),
            c_flags: Vec::new(),
            progress: false,
        }
    }

    /// Sets the target ID, as text or as a [`TargetId`]. The default is gfx1100.
    pub fn gpu(mut self, id: impl ToString) -> Builder {
        self.gpu = Some(id.to_string());
        self
    }

    /// Adds cargo features, such as `verbose` or `wavelibc/panic-message`.
    pub fn features(mut self, features: impl IntoIterator<Item = impl AsRef<str>>) -> Builder {
        let names = features.into_iter().map(|name| name.as_ref().to_owned());
        self.features.extend(names);
        self.features.sort();
        self.features.dedup();
        self
    }

    /// Whether the crate's default features are on. They are by default.
    pub fn default_features(mut self, on: bool) -> Builder {
        self.default_features = on;
        self
    }

    /// Turns on `debug_assert!` and overflow checks in the kernel crate. It is still optimised.
    pub fn debug_assertions(mut self, on: bool) -> Builder {
        self.debug_assertions = on;
        self
    }

    /// Sets AMD's code object version: 6, the default, or 5 for ROCm releases that cannot load 6.
    pub fn code_object_version(mut self, version: u32) -> Builder {
        self.code_object_version = Some(version).filter(|&version| version != 6);
        self
    }

    /// Links in a C file, which clang compiles, or an object or bitcode file. AMD only.
    pub fn link(mut self, file: impl AsRef<Path>) -> Builder {
        self.linked.push(file.as_ref().to_owned());
        self
    }

    /// Adds a flag for clang, such as `-DN=4`.
    pub fn c_flag(mut self, flag: impl Into<String>) -> Builder {
        self.c_flags.push(flag.into());
        self
    }

    /// Sets the folder for intermediate files, in place of `WAVELIBC_TARGET_DIR`.
    pub fn target_dir(mut self, dir: impl AsRef<Path>) -> Builder {
        self.target_dir = Some(dir.as_ref().to_owned());
        self
    }

    /// Shows on standard error what is being compiled, once a build has taken two seconds.
    pub fn progress(mut self, on: bool) -> Builder {
        self.progress = on;
        self
    }

    /// Compiles what has changed, and returns the code object.
    pub fn build(&self) -> Result<Artifact, Error> {
        let gpu = self.target()?;
        let dir = fs::canonicalize(&self.crate_dir).map_err(Error::io(&self.crate_dir))?;
        let manifest = dir.join("Cargo.toml");
        if !manifest.is_file() {
            let reason = "it has no Cargo.toml".to_owned();
            return Err(Error::NotACrate {
                path: self.crate_dir.clone(),
                reason,
            });
        }
        let toolchain = Toolchain::find(&dir)?;
        let package = cargo::describe(toolchain.cargo(), &dir)?;
        let target_dir = (self.target_dir.clone())
            .or_else(|| {
                env::var_os("WAVELIBC_TARGET_DIR")
                    .filter(|dir| !dir.is_empty())
                    .map(PathBuf::from)
            })
            .or_else(|| self.fallback_target_dir.clone())
            .unwrap_or_else(|| package.target_dir.join("wavelibc"));
        let target_dir = path::absolute(&target_dir).map_err(Error::io(&target_dir))?;
        let results = target_dir.join("code-objects");
        fs::create_dir_all(&results).map_err(Error::io(&results))?;

        let progress = Progress::new(self.progress);
        // Cargo's own lock ends too early: its output must stay ours until we have read it.
        let _lock = lock(&results.join(".lock"), &progress)?;
        let key = self.key(&dir, gpu);
        let mut c_flags = self.c_flags.clone();
        c_flags.extend(
            self.code_object_version
                .map(|n| format!("-mcode-object-version={n}")),
        );
        let foreign = foreign::prepare(&self.linked, &c_flags, gpu, &target_dir.join("foreign"))?;
        let mut command = self.command(&toolchain, gpu, &target_dir, &key);
        command.args(&foreign.rustc_flags);
        let outcome = cargo::compile(command, &manifest, &progress)?;
        let Some(output) = outcome.output.filter(|_| outcome.succeeded) else {
            let (path, diagnostics) = (self.crate_dir.clone(), outcome.diagnostics);
            return Err(Error::Compile {
                path,
                gpu,
                diagnostics,
            });
        };

        let mut sources = cargo::dependencies(&output.with_extension("d"));
        sources.extend(outcome.manifests);
        sources.extend(foreign.sources);
        sources.extend(["Cargo.toml", "Cargo.lock"].map(|name| package.workspace.join(name)));
        sources.retain(|file| file.exists() && !file.starts_with(&target_dir));
        sources.sort();
        sources.dedup();
        let (code, extension) = match gpu.vendor() {
            Vendor::Nvidia => (assembly_of(&output)?, "ptx"),
            _ => (output, "elf"),
        };
        let artifact = Artifact {
            path: results.join(format!(
                "{}-{}-{key}.{extension}",
                package.name,
                gpu.processor()
            )),
            bytes: fs::read(&code).map_err(Error::io(&code))?,
            gpu,
            warnings: foreign.warnings + &outcome.diagnostics,
            sources,
        };
        artifact.check_target()?;
        if let Some(name) = artifact.undefined_function() {
            let (path, diagnostics) = (
                self.crate_dir.clone(),
                format!("error: undefined symbol: {name}"),
            );
            return Err(Error::Compile {
                path,
                gpu,
                diagnostics,
            });
        }
        artifact.save()?;
        Ok(artifact)
    }

    /// The target, if the other settings suit it.
    fn target(&self) -> Result<TargetId, Error> {
        let gpu = self
            .gpu
            .as_deref()
            .map_or(Ok(TargetId::default()), str::parse)?;
        let amd = gpu.vendor() == Vendor::Amd;
        Err(Error::Unsupported(match self.code_object_version {
            Some(_) if !amd => format!("{gpu} takes PTX, which has no code object version"),
            Some(5) if gpu.is_generic() => format!("{gpu} needs code object version 6"),
            Some(version) if version != 5 => {
                format!("code object version {version} cannot be built: 5 and 6 can")
            }
            _ if !amd && !self.linked.is_empty() => {
                format!("C and object files can be linked for AMD GPUs only, not for {gpu}")
            }
            _ => return Ok(gpu),
        }))
    }

    /// Names this crate with these settings.
    fn key(&self, dir: &Path, gpu: TargetId) -> String {
        let mut hasher = DefaultHasher::new();
        let linked: Vec<_> = self
            .linked
            .iter()
            .map(|file| path::absolute(file).ok())
            .collect();
        (dir, gpu, &self.features, self.code_object_version).hash(&mut hasher);
        (linked, &self.c_flags).hash(&mut hasher);
        (self.default_features, self.debug_assertions).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    fn command(
        &self,
        toolchain: &Toolchain,
        gpu: TargetId,
        target_dir: &Path,
        key: &str,
    ) -> Command {
        let mut cargo = toolchain.cargo();
        cargo
            .args(["rustc", "--lib"])
            .args(settings::STANDARD_LIBRARY)
            // Projects that share the folder may have different crates at one relative path, which
            // cargo cannot tell apart by the times of their files.
            .arg("-Zchecksum-freshness")
            .args(["--message-format=json", "--color=never"])
            .args(["--target", gpu.triple(), "--profile", settings::PROFILE])
            .args(["--crate-type", settings::crate_type(gpu)])
            .arg("--target-dir")
            .arg(target_dir)
            .env("CARGO_BUILD_BUILD_DIR", target_dir)
            .env(
                "CARGO_ENCODED_RUSTFLAGS",
                settings::all_crates(gpu).join("\x1f"),
            )
            // Gives a cdylib a hash in its name, as other crates have, so that builds for several
            // GPUs stay cached side by side.
            .env("__CARGO_DEFAULT_LIB_METADATA", "wavelibc");
        for setting in settings::PROFILE_SETTINGS {
            cargo.arg(format!("--config=profile.{}.{setting}", settings::PROFILE));
        }
        if !self.features.is_empty() {
            cargo.arg(format!("--features={}", self.features.join(",")));
        }
        if !self.default_features {
            cargo.arg("--no-default-features");
        }
        // Cargo would take two crates of one name, in different folders, for the same.
        cargo.args(["--", &format!("-Cmetadata={key}")]);
        cargo.args(settings::kernel_crate(
            gpu,
            self.debug_assertions,
            self.code_object_version,
        ));
        cargo
    }
}

fn lock(path: &Path, progress: &Progress) -> Result<File, Error> {
    let file = File::create(path).map_err(Error::io(path))?;
    if file.try_lock().is_err() {
        progress.show("    Blocking waiting for another kernel build".to_owned());
        file.lock().map_err(Error::io(path))?;
    }
    Ok(file)
}

/// Finds the PTX that rustc wrote beside a static library. Cargo names only a link to that
/// library, without the hash that tells it from the builds with other settings.
fn assembly_of(library: &Path) -> Result<PathBuf, Error> {
    let linked = fs::metadata(library).map_err(Error::io(library))?;
    let deps = library.with_file_name("deps");
    let entries = fs::read_dir(&deps).map_err(Error::io(&deps))?;
    let is_original = |entry: &fs::DirEntry| {
        // Where the file system has no hard links, cargo copies.
        entry.metadata().is_ok_and(|file| {
            file.ino() == linked.ino()
                || linked.nlink() == 1
                    && file.len() == linked.len()
                    && fs::read(entry.path()).ok() == fs::read(library).ok()
        })
    };
    let original = entries
        .flatten()
        .find(is_original)
        .map(|entry| entry.file_name());
    let name = original
        .as_ref()
        .and_then(|name| name.to_str()?.strip_prefix("lib"));
    let name = name.ok_or_else(|| Error::Toolchain(format!("no PTX in {}", deps.display())))?;
    Ok(deps.join(name).with_extension("s"))
}
