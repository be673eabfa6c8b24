//! What a compiler's driver hands to the command as its linker. Not part of the API.

use std::path::PathBuf;

use crate::Error;
use crate::link::input::Input;
use crate::link::partial;

/// Objects and archives, in the order of the command line.
#[derive(Clone, Debug, Default)]
pub struct LinkerInputs {
    /// Each file, and whether all members of an archive are wanted.
    pub files: Vec<(PathBuf, bool)>,
    /// Whether they are the device's half of a HIP or OpenMP program.
    pub is_offload: bool,
}

impl LinkerInputs {
    pub(crate) fn read(&self) -> Result<Vec<Input>, Error> {
        let mut inputs = Vec::new();
        for (file, is_whole) in &self.files {
            inputs.extend(Input::read(file)?.into_iter().map(|input| Input {
                optional: input.optional && !is_whole,
                ..input
            }));
        }
        Ok(inputs)
    }

    /// One file of bitcode, for a later link. A shared library's definitions give way to a program's own.
    pub fn joined(&self, is_shared_library: bool) -> Result<Vec<u8>, Error> {
        partial::join(&self.read()?, is_shared_library)
    }
}
