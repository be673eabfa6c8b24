//! Compiles C, C++, HIP and OpenCL C files to bitcode.

mod builtins;
mod language;
pub mod warnings;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use wavelibc_wire::target::TargetId;

pub use self::language::{Language, is_for_clang, known_extensions};
use crate::input::Input;
use crate::{Error, cargo, files, settings};

const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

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
        for (name, text) in HEADERS {
            files::write(&include.join(name), text.as_bytes())?;
        }
        let output = clang(|clang| {
            clang
                .args(language.flags(gpu))
                .args(builtins::flags(language, flags))
                .args(settings::CLANG)
                .args(flags);
            clang.arg("-isystem").arg(&include);
            clang.args(["-MMD", "-MF"]).arg(&depfile);
            clang.args(["-o", "-", "--"]).arg(file);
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

/// Runs the first clang that exists.
fn clang(add_arguments: impl Fn(&mut Command)) -> Result<Output, Error> {
    let names = match env::var_os("WAVELIBC_CLANG") {
        Some(name) => vec![name],
        None => vec![OsString::from("clang-22"), OsString::from("clang")],
    };
    for name in &names {
        let mut command = Command::new(name);
        add_arguments(command.stdin(Stdio::null()));
        match command.output() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            result => return result.map_err(Error::io(name.as_ref())),
        }
    }
    Err(Error::Toolchain(format!(
        "C kernels need clang 22, and {} was not found: install it, or name it in WAVELIBC_CLANG",
        names[0].display()
    )))
}
