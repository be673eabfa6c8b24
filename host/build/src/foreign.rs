//! Prepares C files, and objects from other compilers, for the link.

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use wavelibc_wire::target::TargetId;

use crate::{Error, artifact, cargo, settings};

const C_FILES: [(&str, &str); 5] = [
    ("string.c", include_str!("../c/string.c")),
    ("assert.h", include_str!("../c/assert.h")),
    ("stdio.h", include_str!("../c/stdio.h")),
    ("stdlib.h", include_str!("../c/stdlib.h")),
    ("string.h", include_str!("../c/string.h")),
];

/// What the foreign files add to a build.
#[derive(Default)]
pub struct Foreign {
    pub rustc_flags: Vec<String>,
    pub sources: Vec<PathBuf>,
    pub warnings: String,
}

/// Compiles the C among `files`, working in `dir`. The caller holds the build lock.
pub fn prepare(
    files: &[PathBuf],
    c_flags: &[String],
    gpu: TargetId,
    dir: &Path,
) -> Result<Foreign, Error> {
    let mut foreign = Foreign::default();
    if files.is_empty() {
        return Ok(foreign);
    }
    let include = dir.join("include");
    fs::create_dir_all(&include).map_err(Error::io(&include))?;
    for (name, text) in C_FILES {
        write_if_changed(&include.join(name), text.as_bytes())?;
    }
    let exports = dir.join("exports.map");
    write_if_changed(&exports, settings::FOREIGN_EXPORTS.as_bytes())?;
    foreign.rustc_flags = settings::foreign_link(&exports);

    let is_c = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "c");
    let support = files.iter().any(is_c).then(|| include.join("string.c"));
    for file in files.iter().chain(&support) {
        let mut bytes = fs::read(file).map_err(Error::io(file))?;
        foreign
            .sources
            .push(path::absolute(file).map_err(Error::io(file))?);
        if is_c(file) {
            let depfile = dir.join("headers.d");
            let output = clang(|clang| {
                clang
                    .args(settings::c_file(gpu))
                    .args(c_flags)
                    .arg("-isystem")
                    .arg(&include);
                clang
                    .args(["-MMD", "-MF"])
                    .arg(&depfile)
                    .args(["-o", "-", "--"])
                    .arg(file);
            })?;
            let diagnostics = String::from_utf8_lossy(&output.stderr);
            if !output.status.success() {
                return Err(Error::Compile {
                    path: file.clone(),
                    gpu,
                    diagnostics: diagnostics.trim_end().to_owned(),
                });
            }
            foreign.warnings += &diagnostics;
            let headers = cargo::dependencies(&depfile).into_iter();
            foreign
                .sources
                .extend(headers.filter_map(|header| path::absolute(header).ok()));
            bytes = output.stdout;
        }
        // Cargo does not watch linker inputs, but it does notice a new name.
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let object = dir.join(format!("{stem}-{hash:016x}.o"));
        write_if_changed(&object, &bytes)?;
        if support.as_ref() != Some(file) {
            check_processors(file, &object, &bytes, gpu)?;
        }
        foreign
            .rustc_flags
            .push(format!("-Clink-arg={}", object.display()));
    }
    foreign.sources.retain(|file| !file.starts_with(dir));
    Ok(foreign)
}

/// The linker would compile bitcode for whichever processor it names, and say nothing.
fn check_processors(file: &Path, object: &Path, bytes: &[u8], gpu: TargetId) -> Result<(), Error> {
    let mut found = Vec::from_iter(artifact::elf_target(bytes).map(|target| match target {
        Ok(target) => target.processor().to_string(),
        Err(_) => "an unknown processor".to_owned(),
    }));
    if bytes.starts_with(b"BC\xc0\xde") {
        let output = clang(|clang| {
            clang.arg(format!("--target={}", gpu.triple()));
            clang
                .args(["-nogpulib", "-S", "-emit-llvm", "-o", "-", "-x", "ir"])
                .arg(object);
        })?;
        let text = String::from_utf8_lossy(&output.stdout);
        let names = text.lines().filter_map(|line| {
            let (_, rest) = line
                .strip_prefix("attributes #")?
                .split_once(r#""target-cpu"=""#)?;
            Some(rest.split_once('"')?.0.to_owned())
        });
        found.extend(names);
    }
    match found
        .iter()
        .find(|name| **name != gpu.processor().to_string())
    {
        Some(other) => Err(Error::Unsupported(format!(
            "{} is for {other}, which cannot be linked into code for {gpu}",
            file.display()
        ))),
        None => Ok(()),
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

fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    fs::write(path, bytes).map_err(Error::io(path))
}
