//! Finds a Rust toolchain that can build `core`, and runs it in a clean environment.

use std::env;
use std::ffi::OsString;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::llvm::Api;
use crate::{Artifact, Error};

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

/// The toolchain's LLVM, as a library and as a program.
pub struct Llvm {
    pub api: &'static Api,
    pub linker: Linker,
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
    /// Builds with the toolchain that cargo would use in `dir`, if that is a tested one that can
    /// build kernels. Otherwise a tested one of rustup's goes first.
    pub fn try_each(
        dir: &Path,
        build: impl Fn(&Toolchain) -> Result<Artifact, Error>,
    ) -> Result<Artifact, Error> {
        let chosen = Toolchain::new(dir, None);
        if let Ok(toolchain) = &chosen
            && toolchain.is_tested()
        {
            return build(toolchain);
        }
        let mut others: Vec<Toolchain> = [option_env!("RUSTUP_TOOLCHAIN"), Some(PINNED)]
            .into_iter()
            .filter_map(|name| Toolchain::new(dir, Some(name?)).ok())
            .collect();
        let tested = others.iter().find(|each| each.is_tested()).map(&build);
        let untested = chosen.or_else(|error| others.pop().ok_or(error));
        match (tested, untested) {
            // The crate may need what only the newer Rust has.
            (Some(Err(error @ (Error::Compile { .. } | Error::NotACrate { .. }))), Ok(newer))
                if !newer.is_tested() =>
            {
                newer.build_with_notice(build).map_err(|_| error)
            }
            (Some(result), _) => result,
            (None, untested) => untested?.build_with_notice(build),
        }
    }

    fn build_with_notice(
        &self,
        build: impl Fn(&Toolchain) -> Result<Artifact, Error>,
    ) -> Result<Artifact, Error> {
        let notice = format!(
            "warning: {} is newer than wavelibc has been tested with (1.{} to 1.{}). It prefers \
             Rust {PINNED} if that can build the crate: `rustup toolchain install {PINNED} -c \
             rust-src`\n",
            self.version,
            TESTED.start(),
            TESTED.end()
        );
        let mut result = build(self);
        match &mut result {
            Ok(Artifact { warnings: text, .. })
            | Err(Error::Compile {
                diagnostics: text, ..
            }) => {
                text.insert_str(0, &notice);
            }
            Err(_) => {}
        }
        result
    }

    pub fn new(dir: &Path, name: Option<&'static str>) -> Result<Toolchain, Error> {
        let mut toolchain = Toolchain {
            dir: dir.to_owned(),
            name,
            version: String::new(),
            sysroot: PathBuf::new(),
            library: PathBuf::new(),
            configuration: String::new(),
        };
        toolchain.version = toolchain.ask_rustc("--version")?;
        if toolchain
            .minor()
            .is_some_and(|minor| minor < *TESTED.start())
        {
            return Err(Error::Toolchain(format!(
                "kernels need Rust 1.{} or later, but this is {}",
                TESTED.start(),
                toolchain.version
            )));
        }
        toolchain.sysroot = toolchain.ask_rustc("--print=sysroot")?.into();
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

    pub fn is_tested(&self) -> bool {
        self.minor().is_some_and(|minor| TESTED.contains(&minor))
    }

    pub fn llvm(&self) -> Result<Llvm, Error> {
        let details = self.ask_rustc("-vV")?;
        let field = |name| details.lines().find_map(|line| line.strip_prefix(name));
        let major = field("LLVM version: ").and_then(|text| text.split('.').next()?.parse().ok());
        let (Some(major), Some(host)) = (major, field("host: ")) else {
            let version = &self.version;
            return Err(Error::Toolchain(format!("{version} does not use LLVM")));
        };
        // Where rustc looks for it.
        let mut search_path = OsString::from(self.sysroot.join("lib/rustlib").join(host));
        search_path.push("/bin:");
        search_path.push(env::var_os("PATH").unwrap_or_default());
        Ok(Llvm {
            api: Api::load(&self.sysroot, major)?,
            linker: Linker { search_path },
        })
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

    fn ask_rustc(&self, question: &str) -> Result<String, Error> {
        let output = self.command("RUSTC", "rustc").arg(question).output();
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
