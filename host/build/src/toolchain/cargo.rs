//! Runs cargo and reads what it says.

use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use cargo_metadata::{BuildScript, Message, PackageId};
use wavelibc_wire::target::TargetId;

use super::package::Target;
use crate::Error;
use crate::progress::Progress;

/// What one `cargo rustc` did.
#[derive(Default)]
pub struct Outcome {
    pub succeeded: bool,
    /// The kernel crate's output. The next build of any crate with its name replaces it.
    pub output: Option<PathBuf>,
    pub diagnostics: String,
    /// The manifests of the local packages in the build.
    pub manifests: Vec<PathBuf>,
    /// What rustc made of each dependency, `core` and the macros included.
    pub rust_libraries: Vec<PathBuf>,
    /// The message about each build script that has run.
    scripts: Vec<BuildScript>,
    package_id: Option<PackageId>,
}

/// `dir` has the package of `target`.
pub fn compile(
    mut cargo: Command,
    dir: &Path,
    target: &Target,
    progress: &Progress,
) -> Result<Outcome, Error> {
    cargo.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = cargo.spawn().map_err(cannot_run)?;
    let stdout = child.stdout.take().expect("stdout is piped");
    let stderr = child.stderr.take().expect("stderr is piped");
    let mut outcome = Outcome::default();
    let cargo_says = thread::scope(|scope| {
        let status = scope.spawn(|| follow_status(stderr, progress));
        for message in Message::parse_stream(BufReader::new(stdout)).flatten() {
            outcome.note(message, &dir.join("Cargo.toml"), target);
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
    /// Whether it has failed because some crate wants `std`.
    pub fn lacks_std(&self) -> bool {
        !self.succeeded && self.diagnostics.contains("can't find crate for `std`")
    }

    /// The library of the crate at `path`, or the compiler's errors.
    pub fn library(&self, path: &Path, gpu: TargetId) -> Result<&Path, Error> {
        let library = self.output.as_deref().filter(|_| self.succeeded);
        library.ok_or_else(|| Error::Compile {
            path: path.to_owned(),
            gpu,
            diagnostics: self.diagnostics.clone(),
        })
    }

    /// What build scripts asked of the linker. A `no_std` crate's archive holds their static libraries already.
    pub fn link_arguments(&self, has_std: bool) -> Vec<String> {
        let own = (self.scripts.iter())
            .filter(|script| Some(&script.package_id) == self.package_id.as_ref());
        let libraries = self
            .scripts
            .iter()
            .flat_map(|script| libraries(script, has_std));
        own.flat_map(link_arguments).chain(libraries).collect()
    }

    fn note(&mut self, message: Message, manifest: &Path, target: &Target) {
        match message {
            Message::CompilerMessage(said) => self.diagnostics.extend(said.message.rendered),
            Message::BuildScriptExecuted(script) => self.scripts.push(script),
            Message::CompilerArtifact(artifact) => {
                let files = artifact.filenames.iter();
                let libraries =
                    files.filter(|file| matches!(file.extension(), Some("rlib" | "rmeta" | "so")));
                if artifact.manifest_path != manifest {
                    self.rust_libraries.extend(libraries.map(PathBuf::from));
                }
                if artifact.package_id.repr.starts_with("path+") {
                    self.manifests.push(artifact.manifest_path.clone().into());
                }
                if artifact.manifest_path == manifest && target.is_built_as(&artifact) {
                    self.package_id = Some(artifact.package_id);
                    self.output = artifact.filenames.into_iter().next().map(PathBuf::from);
                }
            }
            _ => {}
        }
    }
}

/// For the first mistakes in a kernel crate, rustc's own advice leads the wrong way.
pub fn advice(diagnostics: &str) -> &'static str {
    if diagnostics.contains("no global memory allocator found") {
        "help: switch on wavelibc's feature `global-allocator`, or remove `#![no_std]`"
    } else if diagnostics.contains("duplicate lang item")
        && diagnostics.contains("`panic_impl`")
        && diagnostics.contains("`std`")
    {
        "help: this crate or one that it uses has `std`, and so a panic handler. Remove any other; a project from \
         an earlier `wavelibc new` needs `wavelibc upgrade DIR`"
    } else if diagnostics.contains("`#[panic_handler]` function required") {
        "help: wavelibc has one, by default; a crate that never names it needs `use wavelibc as _;`"
    } else {
        ""
    }
}

/// The archives behind a script's `rustc-link-lib=NAME`.
fn libraries(script: &BuildScript, with_static: bool) -> Vec<String> {
    let value = |text: &'_ str| {
        text.split_once('=')
            .map_or(text, |(_, value)| value)
            .to_owned()
    };
    let names = (script.linked_libs.iter().map(|name| name.as_str()))
        .filter(|name| with_static || !name.starts_with("static"));
    let find = |name| {
        let folders = script.linked_paths.iter().map(|path| value(path.as_str()));
        let mut files = folders.map(|folder| format!("{folder}/lib{}.a", value(name)));
        files.find(|file| Path::new(file).is_file())
    };
    names.filter_map(find).collect()
}

/// A script's `rustc-link-arg`s. Cargo's messages leave them out, but it keeps what the script
/// printed.
fn link_arguments(script: &BuildScript) -> Vec<String> {
    let printed = fs::read_to_string(script.out_dir.with_file_name("output"));
    let argument = |line: &str| {
        let (key, value) = line.strip_prefix("cargo:")?.split_once('=')?;
        let keys = [
            "rustc-link-arg",
            "rustc-link-arg-cdylib",
            "rustc-cdylib-link-arg",
        ];
        keys.contains(&key.trim_start_matches(':'))
            .then(|| value.trim().to_owned())
    };
    printed
        .unwrap_or_default()
        .lines()
        .filter_map(argument)
        .collect()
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

pub fn cannot_run(cause: io::Error) -> Error {
    Error::Toolchain(format!("cannot run cargo: {cause}"))
}
