//! The files that go into a code object.

use std::fs;
use std::path::Path;

use object::archive::{MAGIC, THIN_MAGIC};
use object::read::archive::ArchiveFile;

use crate::Error;

/// Bitcode, or an object of machine code.
#[derive(Clone, Hash)]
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
        if ![MAGIC, THIN_MAGIC]
            .iter()
            .any(|magic| bytes.starts_with(magic))
        {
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
        // Our own intrinsics take their place.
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
    let damaged = |cause| Error::Unsupported(format!("{}: {cause}", path.display()));
    let members = ArchiveFile::parse(archive).map_err(damaged)?.members();
    let read = members.map(|member| {
        let member = member.map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name()).into_owned();
        // A thin archive holds only the names of its members.
        let beside = path.with_file_name("").join(&name);
        let bytes = match member.is_thin() {
            true => fs::read(&beside).map_err(Error::io(&beside))?,
            false => member.data(archive).map_err(damaged)?.to_vec(),
        };
        Ok(Input {
            name,
            bytes,
            optional: true,
        })
    });
    read.collect()
}
