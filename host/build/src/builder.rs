//! What to build.

mod steps;

use std::path::{Path, PathBuf};

use crate::linker_inputs::LinkerInputs;
use crate::passes::Cures;
use crate::toolchain::flags;
use crate::toolchain::package::Target;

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
    bin: Option<String>,
    test_program: Option<Target>,
    /// Whether `main` wins over kernels.
    wants_main: bool,
    /// For a crate that has `std` and no wavelibc.
    libc: Option<Box<Builder>>,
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
            bin: None,
            test_program: None,
            wants_main: false,
            libc: None,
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

    /// Sets the target ID, as text or as a [`TargetId`](crate::TargetId). The default is gfx1100.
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

    /// Builds this program of the package, with its `fn main`, in place of the library.
    pub fn bin(mut self, name: impl Into<String>) -> Builder {
        (self.bin, self.wants_main) = (Some(name.into()), true);
        self
    }

    /// Builds one of [`test_programs`](Builder::test_programs): its plain tests, or else its kernels.
    #[doc(hidden)]
    pub fn test_program(mut self, target: Target, is_plain: bool) -> Builder {
        (self.test_program, self.wants_main) = (Some(target), is_plain);
        self
    }

    /// Names the crate and the target folder from which a crate that never uses wavelibc gets it.
    #[doc(hidden)]
    pub fn libc(mut self, builder: Builder) -> Builder {
        self.libc = Some(Box::new(builder));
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
}
