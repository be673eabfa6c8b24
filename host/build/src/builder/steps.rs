//! The steps of a build.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use wavelibc_wire::target::{TargetId, Vendor};

use super::Builder;
use crate::link::input::Input;
use crate::link::{Job, libc};
use crate::progress::Progress;
use crate::toolchain::compiled::Compiled;
use crate::toolchain::package::{Package, Target};
use crate::toolchain::rustc::Rustc;
use crate::toolchain::{Toolchain, cargo, clang, settings};
use crate::{Artifact, Error, artifact, cache};

impl Builder {
    /// Compiles what has changed, and returns the code object.
    ///
    /// A package may build itself from its build script. That script then runs again in the GPU's build,
    /// where this does nothing and gives no bytes.
    pub fn build(&self) -> Result<Artifact, Error> {
        let gpu = self.target()?;
        self.cures.check()?;
        let dir = self.dir()?;
        if is_inside_the_build_of(&dir) {
            return Ok(Artifact::empty(gpu));
        }
        let progress = Progress::new(self.progress);
        self.build_with(&Toolchain::for_crate(&dir)?, &dir, gpu, &progress)
    }

    /// What `cargo test` would run. There is none if [`tests`](Builder::tests) finds all of them.
    #[doc(hidden)]
    pub fn test_programs(&self) -> Result<Vec<Target>, Error> {
        let dir = self.dir()?;
        let package = Package::describe(Toolchain::for_crate(&dir)?.cargo(), &dir)?;
        Ok(match package.has_only_kernel_tests() {
            true => Vec::new(),
            false => package.test_programs(&self.features, self.default_features),
        })
    }

    fn dir(&self) -> Result<PathBuf, Error> {
        let dir = fs::canonicalize(&self.crate_dir).map_err(Error::io(&self.crate_dir))?;
        match dir.join("Cargo.toml").is_file() {
            true => Ok(dir),
            false => Err(Error::NotACrate {
                path: self.crate_dir.clone(),
                reason: "it has no Cargo.toml".into(),
            }),
        }
    }

