//! The command as clang's linker, with the arguments of `ld.lld`.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use wavelibc_build::driver::{LIBRARY_FLAG, NO_PASSES, OFFLOAD_FLAG};
use wavelibc_build::{Builder, LinkerInputs};
use wavelibc_host::CodeObject;

use crate::error::{Error, Result};
use crate::save::save;
use crate::{cache, print};

/// Libraries whose functions are all in the libc, if they exist at all.
const IN_THE_LIBC: [&str; 7] = ["c", "c++", "dl", "m", "pthread", "rt", "stdc++"];

/// Options that mean nothing where all is linked as one module, without their dashes.
const IGNORED: &str = "( ) Bdynamic Bstatic Bsymbolic Bsymbolic-functions E O0 O1 O2 O3 \
    allow-shlib-undefined as-needed build-id color-diagnostics compress-debug-sections \
    disable-new-dtags enable-new-dtags end-group export-dynamic fatal-warnings gc-sections \
    hash-style no-as-needed no-gc-sections no-undefined pie shared sort-common start-group static \
    warn-common";
/// The same, for those that take a value.
const IGNORED_WITH_VALUE: &str = "exclude-libs h plugin rpath rpath-link soname version-script z";

const NO_OPENMP_RUNTIME: &str = "OpenMP's device runtime, libompdevice.a, was not found: name its \
    folder with `-Xoffload-linker -LDIR`. Debian has LLVM 21's in liboffload-21-dev";

#[derive(Default)]
struct Link {
    output: PathBuf,
    inputs: LinkerInputs,
    /// Where in `inputs` each `-l` stands. They are looked for once all folders are known.
    libraries: Vec<(usize, OsString)>,
    folders: Vec<PathBuf>,
    processor: Option<String>,
    /// The end of a target ID, such as `:xnack-`.
    modes: String,
    llvm_flags: Vec<String>,
    is_whole_archive: bool,
    is_stripped: bool,
    is_relocatable: bool,
    is_shared_library: bool,
    shows_version: bool,
}

pub fn execute(arguments: &[OsString]) -> Result {
    let mut link = Link::default();
    let mut words = super::expanded(arguments, 0)?.into_iter();
    while let Some(word) = words.next() {
        link.take(&word, &mut words)?;
    }
    if link.shows_version {
        return print(format!("wavelibc's linker {}\n", env!("CARGO_PKG_VERSION")));
    }
    link.find_libraries()?;
    let bytes = match link.is_relocatable || link.is_shared_library {
        true => link.inputs.joined(link.is_shared_library)?,
        false => link.code_object()?,
    };
    save(&link.output, &bytes).map_err(Error::cannot("write", &link.output))
}

impl Link {
    fn take(&mut self, word: &OsStr, rest: &mut impl Iterator<Item = OsString>) -> Result {
        let text = word.to_string_lossy();
        if !text.starts_with('-') {
            self.inputs.files.push((word.into(), self.is_whole_archive));
            return Ok(());
        }
        let option = text.trim_start_matches('-');
        let (name, joined) = option
            .split_once('=')
            .map_or((option, None), |(name, value)| (name, Some(value)));
        let mut value = |joined: Option<&OsStr>| {
            let value = joined
                .filter(|value| !value.is_empty())
                .map(OsString::from)
                .or_else(|| rest.next());
            value.ok_or_else(|| Error::wrong(format!("the linker's option {text} needs a value")))
        };
        let after_letter = word.as_bytes().get(2..).map(OsStr::from_bytes);
        let is_among = |list: &str| list.split_whitespace().any(|each| each == name);
        match name {
            _ if text == OFFLOAD_FLAG => self.inputs.is_offload = true,
            _ if text == LIBRARY_FLAG => self.is_shared_library = true,
            "o" => self.output = value(None)?.into(),
            "r" | "relocatable" => self.is_relocatable = true,
            "s" | "S" | "strip-all" | "strip-debug" => self.is_stripped = true,
            "v" | "version" => self.shows_version = true,
            "whole-archive" | "no-whole-archive" => self.is_whole_archive = name == "whole-archive",
            "mllvm" => {
                let flag = value(joined.map(OsStr::new))?
                    .to_string_lossy()
                    .into_owned();
                // Clang forwards the compiler's options too.
                self.llvm_flags
                    .extend((!NO_PASSES.ends_with(&flag)).then_some(flag));
            }
            "plugin-opt" => self.take_for_llvm(&value(joined.map(OsStr::new))?.to_string_lossy()),
            _ if is_among(IGNORED) => {}
            _ if is_among(IGNORED_WITH_VALUE) => drop(value(joined.map(OsStr::new))?),
            _ if text.starts_with("-z") || name.starts_with("lto-") => {}
            _ if text.starts_with("-L") => self.folders.push(value(after_letter)?.into()),
            _ if text.starts_with("-l") => {
                self.libraries
                    .push((self.inputs.files.len(), value(after_letter)?));
                self.inputs
                    .files
                    .push((PathBuf::new(), self.is_whole_archive));
            }
            _ => return Err(Error::wrong(format!("the linker has no option {text}"))),
        }
        Ok(())
    }

