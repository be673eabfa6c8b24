//! Makes clang a compiler and linker for other build systems. Not part of the API.
//!
//! Clang keeps its own command line. It writes bitcode that LLVM has not optimised, and calls the
//! command as its linker.

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::{fs, os};

use wavelibc_wire::target::TargetId;

pub use super::NO_PASSES;
use super::language::{CPP, UNFUSED};
use super::{COMMON, Language, STANDALONE, builtins, cpp};
use crate::progress::Progress;
use crate::{Error, files, pruning};

/// The name under which clang calls the command.
pub const LINKER: &str = "ld.wavelibc";
/// Tells the linker that the inputs are the device's half of a host program.
pub const OFFLOAD_FLAG: &str = "--wavelibc-offload";
/// Tells the linker that the user has asked for a shared library. Clang says `-shared` for every code object.
pub const LIBRARY_FLAG: &str = "--wavelibc-library";

/// A folder of the cache, with the headers and a link to the command.
pub struct Tools {
    dir: PathBuf,
}

/// Flags that go around the user's own.
pub struct Flags {
    /// Defaults, which the user's override.
    pub before: Vec<String>,
    /// What no flag of the user's may undo.
    pub after: Vec<String>,
}

impl Tools {
    /// Makes the folder if it is not there. `command` is the absolute path of the command's own file.
    pub fn new(cache: &Path, command: &Path) -> Result<Tools, Error> {
        let headers = crate::SOURCE
            .contents()
            .into_iter()
            .filter(|(name, _)| name.starts_with("c"));
        let hash =
            BuildHasherDefault::<DefaultHasher>::new().hash_one((Vec::from_iter(headers), command));
        let dir = cache.join(format!("tools/{hash:016x}"));
        let dir = path::absolute(&dir).map_err(Error::io(&dir))?;
        let _lock = files::lock(&dir.with_extension("lock"), &Progress::new(false))?;
        let linker = dir.join(LINKER);
        if fs::symlink_metadata(&linker).is_err() {
            super::write_headers(&dir.join("include"))?;
            os::unix::fs::symlink(command, &linker).map_err(Error::io(&linker))?;
        }
        pruning::mark_used(&dir);
        Ok(Tools { dir })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.dir
    }

    /// For C and C++ that becomes a code object. `given` are the user's flags.
    pub fn for_code_object(&self, gpu: TargetId, given: &[String]) -> Flags {
        let dir = self.dir.display();
        let mut before = vec![format!("--target={}", gpu.triple()), format!("-mcpu={gpu}")];
        before.extend(
            [COMMON, STANDALONE, &CPP, &[UNFUSED]]
                .concat()
                .into_iter()
                .map(String::from),
        );
        before.extend(builtins::flags(Language::C, given));
        // The user's own folders come first.
        let include = self.dir.join("include");
        let mut after = cpp::search_flags(&include);
        after.extend(super::search_flags(&include, given));
        after.extend(["-flto".into(), format!("--ld-path={dir}/{LINKER}")]);
        after.extend(
            given
                .iter()
                .any(|flag| flag == "-shared")
                .then(|| format!("-Wl,{LIBRARY_FLAG}")),
        );
        Flags::quiet(before, after)
    }

    /// For a host program with HIP kernels.
    pub fn for_hip(&self) -> Flags {
        // With relocatable code, the kernels of all files share one libc.
        let own = ["-fgpu-rdc", "--offload-link"];
        self.for_host_program(
            &own,
            builtins::flags(Language::Hip, &[])
                .into_iter()
                .filter(|flag| flag.ends_with("printf"))
                .collect(),
        )
    }

    /// For a host program with OpenMP's `target` regions. Their math is the libc's.
    pub fn for_openmp(&self) -> Flags {
        // glibc's macros and inline functions would reach for its own tables and checks.
        let plain = [
            "-D__NO_CTYPE",
            "-D__NO_INLINE__",
            "-U_FORTIFY_SOURCE",
            UNFUSED,
            "-fno-builtin-printf",
        ];
        let device = plain
            .map(String::from)
            .into_iter()
            .chain(builtins::flags(Language::C, &[]));
        let own = ["-nogpuinc", "-nogpulib", "-Xoffload-linker", "-lompdevice"];
        self.for_host_program(&own, device.collect())
    }

    fn for_host_program(&self, own: &[&str], mut device: Vec<String>) -> Flags {
        let dir = self.dir.display();
        device.extend(COMMON.iter().map(|&flag| flag.to_owned()));
        let before = device
            .into_iter()
            .flat_map(|flag| ["-Xarch_device".into(), flag]);
        let after = [
            "--offload-new-driver".to_owned(),
            "-foffload-lto".to_owned(),
            format!("--include={dir}/include/wavelibc/offload.h"),
            "-Xlinker".to_owned(),
            format!("--device-compiler=amdgcn-amd-amdhsa=--ld-path={dir}/{LINKER}"),
            "-Xoffload-linker".to_owned(),
            OFFLOAD_FLAG.to_owned(),
        ];
        Flags::quiet(
            before.collect(),
            own.iter()
                .map(|&flag| flag.to_owned())
                .chain(after)
                .collect(),
        )
    }
}

impl Flags {
    /// Compiling leaves the linker's flags unused, and linking the compiler's.
    fn quiet(before: Vec<String>, after: Vec<String>) -> Flags {
        let quiet = |flags: Vec<String>| {
            [
                vec!["--start-no-unused-arguments".into()],
                flags,
                vec!["--end-no-unused-arguments".into()],
            ]
            .concat()
        };
        Flags {
            before: quiet(before),
            after: quiet(after),
        }
    }

    /// Becomes clang, and returns only if that fails.
    pub fn run_clang(&self, is_cpp: bool, given: &[OsString]) -> Error {
        let Err(error) = super::run::<std::convert::Infallible>(|mut clang| {
            clang.args(is_cpp.then_some("--driver-mode=g++"));
            Err(clang
                .args(&self.before)
                .args(given)
                .args(&self.after)
                .exec())
        });
        error
    }
}
