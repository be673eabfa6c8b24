//! Runs commands from the repository's root, carries on after a failure, and lists the failures.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the repository")
}

pub fn in_ci() -> bool {
    std::env::var_os("CI").is_some_and(|value| value == "true")
}

pub struct Steps {
    /// `core`'s source, when it is not in the toolchain.
    pub rust_src: Option<PathBuf>,
    /// Where cargo builds, if not in its usual place.
    pub target_dir: Option<PathBuf>,
    failed: Vec<String>,
    skipped: Vec<String>,
}

impl Steps {
    pub fn new() -> Self {
        Self {
            rust_src: None,
            target_dir: None,
            failed: Vec::new(),
            skipped: Vec::new(),
        }
    }

    /// `program` with the words of `arguments`.
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(root());
        // Build scripts that read these would run again whenever cargo is called directly.
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| {
                name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
            }) {
                command.env_remove(name);
            }
        }
        command.envs(
            self.rust_src
                .iter()
                .map(|path| ("__CARGO_TESTS_ONLY_SRC_ROOT", path)),
        );
        command.envs(
            self.target_dir
                .iter()
                .map(|path| ("CARGO_TARGET_DIR", path)),
        );
        command
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        self.command("cargo", arguments)
    }

    /// Says whether the command succeeded.
    pub fn run(&mut self, name: &str, command: &mut Command) -> bool {
        eprintln!("== {name}");
        let started = Instant::now();
        match command.status() {
            Ok(status) if status.success() => {
                eprintln!("== {name}: done in {} s", started.elapsed().as_secs());
                return true;
            }
            Ok(status) => self.fail(format!("{name} ({status})")),
            Err(error) => self.fail(format!(
                "{name} (cannot run {}: {error})",
                command.get_program().display()
            )),
        }
        false
    }

    pub fn fail(&mut self, what: String) {
        self.failed.push(what);
    }

    /// In CI nothing may be skipped for want of a tool.
    pub fn skip(&mut self, name: &str, why: &str) {
        if in_ci() {
            &mut self.failed
        } else {
            &mut self.skipped
        }
        .push(format!("{name}: {why}"));
    }

    pub fn finish(self) -> ExitCode {
        self.skipped
            .iter()
            .for_each(|what| eprintln!("SKIPPED {what}"));
        self.failed
            .iter()
            .for_each(|what| eprintln!("FAILED {what}"));
        if self.failed.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}