    /// Of what clang tells the optimiser, only the target and the user's own options count.
    fn take_for_llvm(&mut self, option: &str) {
        if let Some(processor) = option.strip_prefix("mcpu=") {
            self.processor = Some(processor.to_owned());
        } else if let Some(features) = option.strip_prefix("-mattr=") {
            for feature in features.split(',') {
                match feature.split_at_checked(1) {
                    Some((sign, name @ ("sramecc" | "xnack"))) => {
                        self.modes += &format!(":{name}{sign}")
                    }
                    _ => self.llvm_flags.push(format!("-mattr={feature}")),
                }
            }
        }
    }

    fn find_libraries(&mut self) -> Result {
        for (index, name) in self.libraries.iter().rev() {
            let named = |end: &str| OsString::from_iter([OsStr::new("lib"), name, end.as_ref()]);
            let names = match name.as_bytes().strip_prefix(b":") {
                Some(whole) => vec![OsStr::from_bytes(whole).to_owned()],
                None => vec![named(".so"), named(".a")],
            };
            let in_folder =
                |folder: &PathBuf| Vec::from_iter(names.iter().map(|name| folder.join(name)));
            match self
                .folders
                .iter()
                .flat_map(in_folder)
                .find(|file| file.is_file())
            {
                // The machine's own may lie in a folder that was named for another reason.
                _ if IN_THE_LIBC.iter().any(|known| name == *known) => {
                    _ = self.inputs.files.remove(*index)
                }
                Some(file) => self.inputs.files[*index].0 = file,
                None if name == "ompdevice" => return Err(Error::wrong(NO_OPENMP_RUNTIME)),
                None => {
                    return Err(Error::wrong(format!(
                        "cannot find the library -l{}",
                        name.display()
                    )));
                }
            }
        }
        Ok(())
    }

    fn code_object(&self) -> Result<Vec<u8>> {
        let named = self
            .processor
            .as_ref()
            .map(|processor| format!("{processor}{}", self.modes));
        let builder = cache::libc_builder()?
            .gpu(super::target(named.as_deref())?)
            .linker_inputs(self.inputs.clone())
            .line_tables(!self.is_stripped && !self.inputs.is_offload);
        let built = self
            .llvm_flags
            .iter()
            .fold(builder, Builder::llvm_flag)
            .build();
        let artifact = built.map_err(|error| naming(error, &self.output))?;
        // Warnings that cannot be shown do not fail a build.
        let _ = io::stderr().write_all(artifact.warnings().as_bytes());
        if !self.inputs.is_offload && CodeObject::parse(artifact.bytes())?.kernels().is_empty() {
            return Err(Error::wrong(
                "undefined symbol: main, and there is no kernel either",
            ));
        }
        Ok(artifact.bytes().to_vec())
    }
}

/// The crate around the files is ours, and means nothing to the user.
fn naming(mut error: wavelibc_build::Error, output: &Path) -> Error {
    if let wavelibc_build::Error::Compile { path, .. } = &mut error {
        *path = output.to_owned();
    }
    error.into()
}
