//! Runs cargo and reads what it says.

use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;

use crate::progress::Progress;
use crate::{Error, settings};

/// What cargo knows about the kernel crate.
pub struct Package {
    pub name: String,
    pub target_dir: PathBuf,
    pub workspace: PathBuf,
}

pub fn describe(mut cargo: Command, dir: &Path) -> Result<Package, Error> {
    let refuse = |reason: &str| Error::NotACrate {
        path: dir.to_owned(),
        reason: reason.to_owned(),
    };
    cargo.args([
        "metadata",
        "--no-deps",
        "--format-version=1",
        "--color=never",
    ]);
    let output = cargo.output().map_err(cannot_run)?;
    if !output.status.success() {
        let text = String::from_utf8_lossy(&output.stderr);
        let words: Vec<&str> = text.split_whitespace().collect();
        return Err(refuse(words.join(" ").trim_start_matches("error: ")));
    }
    let metadata: Value = serde_json::from_slice(&output.stdout)
        .map_err(|cause| Error::Toolchain(format!("cannot read cargo's metadata: {cause}")))?;
    let manifest = dir.join("Cargo.toml");
    let package = items(&metadata["packages"])
        .find(|package| path(&package["manifest_path"]) == manifest)
        .ok_or_else(|| refuse("it is a workspace; name the folder of one member"))?;
    let is_library = |kind: &Value| kind.as_str().is_some_and(|kind| kind.ends_with("lib"));
    let library = items(&package["targets"])
        .find(|target| items(&target["kind"]).any(is_library))
        .ok_or_else(|| refuse("it has no library; kernels go in src/lib.rs"))?;
    Ok(Package {
        name: library["name"].as_str().unwrap_or("kernel").to_owned(),
        target_dir: path(&metadata["target_directory"]),
        workspace: path(&metadata["workspace_root"]),
    })
}

/// What one `cargo rustc` did.
#[derive(Default)]
pub struct Outcome {
    pub succeeded: bool,
    /// The kernel crate's output. The next build of any crate with its name replaces it.
    pub output: Option<PathBuf>,
    pub diagnostics: String,
    /// The manifests of the local packages in the build.
    pub manifests: Vec<PathBuf>,
}

pub fn compile(mut cargo: Command, manifest: &Path, progress: &Progress) -> Result<Outcome, Error> {
    cargo.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = cargo.spawn().map_err(cannot_run)?;
    let stdout = child.stdout.take().expect("stdout is piped");
    let stderr = child.stderr.take().expect("stderr is piped");
    let mut outcome = Outcome::default();
    let cargo_says = thread::scope(|scope| {
        let status = scope.spawn(|| follow_status(stderr, progress));
        for line in lines(stdout) {
            if let Ok(message) = serde_json::from_str(&line) {
                outcome.note(&message, manifest);
            }
        }
        status.join().unwrap_or_default()
    });
    outcome.succeeded = child.wait().map_err(cannot_run)?.success();
    if !outcome.succeeded {
        outcome.diagnostics += &cargo_says;
        outcome.diagnostics += advice(&outcome.diagnostics);
        outcome
            .diagnostics
            .truncate(outcome.diagnostics.trim_end().len());
    }
    Ok(outcome)
}

impl Outcome {
    fn note(&mut self, message: &Value, manifest: &Path) {
        let local = message["package_id"]
            .as_str()
            .is_some_and(|id| id.starts_with("path+"));
        match message["reason"].as_str() {
            Some("compiler-message") => {
                let text = message["message"]["rendered"].as_str().unwrap_or_default();
                let warning = message["message"]["level"] == "warning";
                if !(warning && settings::is_own_warning(text)) {
                    self.diagnostics.extend(
                        text.split_inclusive('\n')
                            .filter(|line| !is_linker_command(line)),
                    );
                }
            }
            Some("compiler-artifact") if local => {
                let owner = path(&message["manifest_path"]);
                if owner == manifest && message["target"]["kind"][0] != "custom-build" {
                    self.output = items(&message["filenames"]).next().map(path);
                }
                self.manifests.push(owner);
            }
            _ => {}
        }
    }
}

/// For the first mistakes in a kernel crate, rustc's own advice leads the wrong way.
fn advice(diagnostics: &str) -> &'static str {
    if diagnostics.contains("can't find crate for `std`") {
        "help: a kernel crate and its dependencies must be `#![no_std]`"
    } else if diagnostics.contains("`#[panic_handler]` function required") {
        "help: wavelibc has one, by default; a crate that never names it needs `use wavelibc as _;`"
    } else {
        ""
    }
}

/// The linker's command line, all of it ours, would bury the linker's message.
fn is_linker_command(line: &str) -> bool {
    line.contains(r#""-flavor" "gnu""#) || line.contains("to show all linker arguments")
}

/// Sends cargo's progress lines on, and returns the others.
fn follow_status(stderr: impl Read, progress: &Progress) -> String {
    const SHOWN: &[&str] = &["Blocking", "Compiling", "Downloading", "Updating"];
    const HIDDEN: &[&str] = &["Adding", "Downloaded", "Finished", "Locking"];
    let mut others = String::new();
    for line in lines(stderr) {
        let verb = line.split_whitespace().next().unwrap_or_default();
        if SHOWN.contains(&verb) {
            progress.show(line);
        } else if !HIDDEN.contains(&verb) {
            others += &line;
            others.push('\n');
        }
    }
    others
}

/// The files named by a dependency file in make's syntax.
pub fn dependencies(file: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let text = text.replace("\\\n", " ").replace("\\ ", "\0");
    let rule = text.lines().next().unwrap_or_default();
    let files = rule.split_once(": ").unwrap_or_default().1;
    files
        .split_whitespace()
        .map(|file| file.replace('\0', " ").into())
        .collect()
}

fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
    lines.map(|line| String::from_utf8_lossy(&line).into_owned())
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn path(value: &Value) -> PathBuf {
    value.as_str().unwrap_or_default().into()
}

fn cannot_run(cause: io::Error) -> Error {
    Error::Toolchain(format!("cannot run cargo: {cause}"))
}