    fn build_with(
        &self,
        toolchain: &Toolchain,
        dir: &Path,
        gpu: TargetId,
        progress: &Progress,
    ) -> Result<Artifact, Error> {
        let package = Package::describe(toolchain.cargo(), dir)?;
        let target =
            (self.test_program.clone()).map_or_else(|| package.choose(self.bin.as_deref()), Ok)?;
        let target_dir = &self.chosen_target_dir(&package)?;
        crate::pruning::prune(target_dir);
        let mut flags = self.flags.sorted();
        // They are made in any case and dropped last. So both kinds of build share rustc's work and
        // `OUT_DIR`, whose path goes into the ids of sites in generated files.
        let line_tables = gpu.vendor() == Vendor::Amd;
        if line_tables && !self.line_tables && !self.flags.ask_for_debug_info() {
            flags.linker.push(settings::DROP_LINE_TABLES.to_owned());
        }
        let mut rustc = Rustc {
            toolchain,
            gpu,
            processor: &gpu.processor().to_string(),
            user_flags: &flags.rustc.clone(),
            line_tables,
            has_std: target.surely_needs_std(),
            target_dir,
            progress,
        };

        let lock = rustc.lock()?;
        let from_clang = rustc.folder().join("clang");
        let linked = clang::prepare(&self.linked, &self.flags.c, gpu, &from_clang)?;
        let unused = match target.is_test {
            true => package.unused_by(&target, toolchain.cargo(), gpu.triple())?,
            false => Vec::new(),
        };
        let compile = |rustc: &Rustc| {
            rustc.compile(dir, &target, |cargo| {
                cargo.args(unused.iter().flat_map(|package| settings::emptied(package)));
                self.add_crate_flags(cargo, dir, &package, rustc.has_std)
            })
        };
        let mut outcome = compile(&rustc)?;
        if outcome.lacks_std() && !rustc.has_std {
            rustc.has_std = true;
            outcome = compile(&rustc)?;
        }
        let library = outcome.library(&self.crate_dir, gpu)?;
        let mut inputs = linked.inputs;
        if let Some(given) = &self.linker_inputs {
            inputs.extend(given.read()?);
        }
        flags.linker.extend(outcome.link_arguments(rustc.has_std));
        let is_file = |argument: &mut String| package.workspace.join(argument).is_file();
        for file in flags.linker.extract_if(.., is_file) {
            inputs.extend(Input::read(&package.workspace.join(file))?);
        }
        let mut sources = cargo::dependencies(&library.with_extension("d"));
        let (has_std, mut compiled) = (rustc.has_std, None);
        if has_std {
            let bitcode = fs::read(library).map_err(Error::io(library))?;
            inputs.push(Input::required(
                format!("the crate `{}`", target.name),
                bitcode,
            ));
        } else {
            let key = self.crate_key(dir).finish();
            compiled = Some(Compiled::read(
                &outcome,
                &rustc,
                &self.crate_dir,
                &target.name,
                key,
            )?);
        }
        drop(lock);

        rustc.has_std = false;
        if let Some(builder) = self.libc.as_deref().filter(|_| has_std) {
            rustc.target_dir = builder.target_dir.as_deref().unwrap_or(target_dir);
            if !inputs.last().is_some_and(libc::is_in) {
                compiled = Some(builder.compile_libc(&rustc)?);
            }
        }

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
            compiled: compiled.as_ref(),
            has_std,
            wants_main: self.wants_main,
            is_offload: (self.linker_inputs.as_ref()).is_some_and(|inputs| inputs.is_offload),
            cures: &self.cures,
            code_object_version: self
                .code_object_version
                .filter(|_| gpu.vendor() == Vendor::Amd),
        };
        let path = target_dir.join(self.file_name(&target.name, dir, gpu));
        let finished = match self.linker_inputs {
            Some(_) => job.run(&rustc)?,
            None => cache::finished(&job, &rustc, &path)?,
        };
        artifact::check_target(&finished.code, gpu)?;
        Ok(Artifact {
            path,
            name: target.name,
            bytes: finished.code,
            gpu,
            warnings: outcome.diagnostics + &linked.warnings + &finished.warnings,
            sources,
        })
    }

    /// The same build as that for C files.
    fn compile_libc(&self, rustc: &Rustc) -> Result<Compiled, Error> {
        let dir = self.dir()?;
        let _lock = rustc.lock()?;
        let outcome = rustc.compile(&dir, &Target::library(), |cargo| {
            self.add_rustc_flags(cargo, &dir)
        })?;
        Compiled::read(
            &outcome,
            rustc,
            &dir,
            "c_library",
            self.crate_key(&dir).finish(),
        )
    }

    fn chosen_target_dir(&self, package: &Package) -> Result<PathBuf, Error> {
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
        (&self.bin, &self.test_program).hash(&mut hasher);
        hasher
    }

    /// Where in the target folder this crate goes, with these settings.
    fn file_name(&self, name: &str, dir: &Path, gpu: TargetId) -> String {
        let mut hasher = self.crate_key(dir);
        for file in &self.linked {
            path::absolute(file).ok().hash(&mut hasher);
        }
        (gpu, self.code_object_version, &self.flags, self.line_tables).hash(&mut hasher);
        (&self.cures, self.wants_main).hash(&mut hasher);
        let extension = match gpu.vendor() {
            Vendor::Nvidia => "ptx",
            _ => "elf",
        };
        let (processor, key) = (gpu.processor(), hasher.finish());
        format!("code-objects/{name}-{processor}-{key:016x}.{extension}")
    }

    fn add_crate_flags(&self, cargo: &mut Command, dir: &Path, package: &Package, has_std: bool) {
        if !self.features.is_empty() {
            cargo.arg(format!("--features={}", self.features.join(",")));
        }
        if !self.default_features {
            cargo.arg("--no-default-features");
        }
        cargo.args(settings::checks(&package.spec(), self.debug_assertions));
        // `cargo test` takes no flags for rustc.
        if self.test_program.is_none() {
            self.add_rustc_flags(cargo, dir);
            // `std` needs it, whether or not the crate names it.
            if let Some(name) = package.wavelibc().filter(|_| has_std) {
                cargo.args(["-Zunstable-options", &format!("--extern=force:{name}")]);
            }
        }
    }

    fn add_rustc_flags(&self, cargo: &mut Command, dir: &Path) {
        // Cargo would take two crates of one name, in different folders, for the same.
        let key = self.crate_key(dir).finish();
        cargo.args(["--", &format!("-Cmetadata={key:016x}")]);
        cargo.args(self.tests.then_some("--cfg=test"));
    }
}

/// Whether this process is that package's build script, in a build for a GPU.
fn is_inside_the_build_of(dir: &Path) -> bool {
    let package = env::var_os("CARGO_MANIFEST_DIR").and_then(|dir| fs::canonicalize(dir).ok());
    let is_for_gpu =
        env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| ["amdgpu", "nvptx64"].contains(&&*arch));
    is_for_gpu && package.is_some_and(|package| package == dir)
}
