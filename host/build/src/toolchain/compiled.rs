//! Joins a compiled crate with all that it uses into one module, and with the libc's C names if need be.
//!
//! rustc compiles a library's function only where it is used. So the C names are a thin crate of their
//! own, which a kernel that lacks none never pays for. It is built on the program's copy of `wavelibc`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::cargo::{self, Outcome};
use super::rustc::{Cached, Rustc};
use crate::Error;
use crate::link::input::Input;
use crate::pruning::Scratch;

/// What cargo has made of a crate.
#[derive(Hash)]
pub struct Compiled {
    /// The crate's folder, for messages.
    path: PathBuf,
    name: String,
    /// The same for each build of this crate with these settings.
    identity: u64,
    /// The next build of any crate with its name replaces the file, so these are its bytes.
    rlib: Vec<u8>,
    /// Cargo writes each version of a dependency to the same file.
    dependencies: BTreeMap<PathBuf, Option<SystemTime>>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

fn joined(flag: &str, path: &Path) -> OsString {
    OsString::from_iter([flag.as_ref(), path.as_os_str()])
}

impl Compiled {
    /// The result of `outcome`, or its errors. The caller holds the build's lock.
    pub fn read(
        outcome: &Outcome,
        rustc: &Rustc,
        path: &Path,
        name: &str,
        key: u64,
    ) -> Result<Compiled, Error> {
        let library = outcome.library(path, rustc.gpu)?;
        let modified = |file: &PathBuf| {
            (
                file.clone(),
                fs::metadata(file).and_then(|found| found.modified()).ok(),
            )
        };
        Ok(Compiled {
            path: path.to_owned(),
            name: name.to_owned(),
            identity: hash((key, rustc.flags(), rustc.gpu.triple())),
            rlib: fs::read(library).map_err(Error::io(library))?,
            dependencies: outcome.rust_libraries.iter().map(modified).collect(),
        })
    }

    /// Its module, and the objects that its dependencies bring.
    pub fn inputs(&self, rustc: &Rustc, with_c_names: bool) -> Result<Vec<Input>, Error> {
        let name = format!(
            "{}-{:016x}.a",
            self.name,
            hash((self.identity, with_c_names))
        );
        let archive = rustc.cached(&name, hash((&self.rlib, &self.dependencies)), |archive| {
            let dir = Scratch::new(rustc.target_dir).map_err(Error::io(rustc.target_dir))?;
            let rlib = dir.path().join(format!("lib{}.rlib", self.name));
            fs::write(&rlib, &self.rlib).map_err(Error::io(&rlib))?;
            let names = self.wavelibc(rustc).filter(|_| with_c_names);
            let names = names
                .map(|wavelibc| self.c_names(rustc, wavelibc))
                .transpose()?;
            let mut source = "extern crate kernels;".to_owned();
            let mut flags = vec![
                "--crate-type=staticlib".into(),
                "-Clto=fat".into(),
                joined("--extern=kernels=", &rlib),
            ];
            if let Some(names) = &names {
                source += "extern crate c_names;";
                flags.push(joined("--extern=c_names=", &names.path));
            }
            self.compile(rustc, "wavelibc_link", &source, &flags, archive)
        })?;
        Input::of_crate(&archive.path, &self.name)
    }

    /// The GPU's build of it, which a build script's is not.
    fn wavelibc(&self, rustc: &Rustc) -> Option<&Path> {
        let for_gpu = rustc.folder().join(rustc.gpu.triple());
        let is_it = |file: &&PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            file.starts_with(&for_gpu)
                && name.starts_with("libwavelibc-")
                && name.ends_with(".rlib")
        };
        self.dependencies.keys().find(is_it).map(PathBuf::as_path)
    }

    fn c_names(&self, rustc: &Rustc, wavelibc: &Path) -> Result<Cached, Error> {
        // Without lines of its own, a function takes those of its caller.
        let rustc = Rustc {
            line_tables: false,
            ..*rustc
        };
        let name = format!("libc_names-{:016x}.rlib", hash(wavelibc));
        rustc.cached(&name, hash(self.dependencies[wavelibc]), |rlib| {
            let flags = [
                "--crate-type=rlib".into(),
                joined("--extern=wavelibc=", wavelibc),
            ];
            self.compile(&rustc, "c_names", "wavelibc::__c_names!();", &flags, rlib)
        })
    }

    /// The crate finds `core` through those that it names, wherever that was built.
    fn compile(
        &self,
        rustc: &Rustc,
        name: &str,
        source: &str,
        flags: &[OsString],
        output: &Path,
    ) -> Result<(), Error> {
        let dir = Scratch::new(rustc.target_dir).map_err(Error::io(rustc.target_dir))?;
        let (file, result) = (dir.path().join("lib.rs"), dir.path().join("result"));
        fs::write(&file, format!("#![feature(no_core)] #![no_core] {source}"))
            .map_err(Error::io(&file))?;
        let folders =
            BTreeSet::from_iter(self.dependencies.keys().filter_map(|file| file.parent()));
        let sysroot = rustc.sysroot()?.and_then(Result::ok);
        let mut command = rustc.toolchain.rustc();
        command
            .args([
                "--edition=2024",
                "--cap-lints=allow",
                "-Ccodegen-units=1",
                "-Cpanic=abort",
            ])
            .args(["--crate-name", name, "--target", rustc.gpu.triple()])
            .args(rustc.flags())
            .args(flags)
            .args(folders.iter().map(|folder| joined("-Ldependency=", folder)))
            .args(sysroot.map(|sysroot| joined("--sysroot=", &sysroot)))
            .arg(joined("--remap-path-prefix=", &dir.path().join("=")))
            .arg("-o")
            .args([&result, &file]);
        let finished = command.output().map_err(Error::io("rustc".as_ref()))?;
        if !finished.status.success() {
            let said = String::from_utf8_lossy(&finished.stderr);
            return Err(Error::Compile {
                path: self.path.clone(),
                gpu: rustc.gpu,
                diagnostics: format!("{said}{}", cargo::advice(&said))
                    .trim_end()
                    .to_owned(),
            });
        }
        fs::rename(&result, output).map_err(Error::io(output))
    }
}
