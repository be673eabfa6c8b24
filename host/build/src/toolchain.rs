//! Finds a Rust toolchain that can build `core`, and runs it in a clean environment.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Error;

const OLDEST_MINOR_VERSION: u32 = 95;

/// Settings meant for the host's build, and what cargo tells a build script about that build.
const FOREIGN_VARIABLES: &[&str] = &[
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_PROFILE_",
    "CARGO_UNSTABLE_",
    "OUT_DIR",
    "RUSTC_LINKER",
    "RUSTFLAGS",
];

pub struct Toolchain {
    /// Where commands run: rustup and cargo look for their settings from there upwards.
    dir: PathBuf,
    /// A rustup toolchain to use in place of the one that `dir` and the environment select.
    name: Option<&'static str>,
}

impl Toolchain {
    /// The toolchain that cargo would use in `dir` or, if that cannot build kernels, the one that
    /// built this library.
    pub fn find(dir: &Path) -> Result<Toolchain, Error> {
        let checked = |name| {
            let toolchain = Toolchain {
                dir: dir.to_owned(),
                name,
            };
            toolchain.check().map(|()| toolchain)
        };
        checked(None).or_else(|error| match option_env!("RUSTUP_TOOLCHAIN") {
            Some(own) => checked(Some(own)).map_err(|_| error),
            None => Err(error),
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
        }
        // An empty value also switches off a wrapper named in a configuration file.
        command
            .env("RUSTC_WRAPPER", "")
            .env("RUSTC_WORKSPACE_WRAPPER", "")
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

    fn check(&self) -> Result<(), Error> {
        let version = self.ask_rustc("--version")?;
        let minor = version
            .split('.')
            .nth(1)
            .and_then(|n| n.parse::<u32>().ok());
        if minor.is_some_and(|minor| minor < OLDEST_MINOR_VERSION) {
            return Err(Error::Toolchain(format!(
                "kernels need Rust 1.{OLDEST_MINOR_VERSION} or later, but this is {version}"
            )));
        }
        let library = match env::var_os("__CARGO_TESTS_ONLY_SRC_ROOT") {
            Some(root) => PathBuf::from(root),
            None => {
                Path::new(&self.ask_rustc("--print=sysroot")?).join("lib/rustlib/src/rust/library")
            }
        };
        if !library.join("core/Cargo.toml").is_file() {
            return Err(Error::MissingRustSrc(library));
        }
        Ok(())
    }
}

/// The line of a tool's standard error that says what went wrong.
pub fn first_error(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let error = text.lines().find_map(|line| line.strip_prefix("error: "));
    error
        .or(text.lines().next())
        .unwrap_or("no message")
        .to_owned()
}
