//! `wavelibc cc` and `wavelibc c++`.

pub mod cmake;
pub mod linker;

use std::ffi::OsString;
use std::{env, fs};

use clap::Args;
use wavelibc_build::TargetId;
use wavelibc_build::driver::{Flags, Tools};
use wavelibc_host::Vendor;

use crate::build::default_target;
use crate::cache;
use crate::error::{Error, Result};

/// Response files may name others. No real build nests them this deep.
const DEEPEST: u32 = 16;

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Cc {
    /// Clang's own
    #[arg(
        value_name = "ARGUMENT",
        allow_hyphen_values = true,
        trailing_var_arg = true
    )]
    arguments: Vec<OsString>,
}

impl Cc {
    pub fn execute(mut self, is_cpp: bool) -> Result {
        let words = expanded(&self.arguments, 0)?;
        let words: Vec<String> = words
            .iter()
            .map(|word| word.to_string_lossy().into())
            .collect();
        let (tools, kind) = (tools()?, Kind::of(&words));
        let last = |prefix| {
            words
                .iter()
                .rev()
                .find_map(|word| word.strip_prefix(prefix))
        };
        let flags = match kind {
            Kind::CodeObject => tools.for_code_object(target(last("-mcpu="))?, &words),
            Kind::Hip | Kind::OpenMp => {
                let mut flags = if kind == Kind::Hip {
                    tools.for_hip()
                } else {
                    tools.for_openmp()
                };
                if last("--offload-arch=").is_none() {
                    name_target(&mut flags, target(last("-mcpu="))?);
                }
                self.arguments
                    .retain(|word| !word.as_encoded_bytes().starts_with(b"-mcpu=gfx"));
                flags
            }
        };
        Err(flags.run_clang(is_cpp, &self.arguments).into())
    }
}

/// What is being built.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    CodeObject,
    Hip,
    OpenMp,
}

impl Kind {
    fn of(words: &[String]) -> Kind {
        let is_hip = |word: &String| {
            ["-xhip", "--hip-link"].contains(&word.as_str())
                || word.starts_with("--offload-arch=")
                || word.ends_with(".hip") && !word.starts_with('-')
        };
        let openmp = words.iter().rfind(|word| {
            ["-fopenmp", "-fno-openmp"].contains(&word.as_str()) || word.starts_with("-fopenmp=")
        });
        let names_hip = words.windows(2).any(|pair| pair == ["-x", "hip"]);
        let has_hip_source = names_hip
            || words
                .iter()
                .any(|word| word == "-xhip" || word.ends_with(".hip"));
        match openmp {
            Some(flag) if flag != "-fno-openmp" && !has_hip_source => Kind::OpenMp,
            _ if names_hip || words.iter().any(is_hip) => Kind::Hip,
            _ => Kind::CodeObject,
        }
    }
}

pub fn tools() -> Result<Tools> {
    let command = env::current_exe().map_err(Error::cannot("find", "wavelibc".as_ref()))?;
    Ok(Tools::new(&cache::dir()?, &command)?)
}

pub fn name_target(flags: &mut Flags, gpu: TargetId) {
    flags.before.push(format!("--offload-arch={gpu}"));
}

/// The one that is named, or `WAVELIBC_GPU`'s, or that of the GPU present.
pub fn target(named: Option<&str>) -> Result<TargetId> {
    let variable = env::var("WAVELIBC_GPU").ok().filter(|id| !id.is_empty());
    let gpu = match named.or(variable.as_deref()) {
        Some(id) => id.parse().map_err(wavelibc_build::Error::Target)?,
        None => default_target(true),
    };
    match gpu.vendor() {
        Vendor::Amd => Ok(gpu),
        _ => Err(Error::wrong(format!(
            "C, C++ and HIP are built for AMD GPUs only, not for {gpu}"
        ))),
    }
}

/// The arguments, with the words of each `@FILE` in its place.
fn expanded(arguments: &[OsString], depth: u32) -> Result<Vec<OsString>> {
    use std::os::unix::ffi::{OsStrExt, OsStringExt};
    let mut words = Vec::new();
    for argument in arguments {
        let file = argument
            .as_bytes()
            .strip_prefix(b"@")
            .map(std::ffi::OsStr::from_bytes);
        // As for clang, a word that names no file stays as it is.
        let Some((file, text)) = file.and_then(|file| Some((file, fs::read(file).ok()?))) else {
            words.push(argument.clone());
            continue;
        };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let text: Vec<u8> = text
            .iter()
            .map(|&byte| if byte == b'\r' { b' ' } else { byte })
            .collect();
        let refuse =
            |why: &str| Error::wrong(format!("the response file {} {why}", file.display()));
        let inner =
            shlex::bytes::split(&text).ok_or_else(|| refuse("has a quote that does not end"))?;
        if depth == DEEPEST {
            return Err(refuse("names itself"));
        }
        words.extend(expanded(
            &Vec::from_iter(inner.into_iter().map(OsString::from_vec)),
            depth + 1,
        )?);
    }
    Ok(words)
}
