//! The files that go into a code object.

use std::fs;
use std::path::Path;

use object::read::archive::ArchiveFile;

use crate::Error;

/// Bitcode, or an object of machine code.
#[derive(Hash)]
pub struct Input {
    /// What messages call it.
    pub name: String,
    pub bytes: Vec<u8>,
    /// An archive's member is linked only if it defines something that is missing.
    pub optional: bool,
}

impl Input {
    /// One input, or one for each member of an archive.
    pub fn read(path: &Path) -> Result<Vec<Input>, Error> {
        let bytes = fs::read(path).map_err(Error::io(path))?;
        let name = path.display().to_string();
        if !bytes.starts_with(&object::archive::MAGIC) {
            return Ok(vec![Input::required(name, bytes)]);
        }
        let inputs = members(path, &bytes)?.into_iter();
        let named = |member: Input| Input {
            name: format!("{name}({})", member.name),
            ..member
        };
        Ok(inputs.map(named).collect())
    }

    /// The contents of the static library that rustc made of the crate `name` and all it uses.
    pub fn of_crate(library: &Path, name: &str) -> Result<Vec<Input>, Error> {
        let bytes = fs::read(library).map_err(Error::io(library))?;
        let inputs = members(library, &bytes)?.into_iter();
        // On NVIDIA these stay outside the crate's module. Our own builtins take their place.
        let inputs = inputs.filter(|member| !member.name.starts_with("compiler_builtins-"));
        let classified = |member: Input| match member.name.ends_with(".rcgu.o") {
            true => Input::required(format!("the crate `{name}`"), member.bytes),
            false => member,
        };
        Ok(inputs.map(classified).collect())
    }

    pub fn required(name: String, bytes: Vec<u8>) -> Input {
        Input {
            name,
            bytes,
            optional: false,
        }
    }

    pub fn is_machine_code(&self) -> bool {
        self.bytes.starts_with(&object::elf::ELFMAG)
    }
}

fn members(path: &Path, archive: &[u8]) -> Result<Vec<Input>, Error> {
    let read = || -> object::Result<Vec<Input>> {
        let members = ArchiveFile::parse(archive)?.members().map(|member| {
            let member = member?;
            Ok(Input {
                name: String::from_utf8_lossy(member.name()).into_owned(),
                bytes: member.data(archive)?.to_vec(),
                optional: true,
            })
        });
        members.collect()
    };
    read().map_err(|cause| Error::Unsupported(format!("{}: {cause}", path.display())))
}
