//! Compiles C, C++, HIP and OpenCL C files to bitcode.

mod builtins;
pub mod cpp;
pub mod driver;
mod language;

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use wavelibc_wire::target::TargetId;

pub use self::language::{Language, is_for_clang, known_extensions};
use super::cargo;
use crate::link::input::Input;
use crate::{Error, files};

/// Unlike `-Xclang -disable-llvm-passes`, this spelling can be given to one half of a HIP program.
pub const NO_PASSES: &str = "-mllvm=-disable-llvm-optzns";

/// Flags for every language.
const COMMON: &[&str] = &[
    // Bitcode to be optimised later, so that each call still has its arguments' types.
    "-O2",
    NO_PASSES,
    "-gline-tables-only",
    // The link step checks formats. Outside OpenCL clang knows no vector conversions.
    "-Wno-format",
];

/// Flags for code that has no other libc and no host half.
const STANDALONE: &[&str] = &[
    "-nogpulib",
    "-nostdlibinc",
    // A request for no remarks gives calls their lines even after a `-g0` of the user's.
    "-Rpass=^$",
];

/// Writes the headers into `dir`. The caller holds a lock that covers it.
fn write_headers(dir: &Path) -> Result<(), Error> {
    cpp::write_stand_ins(dir)?;
    (crate::SOURCE.contents().into_iter()).try_for_each(|(name, bytes)| {
        match name.strip_prefix("c") {
            Ok(name) => files::write(&dir.join(name), bytes),
            Err(_) => Ok(()),
        }
    })
}

/// Flags that put our headers after all others that are named. `-isystem` would put them before libc++'s.
fn search_flags(include: &Path, given: &[String]) -> Vec<String> {
    let include = include.to_string_lossy();
    let mut flags = vec![
        "-Xclang",
        "-c-isystem",
        "-Xclang",
        &include,
        "-cxx-isystem",
        &include,
    ];
    // People name it for a library's headers, and glibc's lie there too. This moves it behind ours.
    if given
        .iter()
        .any(|flag| Path::new(flag.trim_start_matches("-I")) == Path::new("/usr/include"))
    {
        flags.push("-idirafter/usr/include");
    }
    flags.into_iter().map(String::from).collect()
}

/// What the linked files add to a build.
#[derive(Default)]
pub struct Linked {
    pub inputs: Vec<Input>,
    pub sources: Vec<PathBuf>,
    pub warnings: String,
}

/// Compiles the source among `files` and reads the others, working in `dir`. The caller holds the
/// build lock.
pub fn prepare(
    files: &[PathBuf],
    flags: &[String],
    gpu: TargetId,
    dir: &Path,
) -> Result<Linked, Error> {
    let mut linked = Linked::default();
    for file in files {
        fs::metadata(file).map_err(Error::io(file))?;
        (linked.sources).push(path::absolute(file).map_err(Error::io(file))?);
        match Language::of(file) {
            Some(language) => linked.compile(file, language, flags, gpu, dir)?,
            None => linked.inputs.extend(Input::read(file)?),
        }
    }
    Ok(linked)
}

impl Linked {
    fn compile(
        &mut self,
        file: &Path,
        language: Language,
        flags: &[String],
        gpu: TargetId,
        dir: &Path,
    ) -> Result<(), Error> {
        let (include, depfile) = (dir.join("include"), dir.join("headers.d"));
        write_headers(&include)?;
        let output = run(|mut clang| {
            clang
                .args(language.flags(gpu))
                .args(builtins::flags(language, flags))
                .args(COMMON)
                .args(STANDALONE)
                .args(["-emit-llvm", "-c"])
                .args(flags);
            if language == Language::Cpp {
                clang.args(cpp::search_flags(&include));
            }
            clang.args(search_flags(&include, flags));
            clang.args(["-MMD", "-MF"]).arg(&depfile);
            clang
                .args(["-o", "-", "--"])
                .arg(file)
                .stdin(Stdio::null())
                .output()
        })?;
        let diagnostics = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            return Err(Error::Compile {
                path: file.to_owned(),
                gpu,
                diagnostics: diagnostics.trim_end().to_owned(),
            });
        }
        self.warnings += &diagnostics;
        let headers = cargo::dependencies(&depfile).into_iter();
        (self.sources).extend(headers.filter_map(|header| path::absolute(header).ok()));
        (self.inputs).push(Input::required(file.display().to_string(), output.stdout));
        Ok(())
    }
}

/// What clang may be called, in the order of preference.
fn names() -> Vec<OsString> {
    match env::var_os("WAVELIBC_CLANG") {
        Some(name) => vec![name],
        None => vec![OsString::from("clang-22"), OsString::from("clang")],
    }
}

/// Runs the first clang that exists.
fn run<T>(start: impl Fn(Command) -> io::Result<T>) -> Result<T, Error> {
    let names = names();
    for name in &names {
        match start(Command::new(name)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            result => return result.map_err(Error::io(name.as_ref())),
        }
    }
    Err(Error::Toolchain(format!(
        "C kernels need clang 22, and {} was not found: install it, or name it in WAVELIBC_CLANG",
        names[0].display()
    )))
}
