//! Finds a Rust toolchain that can build `core`, and runs it in a clean environment.

pub mod cargo;
pub mod clang;
pub mod compiled;
pub mod flags;
pub mod intrinsics;
pub mod package;
pub mod rustc;
pub mod settings;
mod std_layer;
mod sysroot;

use std::env;
use std::ffi::OsString;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, llvm};

/// The minor versions of Rust that the builder has been tested with.
const TESTED: RangeInclusive<u32> = 95..=96;
/// The toolchain of this project's `rust-toolchain.toml`.
const PINNED: &str = "1.95.0";

/// Settings meant for the host's build, and what cargo tells a build script about that build.
const FOREIGN_VARIABLES: &[&str] = &[
    "CARGO_BUILD_RUSTC_WORKSPACE_WRAPPER",
    "CARGO_BUILD_RUSTC_WRAPPER",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_PROFILE_",
    "CARGO_UNSTABLE_",
    "OUT_DIR",
    "RUSTC_LINKER",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
];

pub struct Toolchain {
    /// Where commands run: rustup and cargo look for their settings from there upwards.
    dir: PathBuf,
    /// A rustup toolchain to use in place of the one that `dir` and the environment select.
    name: Option<&'static str>,
    /// What `rustc --version` says.
    version: String,
    sysroot: PathBuf,
    /// The source of `core`.
    library: PathBuf,
    /// What cargo's configuration files set, a line for each key.
    configuration: String,
}

/// `rust-lld`.
pub struct Linker {
    search_path: OsString,
}

impl Linker {
    pub fn command(&self) -> Command {
        let mut command = Command::new("rust-lld");
        command
            .env("PATH", &self.search_path)
            // Only the first line of a crash report is shown.
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .stdin(Stdio::null());
        command
    }
}

impl Toolchain {
    /// The toolchain that cargo would use in `dir`, if that can build kernels, and else one of rustup's.
    pub fn for_crate(dir: &Path) -> Result<Toolchain, Error> {
        Toolchain::new(dir, None).or_else(|error| {
            let mut names = [option_env!("RUSTUP_TOOLCHAIN"), Some(PINNED)].into_iter();
            (names.find_map(|name| Toolchain::new(dir, Some(name?)).ok())).ok_or(error)
        })
    }

    fn new(dir: &Path, name: Option<&'static str>) -> Result<Toolchain, Error> {
        let mut toolchain = Toolchain {
            dir: dir.to_owned(),
            name,
            version: String::new(),
            sysroot: PathBuf::new(),
            library: PathBuf::new(),
            configuration: String::new(),
        };
        toolchain.version = toolchain.ask_rustc(&["--version"])?;
        if !(toolchain.minor()).is_some_and(|minor| TESTED.contains(&minor)) {
            return Err(Error::Toolchain(format!(
                "kernels need Rust 1.{} to 1.{}, but this is {}: run `rustup toolchain install \
                 {PINNED} -c rust-src`",
                TESTED.start(),
                TESTED.end(),
                toolchain.version
            )));
        }
        toolchain.sysroot = toolchain.ask_rustc(&["--print=sysroot"])?.into();
        toolchain.library = match env::var_os("__CARGO_TESTS_ONLY_SRC_ROOT") {
            Some(root) => PathBuf::from(root),
            None => toolchain.sysroot.join("lib/rustlib/src/rust/library"),
        };
        if !toolchain.library.join("core/Cargo.toml").is_file() {
            return Err(Error::MissingRustSrc(toolchain.library));
        }
        // If this fails, so does the next run of cargo, which says why.
        if let Ok(answer) = (toolchain
            .cargo()
            .args(["-Zunstable-options", "config", "get"]))
        .output()
        {
            toolchain.configuration = String::from_utf8_lossy(&answer.stdout).into_owned();
        }
        Ok(toolchain)
    }

    fn minor(&self) -> Option<u32> {
        self.version.split('.').nth(1)?.parse().ok()
    }

    /// Differs between any two toolchains that would build different `core`s.
    pub fn identity(&self) -> impl Hash {
        (&self.version, &self.sysroot, &self.library)
    }

    /// Whether one of cargo's configuration files sets `key`.
    pub fn is_configured(&self, key: &str) -> bool {
        (self.configuration.lines()).any(|line| line.split(' ').next() == Some(key))
    }

    /// Its LLVM, as a library.
    pub fn llvm(&self) -> Result<llvm::Loaded, Error> {
        llvm::load(&self.sysroot)
    }

    /// Its LLVM, as a program.
    pub fn linker(&self) -> Result<Linker, Error> {
        // Where rustc looks for it.
        let host = self.ask_rustc(&["--print=host-tuple"])?;
        let mut search_path = OsString::from(self.sysroot.join("lib/rustlib").join(host));
        search_path.push("/bin:");
        search_path.push(env::var_os("PATH").unwrap_or_default());
        Ok(Linker { search_path })
    }

    pub fn rustc(&self) -> Command {
        self.command("RUSTC", "rustc")
    }

    pub fn cargo(&self) -> Command {
        self.command("CARGO", "cargo")
    }

    fn command(&self, variable: &str, default: &str) -> Command {
        let chosen = env::var_os(variable).filter(|_| self.name.is_none());
        let mut command = Command::new(chosen.unwrap_or_else(|| OsString::from(default)));
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if FOREIGN_VARIABLES
                .iter()
                .any(|prefix| text.starts_with(prefix))
            {
                command.env_remove(&name);
            }
        }
        if let Some(name) = self.name {
            command.env("RUSTUP_TOOLCHAIN", name).env_remove("RUSTC");
            command.env("RUSTUP_AUTO_INSTALL", "0");
        }
        // An empty value switches off a configured wrapper, but also cargo's cache of rustc's answers.
        for (key, variable) in [
            ("build.rustc-wrapper", "RUSTC_WRAPPER"),
            ("build.rustc-workspace-wrapper", "RUSTC_WORKSPACE_WRAPPER"),
        ] {
            command.envs(self.is_configured(key).then_some((variable, "")));
        }
        command
            .env("CARGO_INCREMENTAL", "0")
            .env("RUSTC_BOOTSTRAP", "1")
            .current_dir(&self.dir)
            .stdin(Stdio::null());
        command
    }

    fn ask_rustc(&self, question: &[&str]) -> Result<String, Error> {
        let output = self.rustc().args(question).output();
        let output = output.map_err(|cause| {
            Error::Toolchain(format!(
                "cannot run rustc ({cause}): building a kernel needs Rust"
            ))
        })?;
        if !output.status.success() {
            let cause = first_error(&output.stderr);
            return Err(Error::Toolchain(format!("rustc does not work: {cause}")));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// The line of a tool's standard error that says what went wrong.
fn first_error(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let error = text.lines().find_map(|line| line.strip_prefix("error: "));
    error
        .or(text.lines().next())
        .unwrap_or("no message")
        .to_owned()
}
