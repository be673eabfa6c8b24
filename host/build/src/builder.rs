//! What to build, and the steps of a build.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use wavelibc_wire::target::{TargetId, Vendor};

use crate::link::Job;
use crate::link::input::Input;
use crate::linker_inputs::LinkerInputs;
use crate::passes::Cures;
use crate::progress::Progress;
use crate::toolchain::compiled::Compiled;
use crate::toolchain::rustc::Rustc;
use crate::toolchain::{Toolchain, cargo, clang, flags, settings};
use crate::{Artifact, Error, artifact, cache};

/// Builds one kernel crate for one GPU. Any number of builds may run at once.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    crate_dir: PathBuf,
    pub(crate) gpu: Option<String>,
    features: Vec<String>,
    default_features: bool,
    debug_assertions: bool,
    tests: bool,
    line_tables: bool,
    target_dir: Option<PathBuf>,
    pub(crate) fallback_target_dir: Option<PathBuf>,
    code_object_version: Option<u32>,
    linked: Vec<PathBuf>,
    flags: flags::Given,
    /// For the command as a linker: the result is not kept.
    linker_inputs: Option<LinkerInputs>,
    cures: Cures,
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
            tests: false,
            line_tables: true,
            target_dir: None,
            fallback_target_dir: None,
            code_object_version: None,
            linked: Vec::new(),
            flags: flags::Given::default(),
            linker_inputs: None,
            cures: Cures::default(),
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

    /// Compiles the kernel crate with `cfg(test)`, which makes a kernel of each `#[wavelibc::test]`.
    pub fn tests(mut self, on: bool) -> Builder {
        self.tests = on;
        self
    }

    /// Whether an AMD code object has line tables, with which the emulator names the source line of
    /// a fault. It has by default. The machine code is the same either way.
    pub fn line_tables(mut self, on: bool) -> Builder {
        self.line_tables = on;
        self
    }

    /// Sets AMD's code object version: 5, or 6, which loads only from ROCm 6.2 on. The default is 5,
    /// unless the target is generic or an object file of version 6 is linked in.
    pub fn code_object_version(mut self, version: u32) -> Builder {
        self.code_object_version = Some(version);
        self
    }

    /// Links in a C, C++, HIP or OpenCL C file, which clang compiles, or an object or bitcode file. AMD only.
    pub fn link(mut self, file: impl AsRef<Path>) -> Builder {
        self.linked.push(file.as_ref().to_owned());
        self
    }

    /// Adds a flag for clang, such as `-DN=4`.
    pub fn c_flag(mut self, flag: impl Into<String>) -> Builder {
        self.flags.c.push(flag.into());
        self
    }

    /// Adds a flag for rustc, such as `-Ctarget-feature=+cumode`. Every crate gets it, and `core`
    /// too unless it is a `--cfg`.
    pub fn rustc_flag(mut self, flag: impl Into<String>) -> Builder {
        self.flags.rustc.push(flag.into());
        self
    }

    /// Adds an option for LLVM, such as `-unroll-threshold=0`. It covers Rust and C alike.
    pub fn llvm_flag(mut self, flag: impl Into<String>) -> Builder {
        self.flags.llvm.push(flag.into());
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

    /// Links these files too, and keeps no copy of the result. It is for the command alone.
    #[doc(hidden)]
    pub fn linker_inputs(mut self, inputs: LinkerInputs) -> Builder {
        self.linker_inputs = Some(inputs);
        self
    }

    /// What [`without_cure`](Builder::without_cure) takes.
    #[doc(hidden)]
    pub fn cure_names() -> impl Iterator<Item = &'static str> {
        Cures::names()
    }

    /// Takes out a cure, so that a test can show the fault. The code is then not to be trusted.
    #[doc(hidden)]
    pub fn without_cure(mut self, name: impl Into<String>) -> Builder {
        self.cures.left_out.push(name.into());
        self
    }

    /// Compiles what has changed, and returns the code object.
    pub fn build(&self) -> Result<Artifact, Error> {
        let gpu = self.target()?;
        self.cures.check()?;
        let dir = fs::canonicalize(&self.crate_dir).map_err(Error::io(&self.crate_dir))?;
        let manifest = dir.join("Cargo.toml");
        if !manifest.is_file() {
            let reason = "it has no Cargo.toml".to_owned();
            return Err(Error::NotACrate {
                path: self.crate_dir.clone(),
                reason,
            });
        }
        let progress = Progress::new(self.progress);
        self.build_with(&Toolchain::for_crate(&dir)?, &dir, gpu, &progress)
    }

    fn build_with(
        &self,
        toolchain: &Toolchain,
        dir: &Path,
        gpu: TargetId,
        progress: &Progress,
    ) -> Result<Artifact, Error> {
        let package = cargo::describe(toolchain.cargo(), dir)?;
        let target_dir = &self.chosen_target_dir(&package)?;
        crate::pruning::prune(target_dir);
        let mut flags = self.flags.sorted();
        // They are made in any case and dropped last. So both kinds of build share rustc's work and
        // `OUT_DIR`, whose path goes into the ids of sites in generated files.
        let line_tables = gpu.vendor() == Vendor::Amd;
        if line_tables && !self.line_tables && !self.flags.ask_for_debug_info() {
            flags.linker.push(settings::DROP_LINE_TABLES.to_owned());
        }
        let rustc = Rustc {
            toolchain,
            gpu,
            processor: &gpu.processor().to_string(),
            user_flags: &flags.rustc.clone(),
            line_tables,
            target_dir,
            progress,
        };

        let lock = rustc.lock()?;
        let from_clang = rustc.folder().join("clang");
        let linked = clang::prepare(&self.linked, &self.flags.c, gpu, &from_clang)?;
        let outcome = rustc.compile(dir, |cargo| self.add_crate_flags(cargo, dir))?;
        let library = outcome.library(&self.crate_dir, gpu)?;
        let mut inputs = linked.inputs;
        inputs.extend(
            self.linker_inputs
                .iter()
                .map(LinkerInputs::read)
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten(),
        );
        flags.linker.extend(outcome.link_arguments());
        let is_file = |argument: &mut String| package.workspace.join(argument).is_file();
        for file in flags.linker.extract_if(.., is_file) {
            inputs.extend(Input::read(&package.workspace.join(file))?);
        }
        let mut sources = cargo::dependencies(&library.with_extension("d"));
        let compiled = Compiled::read(
            &outcome,
            &rustc,
            &self.crate_dir,
            &package.name,
            self.crate_key(dir).finish(),
        )?;
        drop(lock);

        sources.extend(outcome.manifests);
        sources.extend(linked.sources);
        sources.extend(["Cargo.toml", "Cargo.lock"].map(|name| package.workspace.join(name)));
        sources.retain(|file| file.exists() && !file.starts_with(target_dir));
        sources.sort();
        sources.dedup();

        let job = Job {
            path: &self.crate_dir,
            gpu,
            inputs: &inputs,
            flags: &flags,
            compiled: &compiled,
            is_offload: self
                .linker_inputs
                .as_ref()
                .is_some_and(|inputs| inputs.is_offload),
            cures: &self.cures,
            code_object_version: self
                .code_object_version
                .filter(|_| gpu.vendor() == Vendor::Amd),
        };
        let path = target_dir.join(self.file_name(&package.name, dir, gpu));
        let finished = match self.linker_inputs {
            Some(_) => job.run(&rustc)?,
            None => cache::finished(&job, &rustc, &path)?,
        };
        artifact::check_target(&finished.code, gpu)?;
        Ok(Artifact {
            path,
            bytes: finished.code,
            gpu,
            warnings: outcome.diagnostics + &linked.warnings + &finished.warnings,
            sources,
        })
    }

    fn chosen_target_dir(&self, package: &cargo::Package) -> Result<PathBuf, Error> {
        let variable = env::var_os("WAVELIBC_TARGET_DIR").filter(|dir| !dir.is_empty());
        let dir = (self.target_dir.clone())
            .or(variable.map(PathBuf::from))
            .or_else(|| self.fallback_target_dir.clone())
            .unwrap_or_else(|| package.target_dir.join("wavelibc"));
        path::absolute(&dir).map_err(Error::io(&dir))
    }

    /// The target, if the other settings suit it.
    fn target(&self) -> Result<TargetId, Error> {
        let gpu = self
            .gpu
            .as_deref()
            .map_or(Ok(TargetId::default()), str::parse)?;
        let amd = gpu.vendor() == Vendor::Amd;
        Err(Error::Unsupported(match self.code_object_version {
            Some(version) if !amd && version != 6 => {
                format!("{gpu} takes PTX, which has no code object version")
            }
            Some(5) if gpu.is_generic() => format!("{gpu} needs code object version 6"),
            Some(version) if !(5..=6).contains(&version) => {
                format!("code object version {version} cannot be built: 5 and 6 can")
            }
            _ if !amd && !self.linked.is_empty() => {
                format!("C and object files can be linked for AMD GPUs only, not for {gpu}")
            }
            _ => return Ok(gpu),
        }))
    }

    /// Hashes the settings that rustc sees. Builds that differ only in others share its work.
    fn crate_key(&self, dir: &Path) -> DefaultHasher {
        let mut hasher = DefaultHasher::new();
        (dir, &self.features).hash(&mut hasher);
        (self.default_features, self.debug_assertions, self.tests).hash(&mut hasher);
        hasher
    }

    /// Where in the target folder this crate goes, with these settings.
    fn file_name(&self, name: &str, dir: &Path, gpu: TargetId) -> String {
        let mut hasher = self.crate_key(dir);
        for file in &self.linked {
            path::absolute(file).ok().hash(&mut hasher);
        }
        (gpu, self.code_object_version, &self.flags, self.line_tables).hash(&mut hasher);
        self.cures.hash(&mut hasher);
        let extension = match gpu.vendor() {
            Vendor::Nvidia => "ptx",
            _ => "elf",
        };
        let (processor, key) = (gpu.processor(), hasher.finish());
        format!("code-objects/{name}-{processor}-{key:016x}.{extension}")
    }

    fn add_crate_flags(&self, cargo: &mut Command, dir: &Path) {
        if !self.features.is_empty() {
            cargo.arg(format!("--features={}", self.features.join(",")));
        }
        if !self.default_features {
            cargo.arg("--no-default-features");
        }
        // Cargo would take two crates of one name, in different folders, for the same.
        let key = self.crate_key(dir).finish();
        cargo.args(["--", &format!("-Cmetadata={key:016x}")]);
        cargo.args(settings::kernel_crate(self.debug_assertions));
        cargo.args(self.tests.then_some("--cfg=test"));
    }
}
