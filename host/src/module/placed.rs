//! An AMD code object that somebody else has loaded, known by the address of one of its variables.

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSymbol};

use crate::Error;
use crate::backend::{Dispatch, Image, Run};
use crate::code_object::CodeObject;

pub(crate) struct Placed {
    code: CodeObject,
    /// What the loader has added to the file's addresses.
    shift: u64,
}

impl Placed {
    pub(crate) fn new(code: &CodeObject, name: &str, address: u64) -> Result<Self, Error> {
        let unmoved = Self {
            code: code.clone(),
            shift: 0,
        };
        match unmoved.global(name)? {
            // A loader moves a file by whole pages.
            Some((in_file, _))
                if address != 0 && address.wrapping_sub(in_file).is_multiple_of(4096) =>
            {
                Ok(Self {
                    shift: address.wrapping_sub(in_file),
                    ..unmoved
                })
            }
            Some(_) => Err(Error::Invalid(format!(
                "{address:#x} cannot be the address of this code object's {name}"
            ))),
            None => Err(Error::Invalid(
                "the module is not linked with wavelibc, so there is nothing to serve".into(),
            )),
        }
    }
}

impl Image for Placed {
    fn global(&self, name: &str) -> Result<Option<(u64, usize)>, Error> {
        let file = ElfFile64::<LittleEndian>::parse(self.code.bytes()).map_err(|_| {
            Error::Invalid("only an AMD code object can be found by an address".into())
        })?;
        let mut symbols = file
            .dynamic_symbols()
            .filter(|symbol| symbol.is_definition());
        let found = symbols.find(|symbol| symbol.name() == Ok(name));
        Ok(found.map(|symbol| {
            (
                symbol.address().wrapping_add(self.shift),
                symbol.size() as usize,
            )
        }))
    }

    fn run(&self, _: &Dispatch) -> Result<Run, Error> {
        Err(Error::Invalid(
            "only its owner can launch this module".into(),
        ))
    }
}
