//! Runs commands from the repository's root, carries on after a failure, and lists the failures.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::Mutex;
use std::time::Instant;
use std::{io, iter, thread};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the repository")
}

pub fn in_ci() -> bool {
    std::env::var_os("CI").is_some_and(|value| value == "true")
}

/// Runs a step, and describes its failure.
fn failure_of(name: &str, run: impl FnOnce() -> io::Result<ExitStatus>) -> Option<String> {
    let started = Instant::now();
    match run() {
        Ok(status) if status.success() => {
            eprintln!("== {name}: done in {} s", started.elapsed().as_secs());
            None
        }
        Ok(status) => Some(format!("{name} ({status})")),
        Err(error) => Some(format!("{name} (cannot start: {error})")),
    }
}

pub struct Steps {
    /// `core`'s source, when it is not in the toolchain.
    pub rust_src: Option<PathBuf>,
    failed: Vec<String>,
    skipped: Vec<String>,
}

impl Steps {
    pub fn new() -> Self {
        Self {
            rust_src: None,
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
        command
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        self.command("cargo", arguments)
    }

    /// Says whether the command succeeded.
    pub fn run(&mut self, name: &str, command: &mut Command) -> bool {
        eprintln!("== {name}");
        let failure = failure_of(name, || command.status());
        let succeeded = failure.is_none();
        self.failed.extend(failure);
        succeeded
    }

    /// Runs two commands at a time, since tests often wait for one build on one core. The first
    /// prints as it goes, and the output of the others is shown after it.
    pub fn run_side_by_side(&mut self, commands: Vec<(String, Command)>) {
        let mut commands = commands.into_iter();
        let (name, mut first) = commands.next().expect("there is a first command");
        let waiting = Mutex::new(commands);
        let work = || {
            let next = || waiting.lock().expect("no thread panics").next();
            let run = |(name, mut command): (String, Command)| {
                let mut text = format!("== {name}\n").into_bytes();
                let failure = failure_of(&name, || {
                    let output = command.output()?;
                    text.extend([output.stdout, output.stderr].concat());
                    Ok(output.status)
                });
                (text, failure)
            };
            iter::from_fn(next).map(run).collect::<Vec<_>>()
        };
        let results = thread::scope(|scope| {
            let beside = scope.spawn(work);
            self.run(&name, &mut first);
            [work(), beside.join().expect("no thread panics")].concat()
        });
        for (text, failure) in results {
            eprint!("{}", String::from_utf8_lossy(&text));
            self.failed.extend(failure);
        }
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
