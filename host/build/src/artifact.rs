//! The result of a build.

use std::path::{Path, PathBuf};

use wavelibc_wire::target::{TargetError, TargetId};

use crate::Error;

/// A code object: an ELF file for AMD, PTX for NVIDIA.
#[derive(Clone)]
pub struct Artifact {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) gpu: TargetId,
    pub(crate) warnings: String,
    pub(crate) sources: Vec<PathBuf>,
}

impl Artifact {
    pub(crate) fn empty(gpu: TargetId) -> Artifact {
        let (path, name, bytes, warnings, sources) = Default::default();
        Artifact {
            path,
            name,
            bytes,
            gpu,
            warnings,
            sources,
        }
    }

    /// Cargo's name for the library or the program that was built.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file. Only a build of the same crate with the same settings replaces it, in one step.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's contents.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The target that it was built for.
    pub fn gpu(&self) -> TargetId {
        self.gpu
    }

    /// The compiler's warnings, as it would print them.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    /// The local files that went into it.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }
}

impl std::fmt::Debug for Artifact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} for {}", self.path.display(), self.gpu)
    }
}

/// A toolchain that ignores the request for a mode still succeeds, so look at what it made.
pub(crate) fn check_target(code: &[u8], wanted: TargetId) -> Result<(), Error> {
    if wanted.elf_flags().is_none() {
        return Ok(());
    }
    let found = elf_target(code)
        .ok_or_else(|| Error::Toolchain("the linker wrote no ELF file".into()))??;
    if found != wanted {
        return Err(Error::WrongTarget { wanted, found });
    }
    Ok(())
}

/// What the flags of an ELF file say; `None` for any other file.
pub(crate) fn elf_target(bytes: &[u8]) -> Option<Result<TargetId, TargetError>> {
    const E_FLAGS: usize = 48;
    let flags = bytes
        .get(E_FLAGS..)?
        .first_chunk()
        .filter(|_| bytes.starts_with(b"\x7fELF"))?;
    Some(TargetId::from_elf_flags(u32::from_le_bytes(*flags)))
}
